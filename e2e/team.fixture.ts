import { join } from 'node:path';
import { createRepository, type TestRepository } from '../electron/git/repository.fixture.ts';
import { writeWorkspace } from './console.fixture.ts';

/** A workspace of two members with a function in each language, so that every grammar must load. */
export function createTeam(folder: string): {
  workspaceFile: string;
  alpha: TestRepository;
  beta: TestRepository;
} {
  const alpha = createRepository(join(folder, 'alpha'));
  alpha.commit('Start', {
    'src/lib.rs': 'pub fn in_rust(x: i32) -> i32 { if x > 0 { x } else { 0 } }\n',
    'main.go': 'package main\n\nfunc inGo(x int) int { if x > 0 { return x }; return 0 }\n',
  });
  const beta = createRepository(join(folder, 'beta'));
  beta.commit('Start', {
    'a.py': 'def in_python(x):\n    return x if x > 0 else 0\n',
    'b.ts': 'export function inTypeScript(x: number) { return x > 0 ? x : 0; }\n',
    'c.js': 'export function inJavaScript(x) { return x > 0 ? x : 0; }\n',
  });
  return { workspaceFile: writeWorkspace(folder, [alpha.dir, beta.dir]), alpha, beta };
}

export const TEAM_FUNCTIONS = ['in_rust', 'inGo', 'in_python', 'inTypeScript', 'inJavaScript'];
