/**
 * Keeps each answer for as long as its argument lives. A file's facts stay the same object while they hold, so what is
 * worked out from them is worked out again only for the files that a push changed.
 */
export function memoize<Argument extends object, Answer>(
  answer: (argument: Argument) => Answer,
): (argument: Argument) => Answer {
  const answers = new WeakMap<Argument, Answer>();
  return (argument) => {
    if (!answers.has(argument)) answers.set(argument, answer(argument));
    return answers.get(argument) as Answer;
  };
}

/** A `Map` or a `WeakMap`. */
interface Answers<Key, Answer> {
  has(key: Key): boolean;
  get(key: Key): Answer | undefined;
  set(key: Key, answer: Answer): unknown;
}

/** The answer that is kept under this key, which is worked out if there is none yet. */
export function remembered<Key, Answer>(
  answers: Answers<Key, Answer>,
  key: Key,
  answer: () => Answer,
): Answer {
  if (!answers.has(key)) answers.set(key, answer());
  return answers.get(key) as Answer;
}
