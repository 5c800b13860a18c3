import {
  type Dialect,
  FIELDS,
  type Syntax,
  bodyOf,
  fileOf,
  importsOf,
  inWords,
  usesLargest,
} from '../code-model.ts';

const syntax: Syntax = {
  indent: '    ',
  semicolon: ';',
  close: ['}'],
  and: '&&',
  otherwise: '} else {',
  field: (name) => `event.${name}`,
  when: (condition) => `if ${condition} {`,
  eachSample: 'for &sample in &event.samples {',
  largest: (field) => `largest::<${{ sizes: 'u32', ports: 'u16' }[field] ?? 'i64'}>(&event.${field}) as i64`,
  call: (_module, { name }) => name,
};

const EVENT = fileOf(
  '#[derive(Debug, Default, Clone)]',
  'pub struct Event {',
  FIELDS.map((field) => `    pub ${field}: i64,`),
  `    pub samples: Vec<i64>,
    pub sizes: Vec<u32>,
    pub ports: Vec<u16>,
}

pub fn largest<T: PartialOrd + Copy + Default>(values: &[T]) -> T {
    best_by(values, |value, best| value > best).unwrap_or_default()
}

fn best_by<T: Copy>(values: &[T], beats: impl Fn(T, T) -> bool) -> Option<T> {
    let mut best = *values.first()?;
    for &value in values {
        if beats(value, best) {
            best = value;
        }
    }
    Some(best)
}`,
);

export function rust(project: string, requires: Record<string, string>): Dialect {
  const declare = (names: string[]): string =>
    fileOf([...new Set(names)].sort().map((name) => `pub mod ${name};`));
  return {
    pathOf: ({ area, stem }) => `src/${area}/${stem}.rs`,
    testPathOf: ({ topic }) => `tests/${topic}.rs`,
    module: (module) =>
      fileOf(
        `//! Rules for the ${inWords(module.topic)}.\n`,
        `use crate::event::${usesLargest(module) ? '{largest, Event}' : 'Event'};`,
        importsOf(module).flatMap(([{ area, stem }, names]) =>
          names.map((name) => `use crate::${area}::${stem}::${name};`),
        ),
        ...module.routines.map((routine) => [
          `\n${routine.isPublic ? 'pub ' : ''}fn ${routine.name}(event: &Event, limit: i64) -> i64 {`,
          '    let mut total = 0;',
          ...bodyOf(routine, syntax),
          '    total.min(limit)\n}',
        ]),
      ),
    tests: ({ area, stem, routines: [first], tests }) =>
      fileOf(
        `use ${project}::event::Event;`,
        `use ${project}::${area}::${stem}::${first?.name};`,
        tests.map(
          (limit) =>
            `\n#[test]\nfn stays_within_${limit}() {\n    assert!(${first?.name}(&Event::default(), ${limit}) <= ${limit});\n}`,
        ),
      ),
    manifest: (minor) => ({
      'Cargo.toml': fileOf(
        `[package]\nname = "${project}"\nversion = "0.${minor}.0"\nedition = "2021"\n\n[dependencies]`,
        Object.entries(requires).map(([name, range]) => `${name} = "${range}"`),
      ),
    }),
    frame: (modules) => ({
      'src/event.rs': EVENT,
      'src/lib.rs': declare(['event', ...modules.map(({ area }) => area)]),
      ...Object.fromEntries(
        Array.from(
          Map.groupBy(modules, ({ area }) => area),
          ([area, inArea]) => [`src/${area}/mod.rs`, declare(inArea.map(({ stem }) => stem))],
        ),
      ),
    }),
  };
}
