import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cloneOf, createProject, dead } from '../check/check.fixture.ts';
import { check } from '../check/check.ts';
import { toSarif } from '../check/sarif.ts';
import { CLI } from '../engine/engine.fixture.ts';
import { createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { annotateCheck, describeCheck } from './check-text.ts';

const EXAMPLES = join(import.meta.dirname, '../../docs/examples');

const bin = temporaryFolder();
writeFileSync(join(bin, 'nornir-console'), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, {
  mode: 0o755,
});

function shell(cwd: string, command: string, env: Record<string, string> = {}) {
  const PATH = bin + delimiter + process.env.PATH;
  return spawnSync('sh', ['-c', command], { cwd, env: { ...process.env, PATH, ...env }, encoding: 'utf8' });
}

test('the documented hook refuses a push and shows the finding, until a trailer allows it', () => {
  const repo = createProject();
  const server = createRepository(temporaryFolder(), '--bare', '--initial-branch=never-pushed');
  cpSync(join(EXAMPLES, 'pre-receive'), join(server.dir, 'hooks/pre-receive'));
  const push = (refs: string) => shell(repo.dir, `git push '${server.dir}' ${refs}`);
  expect(push('main:topic').status).toBe(0);
  expect(push('main:other')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('git symbolic-ref'),
  });
  expect(push('main').status).toBe(0);
  const first = repo.head();

  repo.commit('Prepare', { 'src/new.rs': dead('fresh') });
  const refused = push('main');
  expect(refused.stderr).toContain('remote: src/new.rs:1: fresh is private, and no live code names it');
  expect([refused.status, server.git('rev-parse', 'main')]).toEqual([1, first]);

  repo.git(
    'commit',
    '--amend',
    '--message',
    'Prepare\n\nNornir-Allow: dead_function the next commit calls it',
  );
  const passed = push('main main:refs/tags/v1 :topic');
  expect(passed.stderr).toContain('(accepted: the next commit calls it)');
  expect([passed.status, server.git('rev-parse', 'main')]).toEqual([0, repo.head()]);
});

test("a linked worktree's pre-commit hook sees the whole tree from a subfolder", () => {
  const repo = createProject();
  const [linked, hooks] = [temporaryFolder(), temporaryFolder()];
  repo.git('worktree', 'add', '--detach', linked);
  writeFileSync(join(hooks, 'pre-commit'), '#!/bin/sh\ncd src && nornir-console check\n', { mode: 0o755 });
  writeFileSync(join(linked, 'new.rs'), dead('fresh'));
  const settings = `-c core.hooksPath='${hooks}' -c user.name=A -c user.email=a@example.org`;
  expect(shell(linked, `git add . && git ${settings} commit --message Work`)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^new.rs:1: fresh is private.*\nFailed: 1 new finding. 1 file changed/),
  });
});

test("the documented CI step annotates a pull request's detached merge, and says how to mend a shallow clone", () => {
  const repo = createProject();
  repo.git('switch', '--create', 'topic');
  repo.commit('Prepare', { 'src/new.rs': dead('fresh') });
  repo.git('switch', 'main');
  repo.commit("Another's work", { 'src/theirs.rs': dead('theirs') });
  repo.git('switch', '--create', 'pull');
  repo.merge('topic');
  const { run } = parse(readFileSync(join(EXAMPLES, 'check.yml'), 'utf8')).jobs.check.steps.at(-1);
  const step = (clone: string) =>
    shell(clone, `git switch --quiet --detach && ${run}`, { GITHUB_BASE_REF: 'main' });

  const { status, stdout } = step(cloneOf(repo));
  expect([status, stdout.match(/^::.*/gm)]).toEqual([
    1,
    ['::error file=src/new.rs,line=1,title=dead_function::fresh is private, and no live code names it'],
  ]);
  const shallow = cloneOf(repo, '--depth=1');
  const refused = step(shallow);
  expect(refused).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('fetch-depth: 0') });
  shell(shallow, /`(git .*?)`/.exec(refused.stderr)![1]!);
  expect(step(shallow)).toMatchObject({ status, stdout });
});

test("a repository's text stays text in every format", async () => {
  const repo = createProject();
  const path = '::error a,b%\n::warning ##[error]\u001b[2J.rs';
  repo.write({
    [path]: dead('fresh'),
    'src/allowed.rs': `// nornir-allow: dead_function later\n${dead('allowed')}`,
  });
  const result = await check(repo.dir, {});
  expect(describeCheck(result).split('\n')[0]).toBe(
    './::error a,b%\\n::warning #\\u0023[error]\\u001b[2J.rs:1: fresh is private, and no live code names it [dead_function]',
  );
  expect(annotateCheck(result).match(/^::\w+ [^,]*,/gm)).toEqual([
    '::error file=%3A%3Aerror a%2Cb%25%0A%3A%3Awarning ##[error]\u001b[2J.rs,',
  ]);
  const uri = encodeURIComponent(path);
  expect(toSarif(result)).toMatchObject({
    runs: [
      {
        results: [
          {
            level: 'error',
            locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: 1 } } }],
            partialFingerprints: { 'nornirFindingId/v1': result.introduced[0]?.id },
            suppressions: [],
          },
          { level: 'note', suppressions: [{ kind: 'inSource', justification: 'later' }] },
        ],
      },
    ],
  });
});

test("a file's name forges nothing in JSON or in an error", () => {
  const repo = createProject();
  const path = 'a\n::error::##[error]\u009b2J.rs';
  const forgery = /^::|##\[|\u009b/m;
  repo.git('branch', 'topic');
  repo.commit('Ours', { [path]: dead('ours') });
  const { stdout } = shell(repo.dir, 'nornir-console check --base topic --json');
  expect(stdout).not.toMatch(forgery);
  expect(JSON.parse(stdout)).toMatchObject({ introduced: [{ path }] });

  repo.git('switch', 'topic');
  repo.commit('Theirs', { [path]: dead('theirs') });
  expect(() => repo.git('merge', 'main')).toThrow();
  const { status, stderr } = shell(repo.dir, 'nornir-console check');
  expect([status, stderr]).toEqual([2, expect.stringContaining('is in conflict')]);
  expect(stderr).not.toMatch(forgery);
});
