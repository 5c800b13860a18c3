import { parseTime } from '../../shared/parse-time.ts';
import { toIso } from '../../shared/time.ts';
import { engineNow } from '../store/index.ts';
import { formatTime } from '../ui/index.ts';

/** Throws with a sentence if the text names no time to come. */
export function futureTime(text: string): string {
  return toIso(parseTime(text, engineNow(), 'future'));
}

/** The time that a text names, or how to write one. */
export function hintFor(text: string, examples = 'Such as 2h, 07:00 or tomorrow 09:00.'): string {
  try {
    return `That is ${formatTime(futureTime(text))}.`;
  } catch {
    return examples;
  }
}
