import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { writeWasm } from '../../electron/demo/write-wasm.ts';
import { BULK, branchy } from '../../electron/findings/code.fixture.ts';
import { createRepository } from '../../electron/git/repository.fixture.ts';
import { LENSES } from '../../electron/lenses/counts.fixture.ts';
import { expect, test, writeWorkspace } from '../console.fixture.ts';
import { NAME, root, unpacked, VERSION, whyNotInstalled } from './artifacts.fixture.ts';
import { EVERY_LANGUAGE, SOURCES } from './every-language.fixture.ts';

// Installing takes minutes on a slow line.
test.slow();

/** A user's shell: the machine's own Node, no display, and nothing that npm or our set-up added. */
function asUser(folder: string) {
  const kept = Object.entries(process.env as Record<string, string>).filter(
    ([name]) => !/^(npm_|DISPLAY$|ELECTRON_OVERRIDE|NODE$|INIT_CWD$)/.test(name),
  );
  const path = process.env
    .NORNIR_TEST_HOST_PATH!.split(':')
    .filter((entry) => !entry.includes('node_modules'));
  const env = { ...Object.fromEntries(kept), PATH: path.join(':'), XDG_CACHE_HOME: join(folder, 'cache') };
  return { cwd: folder, env, encoding: 'utf8' } as const;
}

function runAsUser(folder: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { ...asUser(folder), stdio: 'pipe' });
}

/** Runs each part that loads a file of its own: a thread, a bundle, a grammar, a parser or the demangler. */
async function expectToWork(folder: string, command: string): Promise<void> {
  const repo = createRepository(join(folder, 'app'));
  repo.commit('Start', { 'README.md': 'An app.\n' });
  repo.commit('Use every language', {
    ...EVERY_LANGUAGE,
    'src/bulk.ts': BULK,
    'src/route.ts': branchy('route', 31),
  });
  const wasm = join(folder, 'app.wasm');
  writeFileSync(wasm, writeWasm([{ name: '_ZN5shape4areaIiEET_S1_', terms: [1, 2, 3] }]));
  const demangled = expect.objectContaining({ name: expect.stringContaining('shape::area<int>') });
  const complex = expect.objectContaining({ rule: 'complex_function', path: 'src/route.ts' });

  const where = [
    '--workspace',
    writeWorkspace(folder, [repo.dir], 'binaries = ["app.wasm"]'),
    '--data',
    join(folder, 'data'),
  ];
  const inRepo = { ...asUser(folder), cwd: repo.dir };
  const ask = (...args: string[]) => JSON.parse(runAsUser(folder, command, ...args, ...where, '--json'));
  expect(runAsUser(folder, command, '--version')).toBe(`${VERSION}\n`);

  await test.step('check', () => {
    // Before there is a warehouse, whose parses it would borrow.
    const { status, stdout, stderr } = spawnSync(command, ['check', '--base', 'HEAD^', '--json'], inRepo);
    expect(status, stderr).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ introduced: expect.arrayContaining([complex]), unread: [] });
  });

  await test.step('sync', () => {
    expect(ask('sync').lenses).toEqual({ current: LENSES, total: LENSES });
    const functions = runAsUser(folder, command, 'lens', 'complexity', '--csv', ...where);
    for (const language of Object.keys(SOURCES))
      expect(functions).toMatch(new RegExp(`\\bin_${language}\\b`));
    expect(ask('skipped')).toMatchObject({ files: [] });
    expect(ask('changes').changes[0]).toMatchObject({
      state: 'done',
      introduced: expect.arrayContaining([complex]),
      unread: [],
    });
    expect(spawnSync(command, ['lens', 'no_such_lens', ...where], inRepo).status).toBe(2);
  });

  await test.step('binary show', () => {
    const shown = runAsUser(folder, command, 'binary', 'show', wasm, '--by', 'symbol', '--json');
    expect(JSON.parse(shown).rows).toContainEqual(demangled);
  });

  await test.step('mcp', async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command, args: ['mcp', ...where], ...inRepo }));
    try {
      expect(client.getServerVersion()?.version).toBe(VERSION);
      const file = expect.objectContaining({ path: 'src/uses.ts' });
      const calls: Record<string, [Record<string, unknown>, Record<string, unknown>]> = {
        freshness: [{}, { current: true }],
        check: [{ base: 'HEAD^' }, { introduced: expect.arrayContaining([complex]) }],
        // It imports by the alias in vite.config.ts.
        file_context: [{ member: 'app', path: 'src/a.ts' }, { importers: [file] }],
        impact: [{ member: 'app', name: 'in_typescript' }, { callers: [file] }],
        recent_changes: [{ rule: 'complex_function' }, { changes: [{ subject: 'Use every language' }] }],
        lens_rows: [{ lens: 'complexity', limit: 1 }, { rows: [{ path: 'src/route.ts' }] }],
        // The sync recorded this build.
        binary_size: [{ member: 'app', by: 'symbol' }, { parts: expect.arrayContaining([demangled]) }],
      };
      const { tools } = await client.listTools();
      expect(tools.map(({ name }) => name).sort()).toEqual(Object.keys(calls).sort());
      for (const [name, [given, answer]] of Object.entries(calls))
        expect(await client.callTool({ name, arguments: given }), name).toMatchObject({
          structuredContent: answer,
        });
    } finally {
      await client.close();
    }
  });

  // On an old Node the command is a relay, whose engine must end with it, however it ends.
  const chainState = () => ask('status').chain.state;
  for (const [signal, ending] of [
    ['SIGTERM', [0, null]],
    ['SIGKILL', [null, 'SIGKILL']],
  ] as const) {
    const serve = spawn(command, ['serve', ...where], { ...asUser(folder), stdio: 'ignore' });
    const ended = once(serve, 'exit');
    await expect
      .poll(chainState)
      .toBe('idle')
      .finally(() => serve.kill(signal));
    expect(await ended).toEqual(ending);
    await expect.poll(chainState).toBe('offline');
  }
}

function install(folder: string, what: string): string {
  writeFileSync(join(folder, 'package.json'), '{}');
  runAsUser(folder, 'npm', 'install', '--no-audit', what);
  console.log(`Installed on Node ${runAsUser(folder, 'node', '--version').trim()}`);
  return join(folder, 'node_modules', '.bin', NAME);
}

test('the command works when installed from a git URL', async ({ folder }) => {
  await expectToWork(folder, install(folder, `git+${pathToFileURL(root).href}`));
});

test("the command works when installed from npm pack's tarball", async ({ folder }) => {
  runAsUser(folder, 'npm', 'pack', root);
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'))!;
  await expectToWork(folder, install(folder, join(folder, tarball)));
});

test("the .tar.gz's command works with no display, through a link", async ({ folder }) => {
  mkdirSync(join(folder, 'bin'));
  symlinkSync(join(unpacked(), 'bin', NAME), join(folder, 'bin', NAME));
  await expectToWork(folder, join(folder, 'bin', NAME));
});

test("the .deb's command works with no display", async ({ folder }) => {
  test.skip(whyNotInstalled() !== '', whyNotInstalled());
  await expectToWork(folder, `/usr/bin/${NAME}`);
});
