import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isHealthy } from '../../shared/describe.ts';
import { type Role, readOccupant } from '../control/data-folder.ts';
import { LENSES } from '../lenses/counts.fixture.ts';
import { attach } from '../transport/link.ts';
import { attachOrHost } from './attach-or-host.ts';
import { createWorkspace } from './engine.fixture.ts';
import { startEngine } from './engine.ts';

describe('the workspace file', () => {
  /** An engine on `current/w.toml`, where `current` is a link to a release that `deploy` turns. */
  async function serveRelease(role: Role) {
    const { folder, repos, dataDir } = createWorkspace(['a', 'b']);
    const workspaceFile = join(folder, 'current/w.toml');
    let releases = 0;
    const deploy = (more: string): void => {
      const release = join(folder, `release-${++releases}`);
      mkdirSync(release);
      const text = `[workspace]\nname = "test"\n[repos.a]\npath = ${JSON.stringify(repos.a.dir)}\n${more}`;
      writeFileSync(join(release, 'w.toml'), text);
      symlinkSync(release, join(folder, 'next'));
      renameSync(join(folder, 'next'), join(folder, 'current'));
    };
    deploy('');
    const engine = await startEngine({ workspaceFile, dataDir, role });
    onTestFinished(() => engine.stop());
    const { request } = engine.connect('operator');
    await request('chain.sync', {});
    return { repos, workspaceFile, dataDir, deploy, engine, request };
  }
  const EXCLUDE = 'exclude = ["src/**"]\n';

  test('is followed when a link on its path is turned, with nobody asking', async () => {
    const { deploy, engine } = await serveRelease('serve');
    const complexityRows = () => engine.core.ledger().cells.find(({ name }) => name === 'complexity')!.rows;
    expect(complexityRows()).toBe(1);
    deploy(EXCLUDE);
    await expect.poll(complexityRows).toBe(0);
  });

  test('is read again by a fetch, and by a sync that has joined one which is ending', async () => {
    const { repos, workspaceFile, dataDir, deploy, engine } = await serveRelease('sync');
    const link = (await attach({ workspaceFile, dataDir, role: 'verb' }))!;
    onTestFinished(() => link.close());
    const { request } = link.connection;
    void engine.stop();
    deploy(EXCLUDE);
    expect(isHealthy(await request('chain.sync', {}))).toBe(true);
    expect((await request('lenses.rows', { name: 'complexity' })).total).toBe(0);
    deploy(`[repos.b]\npath = ${JSON.stringify(repos.b.dir)}\n`);
    expect(await request('members.fetch', { repo: 'b' })).toMatchObject([{ publishedHead: repos.b.head() }]);
  });

  test('fails a sync while it is broken, and refuses one that names a different copy', async () => {
    const { folder, workspaceFile, cli, start } = createWorkspace(['a']);
    await start();
    const copy = join(folder, 'copy.toml');
    writeFileSync(copy, `${readFileSync(workspaceFile, 'utf8')}exclude = ["src/**"]\n`);
    expect(await cli('sync', '--workspace', copy)).toMatchObject({
      status: 3,
      stderr: expect.stringContaining(`follows ${workspaceFile}`),
    });
    writeFileSync(workspaceFile, 'bad = [');
    expect(await Promise.all([cli('sync'), cli('status', '--check')])).toMatchObject(
      Array(2).fill({ status: 1, stdout: expect.stringContaining('stays in force') }),
    );
  });
});

