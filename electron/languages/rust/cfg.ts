const TEST_FUNCTION = /^(\w+::)*(\w*test|bench|test_case|quickcheck)\b/;

/** Whether an attribute, written without spaces, keeps its item out of every build but that of the tests. */
export function isTestAttribute(attribute: string): boolean {
  if (!attribute.startsWith('cfg(')) return TEST_FUNCTION.test(attribute);
  if (!attribute.includes('test')) return false;
  /** The lists that are open, each with whether its conditions so far need a test build. */
  const open: { operator: string; needTest: boolean[] }[] = [];
  let needsTest = false;
  for (const [token, word = '', bracket] of attribute.matchAll(/(\w+)(?:(\()|="[^"]*")?|\)/g)) {
    if (bracket) {
      open.push({ operator: word, needTest: [] });
      continue;
    }
    const list = token === ')' ? open.pop() : undefined;
    if (!list) needsTest = token === 'test' || token === 'doctest';
    else if (list.operator === 'any') needsTest = list.needTest.length > 0 && list.needTest.every(Boolean);
    else needsTest = list.operator !== 'not' && list.needTest.some(Boolean);
    open.at(-1)?.needTest.push(needsTest);
  }
  return needsTest;
}
