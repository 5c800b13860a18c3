import { expect, test } from 'vitest';
import { type TestRepository, createRepository } from '../git/repository.fixture.ts';
import { createIngest, memberOf } from './ingest.fixture.ts';

const text = (word: string, lines = 20): string =>
  Array.from({ length: lines }, (_, n) => `${word} ${n}\n`).join('');

/** An app by Ada and a library by Bo, which both have a `main.py`, and once both had a `notes`. */
function twoProjects() {
  const [app, lib] = [createRepository(), createRepository()];
  const [ada, bo] = [{ author: 'Ada' }, { author: 'Bo' }];
  app.commit('app', { 'main.py': text('app'), notes: text('ours'), 'src/a': text('a') }, ada);
  lib.commit('lib', { 'main.py': text('lib'), notes: text('theirs'), 'src/a': text('b') }, bo);
  lib.commit('step', { 'main.py': text('lib', 21), notes: null }, bo);
  const ingest = createIngest();
  /** The subjects of the commits of each file at the head. Each call is a push. */
  async function histories(): Promise<Record<string, string>> {
    await ingest.publish(memberOf(app));
    const history = ingest.history();
    const subjects = (path: string) => history.subjectsOf(history.revisionsOf(path));
    return Object.fromEntries(
      ingest.tables().files.map(({ path }) => [
        path,
        subjects(path)
          .map((subject) => subject.split(' ')[0])
          .join(' '),
      ]),
    );
  }
  return { app, lib, ingest, histories };
}

const APP = { 'main.py': 'app', notes: 'app', 'src/a': 'app' };

function subtree(app: TestRepository, lib: TestRepository, ...args: string[]): void {
  app.git('subtree', ...args, lib.dir, 'main');
}

function mergeOurs(app: TestRepository, lib: TestRepository): void {
  app.git('fetch', lib.dir, 'main');
  app.git('merge', '-s', 'ours', '--no-commit', '--allow-unrelated-histories', 'FETCH_HEAD');
}

test('git subtree add and pull give the imported files their history, and no other file any of it', async () => {
  const { app, lib, ingest, histories } = twoProjects();
  await histories();
  subtree(app, lib, 'add', '--prefix=src/meter');
  expect(await histories()).toEqual({ ...APP, 'src/meter/main.py': 'lib step', 'src/meter/src/a': 'lib' });
  const rows = ingest.fold();
  expect(rows.ownership).toContainEqual(
    expect.objectContaining({ path: 'src/meter/main.py', authors: ['Bo'], revisions: 2, truck_factor: 1 }),
  );
  expect(rows.code_age).toContainEqual(expect.objectContaining({ path: 'main.py', last_author: 'Ada' }));

  app.commit('local', { 'src/meter/main.py': `# Ours.\n${text('lib', 21)}` });
  lib.commit('later', { 'main.py': text('lib', 22) });
  subtree(app, lib, 'pull', '--prefix=src/meter', '-m', 'Pull');
  expect(await histories()).toMatchObject({ ...APP, 'src/meter/main.py': 'lib step local later' });

  lib.rename('src/a', 'notes');
  lib.commit('move');
  subtree(app, lib, 'pull', '--prefix=src/meter', '-m', 'Pull');
  expect(await histories()).toMatchObject({ ...APP, 'src/meter/notes': 'lib move' });
});

test('with --squash each import is one revision', async () => {
  const { app, lib, histories } = twoProjects();
  subtree(app, lib, 'add', '--squash', '--prefix=mätare');
  lib.commit('later', { 'main.py': text('lib', 22) });
  subtree(app, lib, 'pull', '--squash', '--prefix=mätare', '-m', 'Pull');
  expect(await histories()).toEqual({
    ...APP,
    'mätare/main.py': 'Squashed Squashed',
    'mätare/src/a': 'Squashed',
  });
});

test('read-tree --prefix and merge -s subtree need no word in the message, nor an untouched tree', async () => {
  const { app, lib, histories } = twoProjects();
  mergeOurs(app, lib);
  app.git('read-tree', '--prefix=libs/meter/', '-u', 'FETCH_HEAD');
  app.commit('Import', { 'libs/meter/main.py': `# Ours.\n${text('lib', 21)}`, 'main.py': text('app', 21) });
  lib.commit('later', { 'src/a': text('b', 21) });
  app.git('pull', '--no-rebase', '--no-edit', '-s', 'subtree', lib.dir, 'main');
  expect(await histories()).toEqual({
    ...APP,
    'libs/meter/main.py': 'lib step',
    'libs/meter/src/a': 'lib later',
  });
});

test('a subtree within a subtree, imported on a branch and then moved, keeps its history', async () => {
  const { app, lib, histories } = twoProjects();
  const inner = createRepository();
  inner.commit('inner', { 'main.py': text('inner') });
  subtree(lib, inner, 'add', '--prefix=deep');
  app.git('checkout', '-b', 'side');
  subtree(app, lib, 'add', '--prefix=meter');
  app.git('checkout', 'main');
  app.merge('side');
  app.rename('meter', 'moved');
  app.commit('move');
  expect(await histories()).toMatchObject({
    ...APP,
    'moved/main.py': 'lib step move',
    'moved/deep/main.py': 'inner move',
  });
});

test('a merge that moves both projects into folders is followed, and so is a force-push that undoes it', async () => {
  const { app, lib, histories } = twoProjects();
  await histories();
  mergeOurs(app, lib);
  for (const path of Object.keys(APP)) app.rename(path, `app/${path}`);
  app.git('read-tree', '--prefix=lib/', '-u', 'FETCH_HEAD');
  app.commit('Join');
  expect(await histories()).toMatchObject({ 'app/main.py': 'app', 'lib/main.py': 'lib step' });
  app.git('reset', '--hard', 'HEAD^');
  expect(await histories()).toEqual(APP);
});

test('a history that was merged for the record alone counts for no file', async () => {
  const { app, lib, histories } = twoProjects();
  mergeOurs(app, lib);
  app.commit('Record');
  app.commit('own', { 'part/main.py': text('part') });
  app.git('subtree', 'split', '--prefix=part', '--rejoin');
  expect(await histories()).toEqual({ ...APP, 'part/main.py': 'own' });
});

test('an older history of the same files, joined with -s ours, counts for them', async () => {
  const { app, histories } = twoProjects();
  const old = createRepository();
  old.commit('old', { 'main.py': text('app'), notes: text('ours') });
  mergeOurs(app, old);
  app.commit('Graft');
  expect(await histories()).toMatchObject({ 'main.py': 'app old' });
});
