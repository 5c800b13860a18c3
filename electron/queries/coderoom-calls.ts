import type { Result } from '../../shared/contract.ts';
import { type Call, MAX_LISTED } from '../../shared/contract/coderoom.ts';
import { callSitesOf, mayMean } from '../feeds/calls/call-sites.ts';
import type { Callable } from '../feeds/calls/function-index.ts';
import { resolveCalls } from '../feeds/calls/resolve-calls.ts';
import { FAMILY_OF, languageOf } from '../languages/languages.ts';
import type { Database } from '../sqlite/database.ts';
import { derivedFromRaw } from './coderoom-raw.ts';

/** A name that could mean more functions than this, such as `new` or `len`, says nothing about any of them. */
const MAX_CANDIDATES = 8;

// Resolved as call_graph resolves them, but not read from it: a stale feed's lines would be those of older code.
export const callsOf = derivedFromRaw(
  ['symbol_facts', 'call_edges'],
  400_000,
  (read) => resolveCalls({ symbol_facts: read('symbol_facts'), call_edges: read('call_edges') }),
  ({ byPath }) => byPath.values().reduce((sum, { edges }) => sum + edges.length, 0),
);

function listCalls(calls: Call[]): { total: number; items: Call[] } {
  const certainFirst = calls.toSorted((a, b) => Number(a.ambiguous) - Number(b.ambiguous));
  const distinct = [
    ...Map.groupBy(certainFirst, ({ path, line, name }) => `${line} ${name} ${path}`).values(),
  ];
  return { total: distinct.length, items: distinct.slice(0, MAX_LISTED).flatMap((same) => same.slice(0, 1)) };
}

/** A caller is given by the line of its call, a callee by its first line. */
export function readCalls(
  db: Database,
  repo: string,
  of: { path: string; name: string; line: number },
): Result<'coderoom.calls'> {
  const language = languageOf(of.path);
  if (language !== null && !FAMILY_OF[language].reads.includes('calls'))
    return { callers: listCalls([]), callees: listCalls([]), notRead: true };
  const sites = callSitesOf(callsOf(db, repo));
  const isIt = ({ file, symbol }: Callable): boolean =>
    symbol.line === of.line && symbol.name === of.name && file.path === of.path;
  // Every call of a common name shares one long list of its bearers.
  const candidates = new Set(sites.map(({ meaning }) => meaning.functions));
  const itAmong = new Map([...candidates].map((functions) => [functions, functions.find(isIt)]));
  const callers: Call[] = [];
  const callees: Call[] = [];
  for (const site of sites) {
    const { file: caller, edge, from, meaning } = site;
    const ambiguous = meaning.pattern !== undefined;
    const mayBeMeant = (each: Callable): boolean => mayMean(site, each);
    const it = itAmong.get(meaning.functions);
    if (it && mayBeMeant(it))
      callers.push({ path: caller.path, line: edge.line, name: from?.symbol.name ?? null, ambiguous });
    if (from === undefined || !isIt(from)) continue;
    const meant = meaning.functions.filter(mayBeMeant);
    for (const { file, symbol } of meant.length > MAX_CANDIDATES ? [] : meant)
      callees.push({ path: file.path, line: symbol.line, name: symbol.name, ambiguous });
  }
  return { callers: listCalls(callers), callees: listCalls(callees) };
}
