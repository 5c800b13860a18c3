import { expect, test } from 'vitest';
import { AuthorRules, DEFAULT_PEOPLE, type PeopleSettings } from '../facts/authors.ts';
import { createRepository } from '../git/repository.fixture.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';

const AGENT = 'Claude <noreply@anthropic.com>';

function member() {
  const [repository, ingest] = [createRepository(), createIngest()];
  let edits = 0;
  function edit(author: string, paths: string[], trailers: string[] = [], date?: string): void {
    const files = Object.fromEntries(paths.map((path) => [path, `${path} ${edits++}\n`]));
    repository.commit(`Edit\n\n${trailers.join('\n')}`, files, { author, date });
  }
  /** Each file's rows of ownership and git_heat in one, after a push. */
  async function files(people: Partial<PeopleSettings> = {}) {
    await ingest.publish(memberOf(repository, { people: { ...DEFAULT_PEOPLE, ...people } }));
    const { ownership, git_heat } = ingest.fold();
    return Object.fromEntries(
      ownership!.map((row) => [row.path, { ...git_heat!.find(({ path }) => path === row.path), ...row }]),
    );
  }
  return { repository, ingest, edit, files };
}

test.each([
  ['tidy[bot] <1+tidy[bot]@users.noreply.example.org>', 'bot'],
  ['tidy[bot] <support@example.org>', 'bot'],
  ['Release <release-bot@example.org>', 'bot'],
  ['bors <bors@rust-lang.org>', 'bot'],
  ['GitHub Action <action@github.com>', 'bot'],
  ['Copilot <198982749+Copilot@users.noreply.github.com>', 'agent'],
  ['Devin AI <1+devin-ai-integration[bot]@users.noreply.github.com>', 'agent'],
  [AGENT, 'agent'],
  ['Claude <claude@example.org>', 'person'],
  ['Devin <1+devin@users.noreply.github.com>', 'person'],
  ['Ada <ada@anthropic.com>', 'person'],
  ['Jan Bot <j.bot@example.org>', 'person'],
  ['Talbot <talbot@bot.example.org>', 'person'],
])('%s is a %s', (contact, kind) => {
  expect(new AuthorRules(DEFAULT_PEOPLE).authorOf(contact).kind).toBe(kind);
});

test('a commit lists each of its authors once, mapped and with their kind', async () => {
  const { repository, ingest, edit, files } = member();
  edit(
    'Ada',
    ['a'],
    [
      'Co-authored-by: Ada <ADA@example.org>',
      'co-authored-by: b <old@example.org>',
      `Co-Authored-By: ${AGENT}`,
      'Assisted-by: Helper 2',
    ],
  );
  await files();
  repository.commit('Map', { '.mailmap': 'Bo <bo@example.org> <old@example.org>\n' });
  expect((await files()).a).toMatchObject({ authors: ['Ada', 'Bo'] });
  expect(ingest.history().commit(0).authors).toEqual([
    { name: 'Ada', email: 'ada@example.org', kind: 'person' },
    { name: 'Bo', email: 'bo@example.org', kind: 'person' },
    { name: 'Claude', email: 'noreply@anthropic.com', kind: 'agent' },
    { name: 'Helper 2', email: '', kind: 'agent' },
  ]);
});

test('a co-author knows the file as its author does', async () => {
  const { ingest, edit, files } = member();
  for (let n = 0; n < 6; n++) edit('Ada', ['a'], ['Co-authored-by: Bo <bo@example.org>']);
  expect((await files()).a).toMatchObject({
    authors: ['Ada', 'Bo'],
    truck_factor: 2,
    authors_total: 2,
    revisions: 6,
  });
  expect(ingest.fold().churn).toMatchObject([{ commits: 6, authors: 2 }]);
});

test('a bot or an agent takes no file from its author, and one that only they wrote is known by no one', async () => {
  const { edit, files } = member();
  edit('Ada', ['a', 'b', 'c']);
  edit('Bo', ['d', 'e', 'f']);
  edit(AGENT, ['asked'], ['Co-authored-by: Bo <bo@example.org>']);
  edit(AGENT, ['alone']);
  for (let n = 0; n < 12; n++) edit('tidy[bot]', ['a', 'd', 'alone']);
  expect(await files()).toMatchObject({
    a: { authors: ['Ada'], main_share: 100, revisions: 13, authors_total: 1 },
    asked: { authors: ['Bo'] },
    alone: { authors: [], main_author: null, at_risk: true, key_people: ['Bo'] },
  });
});