describe('under a running engine', () => {
  async function running(role: Role = 'serve') {
    const workspace = createWorkspace(['a']);
    const started = await workspace.start(role);
    await started.request('chain.sync', {});
    return { ...workspace, ...started };
  }

  test('a deleted warehouse is not shown as current, and is rebuilt', async () => {
    const { repos, dataDir, request, until } = await running();
    rmSync(join(dataDir, 'warehouse.db'));
    expect((await request('ledger.get', {})).lenses.current).toBe(0);
    await until(isHealthy);

    rmSync(join(dataDir, 'warehouse.db'));
    repos.a.commit('More', { 'more.py': 'def more(): pass\n' });
    expect(await request('chain.sync', {})).toMatchObject({
      lenses: { current: LENSES },
      notices: [{ text: expect.stringContaining('was deleted') }],
    });
    expect((await request('lenses.rows', { name: 'complexity' })).total).toBe(2);
  });

  test('a deleted mirror is cloned again, although nothing was pushed', async () => {
    const { dataDir, request } = await running();
    rmSync(join(dataDir, 'git'), { recursive: true });
    await request('members.fetch', {});
    expect(existsSync(join(dataDir, 'git/a/objects'))).toBe(true);
  });

  test.each(['control.db', 'control.db-wal', 'control.db control.db-wal control.db-shm'])(
    'deleting %s refuses the next snapshot and stops the engine, which leaves the earlier ones',
    async (names) => {
      const { dataDir, engine, request, start } = await running();
      const { id } = await request('snapshots.take', {});
      for (const name of names.split(' ')) rmSync(join(dataDir, name));
      await expect(request('snapshots.take', {})).rejects.toThrow('control.db was deleted or replaced');
      expect((await engine.lost).message).not.toContain('stopping failed');
      const next = await start('verb');
      expect(await next.request('snapshots.list', {})).toMatchObject([{ id }]);
      expect(next.engine.core.control.pragma('integrity_check', { simple: true })).toBe('ok');
    },
  );

  test('a backup that is moved over control.db stays as it is', async () => {
    const { dataDir, engine, request, start } = await running();
    const file = join(dataDir, 'control.db');
    await engine.core.control.backup(`${file}.backup`);
    await request('snapshots.take', {});
    renameSync(`${file}.backup`, file);
    expect((await engine.lost).message).toContain(`saved as ${file}.rescued`);
    expect(await (await start('verb')).request('snapshots.list', {})).toEqual([]);
    const rescued = new Sqlite(`${file}.rescued`, { readonly: true });
    onTestFinished(() => void rescued.close());
    expect(rescued.prepare('SELECT count(*) FROM snapshots').pluck().get()).toBe(1);
  });

  test('deleting the data folder ends serve with status 1', async () => {
    const { dataDir, serve, cli } = createWorkspace(['a']);
    const server = await serve();
    await cli('sync');
    // In one step: an engine that looks in the middle of a deletion tells of the file that went first.
    renameSync(dataDir, `${dataDir}.gone`);
    rmSync(`${dataDir}.gone`, { recursive: true, maxRetries: 3 });
    expect(await server.ended).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/nornir-console: The data folder .* was deleted or moved/),
    });
  });

  test("deleting the data folder is told by the window's next engine", async () => {
    const { workspaceFile, dataDir } = createWorkspace([]);
    const first = await attachOrHost({ workspaceFile, dataDir, role: 'window' });
    await first.connection.request('lenses.list', {});
    rmSync(dataDir, { recursive: true });
    await first.connection.closed;
    await first.close();
    const next = await attachOrHost({ workspaceFile, dataDir, role: 'window' });
    onTestFinished(() => next.close());
    expect((await next.connection.request('ledger.get', {})).notices).toMatchObject([
      { text: expect.stringContaining('was deleted or moved') },
    ]);
  });

  test('a socket that was removed from the temporary folder is made anew, and so is engine.json', async () => {
    const { folder, workspaceFile } = createWorkspace([]);
    const options = { workspaceFile, dataDir: join(folder, 'long'.repeat(25)) };
    const engine = await startEngine({ ...options, role: 'serve' });
    onTestFinished(() => engine.stop());
    const isReachable = async (): Promise<boolean> => {
      const link = await attach({ ...options, role: 'verb' });
      await link?.close();
      return link !== null;
    };
    rmSync(dirname(readOccupant(options.dataDir)!.socket!), { recursive: true });
    await expect.poll(isReachable).toBe(true);
    rmSync(join(options.dataDir, 'engine.json'));
    await expect.poll(isReachable).toBe(true);
  });

  test('sync exits 1 if a cell is left that nothing will fold', async () => {
    const { repos, dataDir, cli, request } = await running();
    await request('jera.pause', { reason: '' });
    repos.a.commit('More');
    await request('members.fetch', {});
    new Sqlite(join(dataDir, 'warehouse.db')).exec('DELETE FROM publications').close();
    await request('jera.resume', {});
    expect(await cli('sync')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Nothing is going to fold'),
    });
  });
});
