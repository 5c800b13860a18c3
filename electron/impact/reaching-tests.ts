import { type CallSite, callSitesOf, mayMean } from '../feeds/calls/call-sites.ts';
import type { Callable, SourceFile } from '../feeds/calls/function-index.ts';
import type { Calls } from '../feeds/calls/resolve-calls.ts';
import { memoize, remembered } from '../feeds/memoize.ts';

/** A function, or the top level of a file, that leads to what is asked about, and the line at which it does. */
export interface Step {
  file: SourceFile;
  from: Callable | undefined;
  line: number;
  certain: boolean;
  /** How many functions stand between. */
  distance: number;
  docExample?: true;
}

/** A guess is followed only if the name is borne by one function. All guesses together lead from any test to any code. */
function calleesOf(site: CallSite): readonly Callable[] {
  const { functions, pattern } = site.meaning;
  if (pattern === undefined) return functions;
  const isTelling = functions.length === 1 && !site.file.family.traits.standardMethods?.has(site.edge.name);
  return isTelling ? functions.filter((each) => mayMean(site, each)) : [];
}

const callersIn = memoize((calls: Calls) => {
  const callers = new Map<Callable, CallSite[]>();
  for (const site of callSitesOf(calls))
    for (const callee of calleesOf(site)) remembered(callers, callee, () => []).push(site);
  return callers;
});

/** The tests of one member from which a chain of calls leads to one of `starts`. A test's helpers are passed through. */
export function findReachingTests(calls: Calls, starts: readonly Step[]): Step[] {
  const callers = callersIn(calls);
  const reached = new Map<Callable | SourceFile, Step>();
  const tests: Step[] = [];
  // Certain chains are walked first, so that a test which has one is not listed as a guess.
  const certain = starts.filter((step) => step.certain);
  const guessed = starts.filter((step) => !step.certain);
  for (const queue of [certain, guessed]) {
    for (const step of queue) {
      const { file, from } = step;
      if (reached.has(from ?? file)) continue;
      reached.set(from ?? file, step);
      const sites = (from && callers.get(from)?.filter((site) => site.from !== from)) ?? [];
      const isTest = file.isTest || from?.symbol.isTest === true;
      const isHelper = sites.some(({ meaning }) => meaning.pattern === undefined);
      if (isTest && !isHelper) tests.push(step);
      else if (from?.symbol.hasDoctest) tests.push({ ...step, line: from.symbol.line, docExample: true });

      const distance = step.distance + 1;
      // A callback has no caller but the function that it is written in.
      if (!isTest && from?.parent) queue.push({ ...step, from: from.parent });
      for (const { file, from, edge, meaning } of sites) {
        const isCertain = step.certain && meaning.pattern === undefined;
        (isCertain ? certain : guessed).push({ file, from, line: edge.line, certain: isCertain, distance });
      }
    }
  }
  return tests;
}
