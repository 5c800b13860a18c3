import { z } from 'zod';
import type { Format } from '../base/manifest-format.ts';
import { TOML_SYNTAX } from '../base/manifest-syntax.ts';
import { constraintTable, fromConstraints } from './constraints.ts';

const manifest = z.object({ packages: constraintTable, 'dev-packages': constraintTable });
const SCOPES = [
  ['packages', 'runtime'],
  ['dev-packages', 'dev'],
] as const;

export const pipfile: Format = {
  ecosystem: 'python',
  fileName: /\/Pipfile$/,
  ...TOML_SYNTAX,
  read(document, path, neighbours) {
    const own = manifest.parse(document);
    return SCOPES.flatMap(([key, scope]) =>
      fromConstraints(own[key], scope, (name) => neighbours.lineOf(path, [key, name])),
    );
  },
};
