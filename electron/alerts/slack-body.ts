import { hostname } from 'node:os';
import { isOnFindings } from '../../shared/contract/alerts.ts';
import { formatDuration } from '../../shared/time.ts';
import { clip, digestOf, headlineOf, type Message } from './message.ts';

const HEADER_LIMIT = 150;
const SECTION_LIMIT = 3000;

// A burst names each of its alerts, and explains the first few. That stays far below Slack's 50 blocks.
export const MOST_SLACK_MESSAGES = 100;
const EXPLAINED = 4;
const EXPLANATION_LIMIT = 300;
const LINES_A_SECTION = 25;
const LINE_LIMIT = SECTION_LIMIT / LINES_A_SECTION - 1;

/** Escaped, so that `<!channel>` in a git error calls nobody, and cut between entities. */
function forSlack(text: string, limit: number): string {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return clip(escaped, limit).replace(/&[a-z]*…$/, '…');
}

function paragraphsOf({ event, at, alert }: Message): string[] {
  return event === 'alert.resolved'
    ? [`It lasted ${formatDuration(Date.parse(at) - Date.parse(alert.since))}.`]
    : [isOnFindings(alert) ? alert.why : `Why: ${alert.why}`, `What to do: ${alert.remedy}`];
}

/** `sections` are escaped already. */
function bodyOf(headline: string, fallback: string, sections: string[], context: string): object {
  const plain = (text: string): object => ({ type: 'plain_text', text, emoji: false });
  return {
    text: forSlack(fallback, SECTION_LIMIT),
    mrkdwn: false,
    blocks: [
      { type: 'header', text: plain(forSlack(headline, HEADER_LIMIT)) },
      ...sections.map((section) => ({ type: 'section', text: plain(section) })),
      { type: 'context', elements: [plain(forSlack(context, SECTION_LIMIT))] },
    ],
  };
}

/** One Slack message, for one alert or for a burst. */
export function slackBody(messages: [Message, ...Message[]]): object {
  const [first] = messages;
  const { alert, workspace } = first;
  const where = `${workspace} on ${hostname()}`;
  if (messages.length === 1) {
    return bodyOf(
      headlineOf(first),
      `${headlineOf(first)} (${workspace})`,
      paragraphsOf(first).map((paragraph) => forSlack(paragraph, SECTION_LIMIT)),
      `${where} · alert #${alert.id} · ${alert.severity} · since ${alert.since}`,
    );
  }
  const { title, ordered } = digestOf(messages);
  const lineOf = (message: Message): string =>
    forSlack(`#${message.alert.id} ${headlineOf(message)}`, LINE_LIMIT);
  const sections = ordered
    .slice(0, EXPLAINED)
    .map((message) =>
      [lineOf(message), ...paragraphsOf(message).map((text) => forSlack(text, EXPLANATION_LIMIT))].join('\n'),
    );
  for (let start = EXPLAINED; start < ordered.length; start += LINES_A_SECTION)
    sections.push(
      ordered
        .slice(start, start + LINES_A_SECTION)
        .map(lineOf)
        .join('\n'),
    );
  return bodyOf(title, title, sections, `${where} · For each one's cause, run: nornir-console alerts`);
}
