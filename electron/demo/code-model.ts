// A made-up program, in no language. Every routine reduces one event to a number.

export type Step =
  | { kind: 'guard' | 'scale' | 'clamp' | 'scan'; field: string; bound: number }
  | { kind: 'branch'; field: string; other: string; bound: number }
  | { kind: 'largest'; field: string }
  | { kind: 'call'; module: Module; routine: Routine };

export interface Routine {
  /** In snake case. */
  name: string;
  isPublic: boolean;
  steps: Step[];
}

export interface Module {
  /** Its folder, or its package. */
  area: string;
  /** Its file's name, in snake case. */
  stem: string;
  topic: string;
  routines: Routine[];
  /** Each is a test of its first routine, by the limit passed. */
  tests: number[];
}

export const FIELDS = ['attempts', 'priority', 'weight', 'age', 'depth', 'backlog', 'latency', 'quota'];
/** Each holds numbers of another type, which gives the generic `largest` several instantiations. */
export const LIST_FIELDS = ['samples', 'sizes', 'ports'];

/** Text by path. */
export type SourceFiles = Record<string, string>;

/** How one language spells the model. */
export interface Dialect {
  pathOf(module: Module): string;
  testPathOf(module: Module): string;
  module(module: Module): string;
  tests(module: Module): string;
  /** The manifest, which names release `minor` of the project. */
  manifest(minor: number): SourceFiles;
  /** What every module builds on, and the files that list the modules. */
  frame(modules: readonly Module[]): SourceFiles;
}

/** The routines that a module calls in others, by module. */
export function importsOf(module: Module): [Module, string[]][] {
  const calls = module.routines.flatMap(({ steps }) => steps.filter((step) => step.kind === 'call'));
  const byModule = Map.groupBy(calls, (call) => call.module);
  byModule.delete(module);
  return Array.from(byModule, ([other, made]) => [
    other,
    [...new Set(made.map(({ routine }) => routine.name))],
  ]);
}

export function usesLargest(module: Module): boolean {
  return module.routines.some(({ steps }) => steps.some(({ kind }) => kind === 'largest'));
}

export const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_, first: string) => first.toUpperCase());
export const pascalCase = (name: string): string => camelCase(`_${name}`);
export const inWords = (name: string): string => name.replaceAll('_', ' ');

/** A file of these lines; `false` stands for one that is left out. */
export function fileOf(...lines: (string | false | string[])[]): string {
  const kept = lines.flat().filter((line) => line !== false);
  return `${kept.join('\n').trimEnd()}\n`;
}

/** The few forms that a routine's body needs. */
export interface Syntax {
  indent: string;
  /** What ends a statement, and what closes a block. */
  semicolon: string;
  close: string[];
  and: string;
  otherwise: string;
  field(name: string): string;
  when(condition: string): string;
  eachSample: string;
  largest(field: string): string;
  call(module: Module, routine: Routine): string;
}

export function bodyOf({ steps }: Routine, syntax: Syntax): string[] {
  const { indent, semicolon, close, field, when } = syntax;
  const inside = (lines: string[]): string[] => lines.map((line) => indent + line);
  const only = (condition: string, statement: string): string[] => [
    when(condition),
    indent + statement + semicolon,
    ...close,
  ];

  function linesOf(step: Step): string[] {
    switch (step.kind) {
      case 'guard':
        return only(`${field(step.field)} > ${step.bound}`, 'return limit');
      case 'clamp':
        return only(`total > limit * ${step.bound}`, `total -= ${field(step.field)}`);
      case 'scale':
        return [`total += ${field(step.field)} * ${step.bound}${semicolon}`];
      case 'scan':
        return [
          syntax.eachSample,
          ...inside(only(`sample > ${field(step.field)} + ${step.bound}`, 'total += sample')),
          ...close,
        ];
      case 'branch':
        return [
          when(`${field(step.field)} < ${step.bound} ${syntax.and} ${field(step.other)} > limit`),
          `${indent}total += ${field(step.other)} - limit${semicolon}`,
          syntax.otherwise,
          `${indent}total -= ${field(step.field)}${semicolon}`,
          ...close,
        ];
      case 'largest':
        return [`total += ${syntax.largest(step.field)}${semicolon}`];
      case 'call':
        return [`total += ${syntax.call(step.module, step.routine)}(event, limit)${semicolon}`];
    }
  }
  return inside(steps.flatMap(linesOf));
}
