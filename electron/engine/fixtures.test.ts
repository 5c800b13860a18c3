import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorkspace } from './engine.fixture.ts';

const sum = Array.from({ length: 30 }, (_, n) => `  t + ${n} +`).join('\n');
const source = (round: number) => `fn spare<T>(t: T) -> u8 {\n${sum} ${round}\n}\n`;

test("an edit of a member's `fixtures` reaches every lens that tells product code from the rest, with no push", async () => {
  const { repos, workspaceFile, start } = createWorkspace(['a']);
  for (let round = 0; round < 5; round++)
    repos.a.commit('Grow', { 'corpus/x.rs': source(round), 'corpus/y.rs': source(round) });
  const { request } = await start('sync');
  const asProduct = async () => {
    await request('chain.sync', {});
    const names: string[] = [];
    for (const name of lenses) {
      const { rows } = await request('lenses.rows', { name, repo: 'a' });
      const ofCorpus = rows.filter((row) => String(row.path ?? row.path_a).startsWith('corpus/'));
      if (ofCorpus.some((row) => row.product !== false && row.is_test !== true)) names.push(name);
    }
    return names;
  };
  const lenses = [
    ...['hotspots', 'change_coupling', 'ownership', 'code_age', 'complexity'],
    ...['duplicates', 'dead_code', 'test_gaps', 'generic_cost'],
  ];
  const plain = readFileSync(workspaceFile, 'utf8');

  expect(await asProduct()).toEqual(lenses);
  writeFileSync(workspaceFile, `${plain}fixtures = ["corpus"]\n`);
  expect(await asProduct()).toEqual([]);
  writeFileSync(workspaceFile, plain);
  expect(await asProduct()).toEqual(lenses);
});
