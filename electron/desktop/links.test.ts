import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitId, fileLine } from '../../shared/links.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { editorLink } from './editor-link.ts';
import { forgeLink, guessForgeKind, siteOf } from './forge-link.ts';

test.each([
  ['https://github.com/tokio-rs/tokio.git', 'https://github.com/tokio-rs/tokio'],
  ['https://x-access-token:s3cret@github.com/a/b.git/', 'https://github.com/a/b'],
  ['https://bot:s3/cr@t@git.example.org/a/b?private_token=s3cret', 'https://git.example.org/a/b'],
  ['https://***@git.example.org:8443/group/sub/b.git', 'https://git.example.org:8443/group/sub/b'],
  ['http://git.example.org/a/b', 'http://git.example.org/a/b'],
  ['git@GitHub.com:a/b.git', 'https://github.com/a/b'],
  ['codeberg.org:/a/b', 'https://codeberg.org/a/b'],
  ['git@github.com-work:a/b.git', 'https://github.com/a/b'],
  ['ssh://git@ssh.github.com:443/a/b.git', 'https://github.com/a/b'],
  ['ssh://git@git.example.org:2222/a/b.git', 'https://git.example.org/a/b'],
  ['git://git.example.org/a/b.git', 'https://git.example.org/a/b'],
])('the home page of %s is %s', (address, home) => {
  expect(siteOf(address)?.home).toBe(home);
});

test.each([
  '/srv/git/a/b.git',
  '../a:b/c',
  'C:/repos/a/b',
  'file:///srv/a/b.git',
  'ext::ssh a/b',
  'ftp://git.example.org/a/b',
  'git@git.example.org:b.git',
  'https://bot:123/s3cret@git.example.org/a/b',
  '',
])('"%s" leads to no forge', (address) => {
  expect(siteOf(address)).toBeNull();
});

test('a forge is known by its host, or not at all', () => {
  const hosts = ['github.com', 'gitlab.example.org:8443', 'codeberg.org', 'git.example.org', 'notgithub.com'];
  expect(hosts.map(guessForgeKind)).toEqual(['github', 'gitlab', 'forgejo', null, null]);
});

test("each forge has its own pages, and a file's name stays a name", () => {
  const site = siteOf('git@git.example.org:a/b.git')!;
  const links = (['github', 'gitlab', 'forgejo'] as const).flatMap((kind) => [
    forgeLink(site, kind, 'c0ffee'),
    forgeLink(site, kind, 'c0ffee', { path: 'src/a #?%2e.rs', line: 7 }),
  ]);
  expect(links.map((link) => link.replace('https://git.example.org/a/b/', ''))).toEqual([
    'commit/c0ffee',
    'blob/c0ffee/src/a%20%23%3F%252e.rs?plain=1#L7',
    '-/commit/c0ffee',
    '-/blob/c0ffee/src/a%20%23%3F%252e.rs?plain=1#L7',
    'commit/c0ffee',
    'src/commit/c0ffee/src/a%20%23%3F%252e.rs?display=source#L7',
  ]);
});

test('only a commit id and a path inside the repository are taken', () => {
  for (const path of ['../x', 'a/../../x', 'a\\..\\x', '/etc/x', 'a//b', 'a\nb', ''])
    expect(fileLine.safeParse({ path, line: 1 }).success, path).toBe(false);
  expect(fileLine.safeParse({ path: '.github/a..b.ts', line: 1 }).success).toBe(true);
  expect(['a'.repeat(40), '../settings', 'main'].map((id) => commitId.safeParse(id).success)).toEqual([
    true,
    false,
    false,
  ]);
});

test.skipIf(process.platform === 'win32')(
  'an editor is given a file of the checkout, and no other',
  async () => {
    const folder = temporaryFolder();
    const checkout = join(folder, 'checkout');
    mkdirSync(join(checkout, 'src'), { recursive: true });
    writeFileSync(join(checkout, 'src', 'a #1.rs'), '');
    writeFileSync(join(folder, 'private'), '');
    symlinkSync(join(folder, 'private'), join(checkout, 'link.rs'));
    const at = { path: 'src/a #1.rs', line: 7 };

    expect(await editorLink('vscode', checkout, at)).toBe(`vscode://file${checkout}/src/a%20%231.rs:7`);
    const { searchParams } = new URL(await editorLink('idea', checkout, at));
    expect(Object.fromEntries(searchParams)).toEqual({ file: join(checkout, at.path), line: '7' });
    await expect(editorLink('zed', checkout, { path: 'src', line: 1 })).rejects.toThrow('has no file src');
    await expect(editorLink('zed', checkout, { path: 'gone.rs', line: 1 })).rejects.toThrow('has no file');
    await expect(editorLink('zed', checkout, { path: 'link.rs', line: 1 })).rejects.toThrow('leads out of');
  },
);
