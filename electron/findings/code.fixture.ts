// Source text for tests of findings. No two seeds give functions that count as copies of each other.

/** A TypeScript function with this cyclomatic complexity. */
export function branchy(name: string, ccn: number, exported = true): string {
  const branches = Array.from(
    { length: ccn - 1 },
    (_, at) => `  if (${name}Input > ${at}) total += ${at * 7 + 1};\n`,
  );
  return `${exported ? 'export ' : ''}function ${name}(${name}Input: number): number {\n  let total = 0;\n${branches.join('')}  return total;\n}\n`;
}

/** So much source that a check hands the file after it to its second thread. */
export const BULK = '// Nothing but a comment.\n'.repeat(12_000);

/** A function of complexity 1, long enough for a copy of its body to be a finding. */
export function straight(name: string, seed: string): string {
  const steps = Array.from({ length: 12 }, (_, at) => `  sum = sum * ${at + 2} + ${seed}.length - ${at};\n`);
  return `export function ${name}(${seed}: string): number {\n  let sum = 0;\n${steps.join('')}  return sum;\n}\n`;
}

export function testsOf(name: string, from: string, count: number): string {
  const cases = Array.from(
    { length: count },
    (_, at) => `test('${name} ${at}', () => {\n  expect(${name}(${at})).toBe(${at * at});\n});\n`,
  );
  return `import { ${name} } from '${from}';\n${cases.join('')}`;
}

export function packageJson(dependencies: Record<string, string>, more: object = {}): string {
  return `${JSON.stringify({ ...more, dependencies }, null, 2)}\n`;
}

/** The same tokens, on other lines. */
export function reformat(source: string): string {
  return `// A heading.\n\n${source.replaceAll(') total', ')\n    total').replaceAll(' + ', ' +\n    ')}`;
}
