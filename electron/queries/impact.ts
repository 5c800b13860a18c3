import type { Handlers } from '../../shared/contract/define.ts';
import type { Impact, Subject, impactRequests } from '../../shared/contract/impact.ts';
import { dependantsOf } from '../../shared/dependants.ts';
import { totalOf } from '../../shared/describe-coverage.ts';
import { listSome, plural } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { splitPathAndLine } from '../../shared/path-and-line.ts';
import type { Fold } from '../facts/define-fold.ts';
import { callGraph } from '../feeds/call-graph.ts';
import { remembered } from '../feeds/memoize.ts';
import type { Code } from '../impact/code.ts';
import { findFunctions } from '../impact/find-functions.ts';
import { findUnlinked, followLinks, linkMembers } from '../impact/links.ts';
import { graphOf } from '../impact/member-graph.ts';
import { type Scene, type Uses, usesOfFiles, usesOfFunctions } from '../impact/uses.ts';
import { readsImportsOf } from '../languages/languages.ts';
import { versionSkew } from '../lenses/version-skew.ts';
import type { Member } from '../lenses/version-skew/judge.ts';
import type { Database } from '../sqlite/database.ts';
import { readPublication } from '../warehouse/publication.ts';
import { readManifestDeps, readStoredFiles } from '../warehouse/stored-files.ts';
import { requireMember } from '../workspace/workspace.ts';
import { callsOf } from './coderoom-calls.ts';
import { derivedFromRaw } from './coderoom-raw.ts';
import { readCoverage } from './coverage.ts';
import type { QueryContext } from './query-context.ts';

const MAX_FUNCTIONS_NAMED = 20;

const importsOf = derivedFromRaw(
  ['imports'],
  200_000,
  (read) => read('imports'),
  (files) => files.reduce((sum, { facts }) => sum + facts.length, 0),
);

/** An answer compares a member's rows by identity, so each is read once, whatever the caches drop meanwhile. */
function openCode(db: Database): Code {
  const once = <Value>(read: (db: Database, repo: string) => Value): ((repo: string) => Value) => {
    const known = new Map<string, Value>();
    return (repo) => remembered(known, repo, () => read(db, repo));
  };
  const findCall = db.prepare<[string, string]>(
    `SELECT 1 FROM files JOIN parses ON parses.key = parse_key JOIN call_edges ON parse = parses.id
     WHERE repo = ? AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(facts, '"name":' || json_quote(value)))`,
  );
  return {
    manifests: once(readManifestDeps),
    imports: once(importsOf),
    calls: once(callsOf),
    mayCall: (repo, names) => findCall.get(repo, JSON.stringify(names)) !== undefined,
  };
}

function readMembers(code: Code, { members, fixtures }: QueryContext['workspace']): Member[] {
  return members.map((repo) => ({
    repo,
    manifest_deps: code.manifests(repo),
    fixtures: fixtures?.get(repo),
  }));
}

/** The files that this fold does not read in full are missing from an answer too. */
function describeUnread(db: Database, fold: Fold, repos: readonly string[]): string[] {
  const short = readCoverage(db, fold, repos).filter(({ notRead }) => notRead.length > 0);
  if (!short[0]) return [];
  const count = totalOf(short.flatMap(({ notRead }) => notRead));
  const where = listSome(short.map(({ repo }) => repo));
  return [`${plural(count, short[0].unit)} of ${where} could not be read in full.`];
}

/** Why some of the members that depend on `repos` may be missing. */
function gapsOfGraph({ warehouse, workspace }: QueryContext, code: Code, repos: readonly string[]): string[] {
  const { members } = workspace;
  const { publishing, requiring } = findUnlinked(readMembers(code, workspace), repos);
  const unpublished = members.filter((repo) => readPublication(warehouse, repo) === null);
  return [
    ...(unpublished.length > 0 ? [`Nothing has been read yet of ${listSome(unpublished)}.`] : []),
    ...describeUnread(warehouse, versionSkew, members),
    ...(publishing.length > 0
      ? [
          `A package's name is computed by the build in ${listSome(publishing)}, so who requires it is not known.`,
        ]
      : []),
    ...(requiring.length > 0
      ? [
          `Some requirements of ${listSome(requiring)} are computed, in an unread file, or an address with no name.`,
        ]
      : []),
  ];
}

function findUses(db: Database, scene: Scene, name: string): Uses & { subject: Subject } {
  const { code, repo } = scene;
  const path = name.replace(/^\.\/|\/$/g, '');
  const paths = readStoredFiles(db, repo)
    .map((file) => file.path)
    .filter((each) => each === path || each.startsWith(`${path}/`));
  const packages = code.manifests(repo).flatMap((dep) => (dep.role === 'publishes' ? dep.name : []));
  // A folder may have a function's name. It is meant if it is written as a path.
  const isPath = paths.length > 0 && (path !== name || paths[0] === path);
  const found = isPath ? [] : findFunctions(code.calls(repo).index, path, [repo, ...packages]);
  if (found.length > 0) {
    const functions = found.slice(0, MAX_FUNCTIONS_NAMED).map(({ file, symbol }) => ({
      path: file.path,
      line: symbol.line,
      name: symbol.name,
      owner: symbol.owner,
    }));
    return {
      subject: { kind: 'functions', total: found.length, functions },
      ...usesOfFunctions(scene, new Set(found)),
    };
  }
  if (paths.length === 0) {
    throw new ConsoleError(
      'usage',
      readPublication(db, repo) === null
        ? `Nothing has been read yet of ${repo}. Run \`nornir-console sync\`.`
        : `${repo} has no ${splitPathAndLine(name) ? 'function at' : 'file, folder or function'} "${name}" among what was read. Write a path from its root, FILE:LINE, a function's name or Type::method.`,
    );
  }
  const imported = new Set(code.imports(repo).map((file) => file.path)).intersection(
    new Set(paths.filter(readsImportsOf)),
  );
  if (imported.size === 0)
    throw new ConsoleError('usage', `No imports were read at ${path}, so its importers are not known.`);
  return { subject: { kind: 'path', path }, ...usesOfFiles(scene, imported) };
}

export const impactQueries: Handlers<typeof impactRequests, QueryContext> = {
  'impact.graph'(_, context) {
    const { warehouse, workspace } = context;
    return warehouse.transaction(() => {
      const code = openCode(warehouse);
      return {
        ...graphOf(workspace.members, linkMembers(readMembers(code, workspace))),
        gaps: gapsOfGraph(context, code, workspace.members),
      };
    })();
  },

  'impact.of'({ repo, name, othersOnly, limit }, context) {
    const { warehouse, workspace } = context;
    requireMember(workspace, repo);
    return warehouse.transaction((): Impact => {
      const code = openCode(warehouse);
      const links = linkMembers(readMembers(code, workspace));
      const uses = name === undefined ? null : findUses(warehouse, { code, links, repo }, name);
      const callers = uses?.callers.filter((caller) => !othersOnly || caller.repo !== repo) ?? [];
      const tests = uses?.tests ?? [];
      const reached = [...followLinks(links, [repo], 'dependants')];
      return {
        repo,
        subject: uses?.subject ?? null,
        members: dependantsOf(repo, graphOf(workspace.members, links)),
        callers: callers.slice(0, limit),
        tests: tests.slice(0, limit),
        totals: {
          callers: callers.length,
          certainCallers: callers.filter(({ certain }) => certain).length,
          tests: tests.length,
        },
        gaps: [
          ...gapsOfGraph(context, code, reached),
          ...describeUnread(warehouse, callGraph, uses ? reached : []),
        ],
      };
    })();
  },
};
