import { type CallSite, mayMean } from '../feeds/calls/call-sites.ts';
import type { Callable, Meaning } from '../feeds/calls/function-index.ts';
import { remembered } from '../feeds/memoize.ts';
import type { Code } from './code.ts';
import { JoinedImports, offeredBy } from './joined-imports.ts';
import { type Call, type Verdict, judgeCall, judgeOwnCall } from './judge-call.ts';
import { type Link, followLinks } from './links.ts';

/** A call of one of the functions that are asked about. */
export interface FoundCall extends Omit<CallSite, 'meaning'>, Verdict {
  repo: string;
}

/** Their own names, and those under which these members export them again. */
function namesOf(code: Code, repos: Iterable<string>, functions: ReadonlySet<Callable>): Set<string> {
  const names = new Set([...functions].flatMap(({ symbol: { name, alias = name } }) => [name, alias]));
  const renamed = [...repos]
    .flatMap((repo) => code.imports(repo))
    .flatMap(({ language, facts }) =>
      facts.flatMap((fact) => (fact.passesOn || fact.alias ? offeredBy(fact, language) : [])),
    );
  const byName = Map.groupBy(renamed, ([, name]) => name);
  for (const name of names) for (const [as] of byName.get(name) ?? []) names.add(as);
  return names;
}

/** In their member, and in those that depend on it, directly or through others. */
export function findCallers(
  code: Code,
  links: readonly Link[],
  repo: string,
  functions: ReadonlySet<Callable>,
): FoundCall[] {
  const sought = { repo, index: code.calls(repo).index, functions };
  const dependants = followLinks(links, [repo], 'dependants');
  const names = namesOf(code, dependants, functions);
  const callers = [...dependants].filter((each) => each === repo || code.mayCall(each, [...names]));
  const between = followLinks(links, callers, 'dependencies').intersection(dependants);
  const joined = new JoinedImports(code, [...between], links);

  // Every call of a common name shares one long list of its bearers.
  const among = new Map<readonly Callable[], Callable[]>();
  function judge(call: Call): Verdict | undefined {
    if (call.repo !== repo) return judgeCall(joined, sought, call);
    const { file, own: meaning } = call;
    const bearers = meaning.functions;
    const meant = remembered(among, bearers, () => bearers.filter((each) => functions.has(each)));
    const callee = meant.find((each) => mayMean({ file, meaning }, each));
    return judgeOwnCall(joined, sought, call, callee);
  }

  return callers.flatMap((caller) =>
    [...code.calls(caller).byPath.values()].flatMap(({ file, edges, meanings }) =>
      edges.flatMap((edge, at) => {
        if (!names.has(edge.name) || edge.via === 'text' || edge.via === 'alias') return [];
        const verdict = judge({ repo: caller, file, edge, own: meanings[at] as Meaning });
        return verdict ? { ...verdict, repo: caller, file, edge, from: file.functions[edge.from] } : [];
      }),
    ),
  );
}
