import { App } from '../e2e/app.fixture.ts';
import { type Figure, limitFigure, median, percentile, showMs } from './figures.ts';
import type { Stage } from './stage.ts';

const PRESSES = 100;
const TARGET_MS = 100;

/** Runs in the page: from the click to the frame that shows a new job's id. Null if the press is refused. */
function pressInPage(lastId: number): Promise<{ ms: number; id: number } | null> {
  const button = [...document.querySelectorAll<HTMLElement>('header button')].find(({ innerText }) =>
    innerText.startsWith('Repopulate'),
  );
  return new Promise((resolve) => {
    const startedAt = performance.now();
    const look = (): void => {
      const text = document.querySelector('[role=status][aria-label=Repopulate]')?.textContent ?? '';
      const id = Number(/#(\d+) (accepted|done)/.exec(text)?.[1]);
      if (/refused/i.test(text)) resolve(null);
      else if (id > lastId) resolve({ ms: performance.now() - startedAt, id });
      else requestAnimationFrame(look);
    };
    button?.click();
    requestAnimationFrame(look);
  });
}

/** Only presses made while a member is being fetched or republished count, so it starts anew as often as needed. */
export async function measurePress(stage: Stage): Promise<Figure[]> {
  const answers: (number | null)[] = [];
  while (answers.length < PRESSES) {
    const app = await App.launch({
      workspaceFile: stage.workspaceFile,
      dataDir: await stage.newFolder(),
      userDataDir: await stage.newFolder(),
    });
    try {
      await app.page.getByText('of 13 lenses current').first().waitFor();
      const syncing = async (): Promise<boolean> =>
        (await app.request('ledger.get', {})).members.some(({ publishedHead }) => publishedHead === null);
      for (let lastId = 0; answers.length < PRESSES && (await syncing());) {
        const answer = await app.page.evaluate(pressInPage, lastId);
        answers.push(answer?.ms ?? null);
        lastId = answer?.id ?? lastId;
        await app.request('jera.cancel', { jobId: lastId }).catch(() => undefined); // It may have ended by itself.
      }
    } finally {
      await app.close();
    }
  }
  const times = answers.filter((ms) => ms !== null);
  const p99 = percentile(times, 0.99);
  return [
    limitFigure(
      'Repopulate during a cold sync, accepted',
      `${times.length} of ${PRESSES}`,
      'all',
      times.length === PRESSES,
    ),
    limitFigure(
      'from that press to its answer on screen, p99',
      `${showMs(p99)} (median ${showMs(median(times))})`,
      'under 100 ms',
      p99 < TARGET_MS,
    ),
  ];
}
