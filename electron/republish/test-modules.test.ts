import { expect, test } from 'vitest';
import { createRepository } from '../git/repository.fixture.ts';
import { createIngest, memberOf } from './ingest.fixture.ts';

const STEPS = Array.from({ length: 12 }, (_, n) => `    step(${n}, t);\n`).join('');
const moduleWith = (name: string) => `fn ${name}<T>(t: T) {\n${STEPS}}\n`;

test('a file that only cfg(test) brings in is test code in every lens, for as long as that holds', async () => {
  const repository = createRepository();
  const { publish, fold } = createIngest();
  async function push(files: Record<string, string | null>) {
    repository.commit('Change', files);
    await publish(memberOf(repository));
    const rows = fold();
    const functions = (lens: string, isTest?: boolean) =>
      rows[lens]!.filter((row) => row.is_test === isTest)
        .map((row) => row.function)
        .sort();
    const product = functions('complexity', false);
    for (const listed of [functions('generic_cost', false), functions('test_gaps'), functions('dead_code')])
      expect(listed).toEqual(product);
    expect(rows.hotspots!.filter((row) => row.product && row.path !== 'src/lib.rs')).toHaveLength(
      product.length,
    );
    expect(rows.duplicates![0]).toMatchObject({ product: product.length > 1 });
    return product;
  }

  expect(
    await push({
      'src/lib.rs':
        '#[cfg(all(unix, test))]\nmod fakes;\nmod real;\n#[cfg(test)]\n#[path = "real.rs"]\nmod again;',
      'src/fakes.rs': `mod clock;\n${moduleWith('fake')}`,
      'src/fakes/clock.rs': moduleWith('clock'),
      'src/real.rs': moduleWith('real'),
    }),
  ).toEqual(['real']);
  expect(await push({ 'src/fakes/clock.rs': moduleWith('timer') })).toEqual(['real']);
  expect(await push({ 'src/lib.rs': 'mod fakes;\nmod real;' })).toEqual(['fake', 'real', 'timer']);
  expect(await push({ 'src/fakes.rs': `#[cfg(test)] mod clock;\n${moduleWith('fake')}` })).toEqual([
    'fake',
    'real',
  ]);
  expect(await push({ 'src/lib.rs': '#[cfg(test)] mod all { #[path = "../real.rs"] mod real; }' })).toEqual([
    'fake',
  ]);
  expect(await push({ 'src/lib.rs': null })).toEqual(['fake', 'real']);
});
