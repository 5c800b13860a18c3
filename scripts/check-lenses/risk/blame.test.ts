import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRepository } from '../../../electron/git/repository.fixture.ts';
import { blameFix } from './blame.ts';

it('blames the commits that wrote the lines which a fix changed, across a rename', () => {
  const repository = createRepository();
  const first = repository.commit('Start', { 'a b.txt': 'one\ntwo\nthree\nfour\n', 'kept.txt': 'x\n' });
  const second = repository.commit('Extend', { 'a b.txt': 'one\ntwo\nthree\nfour\nfive\n' });
  repository.rename('a b.txt', 'c.txt');
  const fix = repository.commit('Fix', { 'c.txt': 'one\ntwo\nthree\nfour\n5\n', 'kept.txt': 'x\ny\n' });
  const gitDir = join(repository.dir, '.git');
  expect(blameFix(gitDir, fix)).toEqual({ 'a b.txt': [second] });
  expect(blameFix(gitDir, first)).toEqual({});
});
