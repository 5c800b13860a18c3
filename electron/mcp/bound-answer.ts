/** Of an answer's JSON: about 10,000 tokens. */
export const MAX_ANSWER_LENGTH = 40_000;
const MAX_TEXT_LENGTH = 1000;

function cut(value: unknown, maxItems: number): unknown {
  if (typeof value === 'string')
    return value.length > MAX_TEXT_LENGTH ? `${value.slice(0, MAX_TEXT_LENGTH).toWellFormed()}…` : value;
  if (Array.isArray(value)) return value.slice(0, maxItems).map((item) => cut(item, maxItems));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, cut(inner, maxItems)]));
}

/** Shortens long texts, and then the longest lists from their ends, until the answer fits. */
export function boundAnswer(answer: object): Record<string, unknown> {
  const whole = JSON.stringify(answer);
  for (let maxItems = 1000; ; maxItems = Math.floor(maxItems * 0.75)) {
    const kept = cut(answer, maxItems) as object;
    const text = JSON.stringify(kept);
    if (text.length <= MAX_ANSWER_LENGTH || maxItems === 0) return { ...kept, truncated: text !== whole };
  }
}
