import { type CallSite, callSitesOf, mayMean } from '../feeds/calls/call-sites.ts';
import type { Callable, Meaning } from '../feeds/calls/function-index.ts';
import { remembered } from '../feeds/memoize.ts';
import type { Code } from './code.ts';
import { JoinedImports } from './joined-imports.ts';
import { type Sought, type Verdict, judgeCall } from './judge-call.ts';
import { type Link, followLinks } from './links.ts';

/** A call of one of the functions that are asked about. */
export interface FoundCall extends Omit<CallSite, 'meaning'>, Verdict {
  repo: string;
}

/** As call_graph and the Coderoom have them. */
export function findOwnCallers(code: Code, repo: string, functions: ReadonlySet<Callable>): FoundCall[] {
  // Every call of a common name shares one long list of its bearers.
  const among = new Map<readonly Callable[], Callable[]>();
  return callSitesOf(code.calls(repo)).flatMap((site) => {
    const { functions: bearers, pattern } = site.meaning;
    const meant = remembered(among, bearers, () => bearers.filter((each) => functions.has(each)));
    const callee = meant.find((each) => mayMean(site, each));
    return callee ? { ...site, repo, callee, certain: pattern === undefined } : [];
  });
}

/** Their own names, and those under which the member exports them again. */
function namesOf(code: Code, { repo, functions }: Sought): Set<string> {
  const names = new Set([...functions].flatMap(({ symbol: { name, alias = name } }) => [name, alias]));
  const passed = code.imports(repo).flatMap(({ facts }) => facts.flatMap(({ passesOn = [] }) => passesOn));
  for (const name of names) for (const [as, taken] of passed) if (taken === name) names.add(as);
  return names;
}

/** In the members that depend on `repo`, directly or through others. */
export function findOtherCallers(
  code: Code,
  links: readonly Link[],
  repo: string,
  functions: ReadonlySet<Callable>,
): FoundCall[] {
  const sought = { repo, index: code.calls(repo).index, functions };
  const names = namesOf(code, sought);
  const dependants = followLinks(links, [repo], 'dependants');
  const callers = [...dependants].filter((other) => other !== repo && code.mayCall(other, [...names]));
  if (callers.length === 0) return [];
  const between = followLinks(links, callers, 'dependencies').intersection(dependants);
  const joined = new JoinedImports(code, [...between], links);

  return callers.flatMap((other) =>
    [...code.calls(other).byPath.values()].flatMap(({ file, edges, meanings }) =>
      edges.flatMap((edge, at) => {
        if (!names.has(edge.name) || edge.via === 'text') return [];
        const verdict = judgeCall(joined, sought, { repo: other, file, edge, own: meanings[at] as Meaning });
        return verdict ? { ...verdict, repo: other, file, edge, from: file.functions[edge.from] } : [];
      }),
    ),
  );
}
