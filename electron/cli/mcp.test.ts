import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { factsOf } from '../builds/builds.fixture.ts';
import { sendFacts } from '../builds/transfer-facts.ts';
import { CLI, createWorkspace } from '../engine/engine.fixture.ts';
import { createRepository, temporaryFolder } from '../git/repository.fixture.ts';

/** The SDK's own client, on the standard streams of a real process. It checks each answer against the tool's schema. */
async function connect(cwd: string, args: string[], env: Record<string, string> = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp', ...args],
      cwd,
      env: { NORNIR_CACHE: temporaryFolder(), ...env },
    }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const called = new Set<string>();
  const call = (name: string, given: Record<string, unknown>) => client.callTool({ name, arguments: given });
  return {
    tools,
    called,
    async ask(name: string, given: Record<string, unknown> = {}) {
      const { isError, content, structuredContent } = await call(name, given);
      if (isError) throw new Error(JSON.stringify(content));
      expect(content).toEqual([{ type: 'text', text: JSON.stringify(structuredContent) }]);
      called.add(name);
      return structuredContent;
    },
  };
}

function createMembers() {
  const workspace = createWorkspace(['base', 'app']);
  const { base, app } = workspace.repos;
  base.commit('Publish', { 'Cargo.toml': '[package]\nname = "base"\nversion = "2.0.0"\n' });
  for (let round = 1; round <= 6; round++) {
    const lib = `pub fn answer() -> u32 { ${round} }\n`;
    base.commit(`Answer ${round}`, { 'src/lib.rs': lib, 'src/notes.rs': `// ${round}\n` });
  }
  base.commit('Leave a spare', { 'web/[id]/(page).ts': 'export {};\nfunction spare() {}\n' });
  app.commit('Use it', {
    'Cargo.toml': '[package]\nname = "app"\n[dependencies]\nbase = "1"\n',
    'tests/ask.rs': 'use base::answer;\n#[test]\nfn asks() { answer(); }\n',
  });
  return { ...workspace, where: ['--workspace', workspace.workspaceFile, '--data', workspace.dataDir] };
}

const CALLER = {
  repo: 'app',
  path: 'tests/ask.rs',
  line: 3,
  function: 'asks',
  certain: true,
  otherVersion: '1',
};

