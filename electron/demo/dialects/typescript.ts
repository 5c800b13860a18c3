import {
  type Dialect,
  FIELDS,
  LIST_FIELDS,
  type Module,
  type Syntax,
  bodyOf,
  camelCase,
  fileOf,
  importsOf,
  inWords,
  usesLargest,
} from '../code-model.ts';

const syntax: Syntax = {
  indent: '  ',
  semicolon: ';',
  close: ['}'],
  and: '&&',
  otherwise: '} else {',
  field: (name) => `event.${name}`,
  when: (condition) => `if (${condition}) {`,
  eachSample: 'for (const sample of event.samples) {',
  largest: (field) => `largest(event.${field})`,
  call: (_module, { name }) => camelCase(name),
};

const EVENT = fileOf(
  'export class Event {',
  FIELDS.map((field) => `  ${field} = 0;`),
  LIST_FIELDS.map((field) => `  ${field}: number[] = [];`),
  '}\n\nexport function largest(values: number[]): number {\n  return Math.max(0, ...values);\n}',
);

const nameOf = ({ area, stem }: Module): string => `${area}/${stem.replaceAll('_', '-')}`;

export function typescript(project: string, requires: Record<string, string>): Dialect {
  return {
    pathOf: (module) => `src/${nameOf(module)}.ts`,
    testPathOf: ({ topic }) => `test/${topic.replaceAll('_', '-')}.test.ts`,
    module: (module) =>
      fileOf(
        `// Rules for the ${inWords(module.topic)}.\n`,
        `import { type Event${usesLargest(module) ? ', largest' : ''} } from '../event';`,
        importsOf(module).map(
          ([other, names]) => `import { ${names.map(camelCase).join(', ')} } from '../${nameOf(other)}';`,
        ),
        ...module.routines.map((routine) => [
          `\n${routine.isPublic ? 'export ' : ''}function ${camelCase(routine.name)}(event: Event, limit: number): number {`,
          '  let total = 0;',
          ...bodyOf(routine, syntax),
          '  return Math.min(total, limit);\n}',
        ]),
      ),
    tests(module) {
      const name = camelCase(module.routines[0]?.name ?? '');
      return fileOf(
        "import { expect, test } from 'vitest';\nimport { Event } from '../src/event';",
        `import { ${name} } from '../src/${nameOf(module)}';`,
        module.tests.map(
          (limit) =>
            `\ntest('stays within ${limit}', () => {\n  expect(${name}(new Event(), ${limit})).toBeLessThanOrEqual(${limit});\n});`,
        ),
      );
    },
    manifest: (minor) => ({
      'package.json': fileOf(
        JSON.stringify({ name: project, version: `0.${minor}.0`, dependencies: requires }, null, 2),
      ),
    }),
    frame: () => ({ 'src/event.ts': EVENT }),
  };
}
