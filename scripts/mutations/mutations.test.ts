import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MUTATIONS } from './mutations.ts';

const read = (file: string) => readFileSync(join(import.meta.dirname, '../..', file), 'utf8');

test.each(MUTATIONS)(
  'the mutation of "$rule" still finds its code and its test',
  ({ file, find, tests, test = 'test' }) => {
    expect(read(file).split(find).length - 1, find).toBe(1);
    expect(read(tests).includes(test), test).toBe(true);
  },
);
