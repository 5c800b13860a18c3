/** Our own words: the forms that each takes in a sentence, and what it means to someone who knows only git. */
export const GLOSSARY = {
  Member: { forms: 'members?', means: 'A git repository that this console mirrors and analyses.' },
  Lens: {
    forms: 'lens(?:es)?',
    means: 'One analysis of a repository, such as its hotspots or its dead code.',
  },
  Feed: {
    forms: 'feeds?',
    means: 'A table that several analyses read, such as the call graph. It is computed before them.',
  },
  Cell: {
    forms: 'cells?',
    means: 'One feed or lens of one repository. It is current if it includes the last push that was seen.',
  },
  Republish: {
    forms: 'republish(?:e[sd]|ing)?',
    means: "To read a repository's new commits and files into the database. It comes after a fetch.",
  },
  Fold: {
    forms: 'fold(?:s|ed|ing)?',
    means:
      'To compute one feed or lens of one repository from the database. It is the last step after a push.',
  },
  Chain: {
    forms: 'chain',
    means: 'The work that follows a push: first the feeds are computed, then the lenses.',
  },
  Jera: { forms: 'Jera', means: 'The job queue. Its one worker computes feeds and lenses, one at a time.' },
  Repopulate: {
    forms: 'Repopulate',
    means:
      'To compute every feed and lens again from scratch. Nothing is fetched, and the old rows stay readable until then.',
  },
  Generation: {
    forms: 'generation',
    means: 'A hash of all that a feed or lens is computed from. Rows of another generation are stale.',
  },
  Yield: {
    forms: 'yield(?:s|ing)',
    means: 'The worker waits while new commits are read in, to leave them the machine.',
  },
  Hold: {
    forms: 'holds',
    means: 'The worker is stopped: by a pause, or by a command that runs under nornir-console exclusive.',
  },
  'Defer budget': {
    forms: 'defer budget',
    means:
      'How long the worker may wait while new commits are read in (max_defer). Once that is spent, it goes on anyway.',
  },
  'Re-arm': {
    forms: 're-arms?',
    means: 'A job was asked for again while it ran, so it runs once more afterwards.',
  },
};
export type Word = keyof typeof GLOSSARY;

const WORDS = Object.keys(GLOSSARY) as Word[];
// A group for each word. In a name such as `feed-api` or `src/cell`, it is none of ours.
const ANY_WORD = new RegExp(
  `(?<![\\w./-])(?:${WORDS.map((word) => `(${GLOSSARY[word].forms})`).join('|')})(?![\\w/-])`,
  'gi',
);

/** The text in pieces, with the first mention of each word as a piece of its own. */
export function splitAtWords(text: string): { text: string; word?: Word }[] {
  const pieces: ReturnType<typeof splitAtWords> = [];
  let from = 0;
  for (const match of text.matchAll(ANY_WORD)) {
    const word = WORDS.find((_, at) => match[at + 1] !== undefined);
    if (pieces.some((piece) => piece.word === word)) continue;
    pieces.push({ text: text.slice(from, match.index) }, { text: match[0], word });
    from = match.index + match[0].length;
  }
  return [...pieces, { text: text.slice(from) }].filter((piece) => piece.text !== '');
}

export function wordsIn(text: string): Word[] {
  return splitAtWords(text).flatMap(({ word }) => word ?? []);
}
