import { Registry } from 'prom-client';
import { expect, test } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { addFindingsMetrics } from './findings-metrics.ts';

test('findings and totals have a sample only where they are known', async () => {
  const { repos, write, start } = createWorkspace(['a', 'cobol']);
  write(['a', 'cobol', 'gone'], '[findings.import_cycle]\nenabled = false\n');
  repos.a.commit('Add', { 'a.py': 'def _one():\n    return 1\n\ndef _two(x):\n    return x\n' });
  repos.cobol.commit('Rewrite', { 'src/lib.rs': null, 'src/pay.cbl': 'STOP RUN.\n' });
  const { engine, request } = await start();
  const registry = new Registry();
  addFindingsMetrics(registry, engine.core);
  const scrape = async (member: string) =>
    (await registry.metrics()).split('\n').filter((line) => line.includes(`member="${member}"`));

  await expect.poll(() => scrape('a')).toContain('nornir_findings_open{member="a",rule="dead_function"} 2');
  const { findings } = await request('findings.list', { repo: 'a' });
  await request('findings.accept', { id: findings[0]!.id, reason: 'soon used' });
  await request('changes.workOut', {});
  const known = await scrape('a');
  expect(known).toEqual(
    expect.arrayContaining([
      'nornir_findings_open{member="a",rule="dead_function"} 1',
      'nornir_findings_open{member="a",rule="complex_function"} 0',
      'nornir_dead_functions{member="a"} 2',
    ]),
  );
  expect(known.join()).not.toContain('rule="import_cycle"');
  expect(await scrape('cobol')).toContain('nornir_changes_current{member="cobol"} 1');
  expect((await scrape('cobol')).join()).not.toMatch(
    /dead_function|complex_function|nornir_tests|product_lines/,
  );
  expect(await scrape('gone')).toEqual(['nornir_changes_current{member="gone"} 0']);

  await request('jera.pause', { reason: 'held' });
  repos.a.commit('More', { 'b.py': 'def _three():\n    return 3\n' });
  await request('members.fetch', { repo: 'a' });
  await expect.poll(() => scrape('a')).toEqual(['nornir_changes_current{member="a"} 0']);
});