test('a client lists and calls every tool, with an engine, through --host and with the files alone', async () => {
  const { folder, repos, where, start, cli } = createMembers();
  const { engine, request } = await start();
  await request('chain.sync', {});
  await request('changes.workOut', {});
  const { tools, called, ask } = await connect(repos.base.dir, where);
  for (const tool of tools)
    expect(tool).toMatchObject({ annotations: { readOnlyHint: true }, outputSchema: {} });

  const fresh = { current: true, notCurrent: [], watching: true, truncated: false };
  expect(await ask('freshness')).toMatchObject({ ...fresh, members: [{ name: 'base' }, { name: 'app' }] });
  expect(await ask('impact', { member: 'base', name: 'answer' })).toMatchObject({
    ...fresh,
    members: [{ repo: 'app', otherVersion: true }],
    callers: [CALLER],
    tests: [CALLER],
  });
  expect(await ask('file_context', { member: 'base', path: './src/lib.rs' })).toMatchObject({
    ...fresh,
    changesWith: [{ path: 'src/notes.rs', commits: 6 }],
    ownership: { revisions: 7 },
    importers: [{ repo: 'app', line: 1 }],
    tests: [{ repo: 'app', path: 'tests/ask.rs' }],
  });
  expect(await ask('file_context', { member: 'base', path: 'Cargo.toml' })).toMatchObject({
    importers: null,
  });
  expect(await ask('lens_rows', { lens: 'version_skew', member: 'app', limit: 1 })).toMatchObject({
    ...fresh,
    rows: [{ dependency: 'base', published: '2.0.0' }],
  });
  for (const path of ['.', 'tests', 'tests/', 'src/lib.rs'])
    expect(await ask('lens_rows', { lens: 'import_cycles', path })).toMatchObject({ total: 0 });
  await expect(ask('lens_rows', { lens: 'complexity', path: 'src/*.rs' })).rejects.toThrow(
    'no file or folder',
  );
  const record = (bytes: number, commit: string, name = 'libbase.so') =>
    sendFacts({ request }, factsOf([{ name: 'base::answer', bytes }]), {
      repo: 'base',
      name,
      commit,
    });
  await expect(ask('binary_size', { member: 'base' })).rejects.toThrow('Its binaries: none');
  await record(10, 'HEAD^');
  expect(await ask('binary_size', { member: 'base' })).toMatchObject({ current: false, bytes: 74 });
  await record(11, 'HEAD');
  expect(await ask('binary_size', { member: 'base', against: 'previous' })).toMatchObject({
    ...fresh,
    parts: [
      { name: 'base::answer', bytes: 11, before: { bytes: 10 }, source: { path: 'src/lib.rs', line: 1 } },
    ],
  });
  const { build } = await record(12, 'HEAD', 'zlib.so');
  expect(await ask('binary_size', { member: 'base', build: build.id })).toMatchObject({
    build: { name: 'zlib.so' },
    builds: [{ id: build.id }],
  });
  const spare = { rule: 'dead_function', path: 'web/[id]/(page).ts', line: 2 };
  expect(await ask('file_context', { member: 'base', path: spare.path })).toMatchObject({
    findings: [spare],
  });
  const since = '2000-01-01T00:00:00+01:00';
  expect(await ask('recent_changes', { member: 'base', since, rule: 'dead_function' })).toMatchObject({
    ...fresh,
    changes: [{ subject: 'Leave a spare', introduced: [spare] }],
  });
  expect(await ask('check', { base: 'HEAD^' })).toMatchObject({
    repo: 'base',
    passed: false,
    introduced: [spare],
  });
  expect([...called].sort()).toEqual(tools.map(({ name }) => name).sort());

  for (const path of [
    '../app/Cargo.toml',
    'src/../../app/Cargo.toml',
    join(folder, 'app/Cargo.toml'),
    '..\\app',
  ])
    await expect(ask('file_context', { member: 'base', path })).rejects.toThrow(
      'from the root of the repository',
    );
  await expect(ask('file_context', { member: '../app', path: 'Cargo.toml' })).rejects.toThrow(
    'It has: base, app',
  );
  await expect(ask('lens_rows', { lens: 'hotspots', repo: 'app' })).rejects.toThrow('repo');

  // What stands in for ssh runs the far side's command here.
  const ssh = join(folder, 'ssh');
  writeFileSync(ssh, '#!/bin/sh\nfor last; do :; done\nexec sh -c "$last"\n', { mode: 0o755 });
  const env = { NORNIR_SSH: ssh, NORNIR_REMOTE_COMMAND: `'${process.execPath}' '${CLI}'` };
  const far = await connect(folder, ['--host', 'oden', ...where], env);
  expect(await far.ask('impact', { member: 'base', name: 'answer' })).toMatchObject({
    ...fresh,
    callers: [CALLER],
  });

  await request('jera.pause', { reason: 'Hold' });
  repos.app.commit('Stop asking', { 'tests/ask.rs': '' });
  await request('members.fetch', { repo: 'app' });
  await engine.stop();
  const stale = { current: false, notCurrent: [{ repo: 'app', state: 'stale' }], watching: false };
  expect(await ask('lens_rows', { lens: 'complexity' })).toMatchObject({ ...stale, total: 4 });
  expect(await ask('lens_rows', { lens: 'complexity', member: 'base' })).toMatchObject({ current: true });
  expect(await ask('recent_changes')).toMatchObject(stale);
  expect((await cli('impact', 'base', 'answer')).stdout).toMatch(
    /2 +app +base 1, but 2\.0\.0 is mirrored.*Callers of answer \(src\/lib\.rs:1\): none found.*Not current: app \(stale\)/s,
  );
});

test('with no workspace, check works on the working tree, and the other tools say what they lack', async () => {
  const { dir, commit } = createRepository();
  commit('Begin', { 'a.py': 'def run():\n    pass\n' });
  const { ask } = await connect(dir, []);
  expect(await ask('check', { base: 'HEAD' })).toMatchObject({ workspace: null, passed: true, files: 0 });
  writeFileSync(join(dir, 'b.py'), 'def _spare():\n    pass\n');
  expect(await ask('check', { base: 'HEAD' })).toMatchObject({
    passed: false,
    introduced: [{ rule: 'dead_function', path: 'b.py', line: 1 }],
  });
  await expect(ask('check', { base: 'nowhere' })).rejects.toThrow('nowhere');
  await expect(ask('check', { folder: '..' })).rejects.toThrow('folder');
  await expect(ask('freshness')).rejects.toThrow('There is no nornir-workspace.toml');
});