test('[people] overrules, with no push: an address before a name, and that before a domain', async () => {
  const { edit, files } = member();
  for (const author of ['Ada', 'Job', 'Rob <rob-bot@example.org>']) edit(author, [author.slice(0, 3)]);
  const known = async (people: Partial<PeopleSettings>) =>
    Object.values(await files(people)).flatMap(({ authors }) => authors);
  expect(await known({})).toEqual(['Ada', 'Job']);
  expect(await known({ bots: ['JOB'], persons: ['rob-bot@example.org'] })).toEqual(['Ada', 'Rob']);
  expect(await known({ agents: ['*@example.org', 'Job'], persons: ['Ada', 'job@example.org'] })).toEqual([
    'Ada',
    'Job',
  ]);
});

test('one name under two addresses is one person, unless that is turned off', async () => {
  const { edit, files } = member();
  edit('Åsa Ek <work@example.org>', ['a']);
  await files();
  edit(`${'åsa  ek'.normalize('NFD')} <home@example.org>`, ['b']);
  edit('Åsa Ek <home@example.org>', ['b']);
  expect((await files()).a).toMatchObject({ truck_factor: 1, key_people: ['Åsa Ek'] });
  for (const people of [{ join_names: false }, { namesakes: ['Åsa Ek'] }])
    expect((await files(people)).a).toMatchObject({
      truck_factor: 2,
      main_author: 'Åsa Ek <work@example.org>',
    });
});

test('a stray commit under another name joins nobody, but a name that is well used does', async () => {
  const { edit, files } = member();
  edit('Ada Ek <work@example.org>', ['a']);
  for (let n = 0; n < 4; n++) edit('aek <home@example.org>', ['a']);
  edit('Ada Ek <home@example.org>', ['b']);
  expect((await files()).a!.authors_total).toBe(2);
  edit('Ada Ek <home@example.org>', ['b']);
  expect((await files()).a).toMatchObject({ authors_total: 1, authors: ['Ada Ek'] });
});

test('two addresses that each favour the other name are one person', async () => {
  const { edit, files } = member();
  for (const name of ['aek', 'aek', 'Ada Ek']) edit(`${name} <home@example.org>`, ['a']);
  for (const name of ['Ada Ek', 'Ada Ek', 'aek']) edit(`${name} <work@example.org>`, ['a']);
  expect((await files()).a!.authors_total).toBe(1);
});

test('an address that two people share does not make them one', async () => {
  const { edit, files } = member();
  for (const name of ['Ada', 'Bo']) edit(name, ['a']);
  for (const name of ['Ada', 'Bo']) for (let n = 0; n < 3; n++) edit(`${name} <team@example.org>`, ['b']);
  expect((await files()).a!.authors_total).toBe(2);
});

test.each(['root', 'unknown', 'Your Name', '='])('two addresses of "%s" are two people', async (name) => {
  const { edit, files } = member();
  for (const host of ['one', 'two']) edit(`${name} <me@${host}.example.org>`, ['a']);
  expect((await files()).a!.authors_total).toBe(2);
});

test('a main author is gone a year after their last commit to any file, until they are back', async () => {
  const { edit, files } = member();
  edit('Ada', ['a'], [], '2022-06-01T00:00:00Z');
  edit('Ada <new@example.org>', ['other'], [], '2023-01-01T00:00:00Z');
  const goneAt = async (date: string, ...trailers: string[]) => {
    edit('Bo', ['b'], trailers, date);
    return (await files()).a!.main_author_gone_since;
  };
  expect(await goneAt('2023-12-31T00:00:00Z')).toBeNull();
  expect(await goneAt('2024-01-01T00:00:00Z')).toBe('2023-01-01T00:00:00.000Z');
  expect(await goneAt('2024-01-02T00:00:00Z', 'Co-authored-by: Ada <ada@example.org>')).toBeNull();
});
