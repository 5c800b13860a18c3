export interface Example {
  values: readonly number[];
  isPositive: boolean;
}

const ROUNDS = 10;
/** Keeps the weights finite when the examples can be told apart perfectly. */
const RIDGE = 1e-4;

/** The chance that a positive example scores above a negative one; a tie counts half. NaN without both kinds. */
export function auc(scored: readonly { score: number; isPositive: boolean }[]): number {
  let [wins, positives, negatives] = [0, 0, 0];
  for (const [, tied] of [...Map.groupBy(scored, ({ score }) => score)].sort(([a], [b]) => a - b)) {
    const here = tied.filter(({ isPositive }) => isPositive).length;
    wins += here * (negatives + (tied.length - here) / 2);
    positives += here;
    negatives += tied.length - here;
  }
  return wins / (positives * negatives);
}

/** Gauss-Jordan on rows that end in their right-hand side. The matrix is positive definite, so it needs no pivoting. */
function solve(rows: number[][]): number[] {
  rows.forEach((pivot, column) => {
    for (const row of rows) {
      const factor = row === pivot ? 0 : (row[column] as number) / (pivot[column] as number);
      pivot.forEach((value, at) => (row[at] = (row[at] as number) - factor * value));
    }
  });
  return rows.map((row, column) => (row.at(-1) as number) / (row[column] as number));
}

/** Logistic regression by Newton's method, with every group weighing the same. The intercept comes first. */
export function fitLogistic(groups: readonly (readonly Example[])[]): number[] {
  const size = (groups[0]?.[0]?.values.length ?? 0) + 1;
  let weights = new Array<number>(size).fill(0);
  for (let round = 0; round < ROUNDS; round++) {
    const system = weights.map((weight, i) => [
      ...weights.map((_, j) => (i === j ? RIDGE : 0)),
      -RIDGE * weight,
    ]);
    for (const group of groups) {
      for (const { values, isPositive } of group) {
        const x = [1, ...values];
        const chance =
          1 / (1 + Math.exp(-x.reduce((sum, value, i) => sum + value * (weights[i] as number), 0)));
        const terms = [...x.map((value) => value * chance * (1 - chance)), Number(isPositive) - chance];
        system.forEach((row, i) => {
          const share = (x[i] as number) / group.length;
          for (let j = 0; j <= size; j++) row[j] = (row[j] as number) + share * (terms[j] as number);
        });
      }
    }
    const step = solve(system);
    weights = weights.map((weight, i) => weight + (step[i] as number));
  }
  return weights;
}
