import {
  type Dialect,
  FIELDS,
  LIST_FIELDS,
  type Routine,
  type Syntax,
  bodyOf,
  fileOf,
  importsOf,
  inWords,
  usesLargest,
} from '../code-model.ts';

const nameOf = ({ name, isPublic }: Routine): string => (isPublic ? name : `_${name}`);

const syntax: Syntax = {
  indent: '    ',
  semicolon: '',
  close: [],
  and: 'and',
  otherwise: 'else:',
  field: (name) => `event.${name}`,
  when: (condition) => `if ${condition}:`,
  eachSample: 'for sample in event.samples:',
  largest: (field) => `largest(event.${field})`,
  call: (_module, routine) => nameOf(routine),
};

const EVENT = fileOf(
  'from dataclasses import dataclass\n\n\n@dataclass\nclass Event:',
  FIELDS.map((field) => `    ${field}: int = 0`),
  LIST_FIELDS.map((field) => `    ${field}: tuple[int, ...] = ()`),
  '\n\ndef largest(values):\n    return max(values, default=0)',
);

export function python(project: string, requires: Record<string, string>): Dialect {
  return {
    pathOf: ({ area, stem }) => `${project}/${area}/${stem}.py`,
    testPathOf: ({ topic }) => `tests/test_${topic}.py`,
    module: (module) =>
      fileOf(
        `"""Rules for the ${inWords(module.topic)}."""\n`,
        `from ${project}.event import Event${usesLargest(module) ? ', largest' : ''}`,
        importsOf(module).map(
          ([{ area, stem }, names]) => `from ${project}.${area}.${stem} import ${names.join(', ')}`,
        ),
        ...module.routines.map((routine) => [
          `\n\ndef ${nameOf(routine)}(event: Event, limit: int) -> int:`,
          '    total = 0',
          ...bodyOf(routine, syntax),
          '    return min(total, limit)',
        ]),
      ),
    tests: ({ area, stem, routines: [first], tests }) =>
      fileOf(
        `from ${project}.event import Event`,
        `from ${project}.${area}.${stem} import ${first?.name}`,
        tests.map(
          (limit) =>
            `\n\ndef test_stays_within_${limit}():\n    assert ${first?.name}(Event(), ${limit}) <= ${limit}`,
        ),
      ),
    manifest: (minor) => ({
      'pyproject.toml': fileOf(
        `[project]\nname = "${project}"\nversion = "0.${minor}.0"\ndependencies = [`,
        Object.entries(requires).map(([name, range]) => `    "${name}${range}",`),
        ']',
      ),
    }),
    frame: (modules) => ({
      [`${project}/__init__.py`]: fileOf(`"""The ${project} package."""`),
      [`${project}/event.py`]: EVENT,
      ...Object.fromEntries(
        modules.map(({ area }) => [`${project}/${area}/__init__.py`, fileOf(`"""The ${area} rules."""`)]),
      ),
    }),
  };
}
