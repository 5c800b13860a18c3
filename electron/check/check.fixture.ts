import { devNull } from 'node:os';
import { beforeEach, vi } from 'vitest';
import { type TestRepository, createRepository, temporaryFolder } from '../git/repository.fixture.ts';

// Also for the programs that a test starts.
beforeEach(() => {
  vi.stubEnv('NORNIR_CACHE', temporaryFolder());
  vi.stubEnv('GIT_CONFIG_GLOBAL', devNull);
});

/** Rust with one finding: a dead function. */
export const dead = (name: string): string => `fn ${name}() -> u32 { 1 }\n`;

/** It has a finding from the start, which no check may report. */
export function createProject(dir?: string, ...initOptions: string[]): TestRepository {
  const repo = createRepository(dir, ...initOptions);
  repo.commit('Begin', {
    'src/lib.rs': 'pub fn answer() -> u32 { 42 }\n',
    'src/old.rs': dead('old'),
    '.gitignore': 'ignored.rs\n',
  });
  return repo;
}

export function cloneOf(repo: TestRepository, ...options: string[]): string {
  const dir = temporaryFolder();
  repo.git('clone', '--quiet', '--template=', ...options, repo.url, dir);
  return dir;
}
