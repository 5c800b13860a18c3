import {
  type Dialect,
  FIELDS,
  type Module,
  type Routine,
  type Syntax,
  bodyOf,
  camelCase,
  fileOf,
  importsOf,
  inWords,
  pascalCase,
} from '../code-model.ts';

const nameOf = ({ name, isPublic }: Routine): string => (isPublic ? pascalCase(name) : camelCase(name));

const syntaxIn = ({ area }: Module): Syntax => ({
  indent: '\t',
  semicolon: '',
  close: ['}'],
  and: '&&',
  otherwise: '} else {',
  field: (name) => `event.${pascalCase(name)}`,
  when: (condition) => `if ${condition} {`,
  eachSample: 'for _, sample := range event.Samples {',
  largest: (field) =>
    `int(model.Largest[${{ sizes: 'uint32', ports: 'uint16' }[field] ?? 'int'}](event.${pascalCase(field)}))`,
  call: (module, routine) => `${module.area === area ? '' : `${module.area}.`}${nameOf(routine)}`,
});

const EVENT = fileOf(
  'package model\n\nimport "cmp"\n\ntype Event struct {',
  FIELDS.map((field) => `\t${pascalCase(field).padEnd(8)} int`),
  `	Samples  []int
	Sizes    []uint32
	Ports    []uint16
}

func Largest[T cmp.Ordered](values []T) (best T) {
	for _, value := range values {
		best = max(best, value)
	}
	return best
}`,
);

export function go(project: string, requires: Record<string, string>): Dialect {
  const root = `example.org/${project}`;
  return {
    pathOf: ({ area, stem }) => `internal/${area}/${stem}.go`,
    testPathOf: ({ area, topic }) => `internal/${area}/${topic}_test.go`,
    module(module) {
      const packages = new Set(['model', ...importsOf(module).map(([{ area }]) => area)]);
      packages.delete(module.area);
      return fileOf(
        `// Rules for the ${inWords(module.topic)}.\n\npackage ${module.area}\n\nimport (`,
        [...packages].sort().map((name) => `\t"${root}/internal/${name}"`),
        ')',
        ...module.routines.map((routine) => [
          `\nfunc ${nameOf(routine)}(event model.Event, limit int) int {`,
          '\ttotal := 0',
          ...bodyOf(routine, syntaxIn(module)),
          '\treturn min(total, limit)\n}',
        ]),
      );
    },
    tests({ area, routines: [first], tests }) {
      const name = pascalCase(first?.name ?? '');
      return fileOf(
        `package ${area}\n\nimport (\n\t"testing"\n\n\t"${root}/internal/model"\n)`,
        tests.map(
          (limit) =>
            `\nfunc Test${name}Within${limit}(t *testing.T) {\n\tif ${name}(model.Event{}, ${limit}) > ${limit} {\n\t\tt.Fatal("over ${limit}")\n\t}\n}`,
        ),
      );
    },
    manifest: (minor) => ({
      'go.mod': fileOf(
        `module ${root}\n\ngo 1.22\n\nrequire (`,
        Object.entries(requires).map(([name, version]) => `\t${name} ${version}`),
        ')',
      ),
      VERSION: fileOf(`0.${minor}.0`),
    }),
    frame: () => ({ 'internal/model/event.go': EVENT }),
  };
}
