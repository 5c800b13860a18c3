import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { listen } from '../alerts/alerts.fixture.ts';
import { serveOverHttp } from '../git/http-server.fixture.ts';
import { LENSES } from '../lenses/counts.fixture.ts';
import { attachTo } from '../transport/link.ts';
import { createWorkspace } from './engine.fixture.ts';

const SECRET = 'hunter2';

test("members are followed over git's smart HTTP through a change of password, which is shown nowhere", async () => {
  const { folder, repos, dataDir, write, commandLine } = createWorkspace(['inline', 'helped']);
  const login = { user: 'bot', password: `p@ss/wörd ${SECRET}` };
  // Two servers, since a helper keeps a password by host.
  const [inline, helped] = await Promise.all([serveOverHttp(folder, login), serveOverHttp(folder, login)]);
  const receiver = await listen();
  const home = join(folder, 'home');
  mkdirSync(home);
  writeFileSync(
    join(home, '.gitconfig'),
    `[http]\nproxy = ""\n[credential "http://${helped}"]\nhelper = store\n`,
  );
  const giveLogin = (userInfo: string) => {
    writeFileSync(join(home, '.git-credentials'), userInfo && `http://${userInfo}${helped}\n`);
    const members = `[repos.inline]\ngit = "http://${userInfo}${inline}/inline"\n[repos.helped]\ngit = "http://${helped}/helped"`;
    write([], `${members}\n[console]\npoll = "1s"\n[[alerts.webhooks]]\nurl = "${receiver.url}"`);
  };
  const userInfo = () => `bot:${encodeURIComponent(login.password)}@`;

  giveLogin('');
  const { serve, cli } = commandLine(undefined, {
    HOME: home,
    XDG_CONFIG_HOME: home,
    GIT_CONFIG_GLOBAL: join(home, '.gitconfig'),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ASKPASS: '',
  });
  const server = await serve('--metrics', '127.0.0.1:0');
  const { connection, close } = (await attachTo(dataDir, 'events'))!;
  onTestFinished(close);
  const shown: unknown[] = [];
  connection.subscribe((event) => shown.push(event));
  const ledger = (): Promise<Ledger> => connection.request('ledger.get', {});
  const refused = (error: RegExp) => ({
    error: expect.stringMatching(error),
    remedy: expect.stringContaining('credential helper'),
  });
  const expectFollowed = async () => {
    const heads = [repos.inline, repos.helped].map((repo) => repo.commit('Push', { 'a.txt': repo.head() }));
    await expect.poll(ledger).toMatchObject({
      members: heads.map((publishedHead) => ({ publishedHead, error: null })),
      lenses: { current: LENSES },
    });
  };

  await expect.poll(ledger).toMatchObject({ members: Array(2).fill(refused(/could not read Username/)) });
  giveLogin(userInfo());
  await expectFollowed();
  await expectFollowed();

  // Git has the helper erase a password that was refused, and from then on has none.
  const oldLogin = `bot:${login.password}`;
  login.password = `${SECRET}, the second`;
  await expect.poll(ledger).toMatchObject({
    members: [refused(/Authentication failed/), refused(/Authentication failed|could not read Username/)],
  });
  await expect
    .poll(() => receiver.posts.map(({ json }) => json.data.why))
    .toContainEqual(expect.stringContaining('Authentication failed'));
  const { port } = JSON.parse(/^.*serving metrics.*$/m.exec(server.output.stderr)![0]).address;
  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  expect(metrics).toMatch(/^nornir_member_failing\{.*member="inline".*\} 1$/m);
  const formats = ['json', 'csv', 'md', 'html'];
  const printed = await Promise.all([
    cli('status'),
    cli('fetch'),
    cli('alerts'),
    ...formats.map((format) => cli('export', '--format', format, '--since', '1h ago')),
  ]);
  for (const { stdout } of printed) expect(stdout).toContain('Authentication failed');
  shown.push(metrics, printed, await connection.request('workspace.get', {}));

  giveLogin(userInfo());
  await expectFollowed();
  server.child.kill();
  shown.push(await server.ended, receiver.posts);

  const files = readdirSync(dataDir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(files.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['control.db', 'engine.log', 'config']),
  );
  const secrets = [SECRET, Buffer.from(oldLogin).toString('base64')];
  const holdsSecret = (text: string | Buffer) => secrets.some((secret) => text.includes(secret));
  expect(files.filter(({ parentPath, name }) => holdsSecret(readFileSync(join(parentPath, name))))).toEqual(
    [],
  );
  expect(shown.filter((each) => holdsSecret(JSON.stringify(each)))).toEqual([]);
});
