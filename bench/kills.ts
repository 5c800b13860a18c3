import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { controlFile } from '../electron/control/control.ts';
import { digest } from '../electron/facts/digest.ts';
import { runGit } from '../electron/git/run-git.ts';
import { FOLDS } from '../electron/lenses/folds.ts';
import { readDerivedRows } from '../electron/warehouse/derived-rows.ts';
import { warehouseFile } from '../electron/warehouse/warehouse.ts';
import { seededRandom } from '../shared/seeded-random.ts';
import { type Figure, limitFigure, repeat } from './figures.ts';
import { type Folders, startVerb, sync } from './programs.ts';
import type { Stage } from './stage.ts';

/** For each phase, the kinds of job that show it has begun, and about how long it lasts. */
const PHASES = {
  migration: { kinds: [], lastsMs: 15 },
  fetch: { kinds: ['workspace_fetch'], lastsMs: 40 },
  republish: { kinds: ['workspace_republish'], lastsMs: 500 },
  fold: { kinds: ['feed', 'lens'], lastsMs: 200 },
  repopulate: { kinds: ['repopulate'], lastsMs: 200 },
};
type Phase = keyof typeof PHASES;
const STATES = 3;

function read<T>(file: string, use: (db: Sqlite.Database) => T): T {
  const db = new Sqlite(file, { readonly: true });
  try {
    return use(db);
  } finally {
    db.close();
  }
}

function isIn(phase: Phase, dataDir: string): boolean {
  const select = 'SELECT 1 FROM jobs WHERE status = ? AND kind IN (SELECT value FROM json_each(?))';
  return read(
    controlFile(dataDir),
    (db) => db.prepare(select).get('running', JSON.stringify(PHASES[phase].kinds)) !== undefined,
  );
}

function rowsOf({ members }: Stage, dataDir: string): string {
  return read(warehouseFile(dataDir), (db) =>
    digest(JSON.stringify(members.map(({ name }) => FOLDS.map((fold) => readDerivedRows(db, fold, name))))),
  );
}

/** False if the work ended before the kill could land in it. */
async function killDuring(
  phase: Phase,
  folders: Folders,
  random: (below: number) => number,
): Promise<boolean> {
  const { dataDir } = folders;
  if (phase === 'migration') await rm(dataDir, { recursive: true });
  const created = random(2) === 0 ? controlFile(dataDir) : warehouseFile(dataDir);
  const { child, ended } = startVerb(folders, phase === 'repopulate' ? 'repopulate' : 'sync');
  while (child.exitCode === null && !(phase === 'migration' ? existsSync(created) : isIn(phase, dataDir)))
    await sleep(2);
  await sleep(random(PHASES[phase].lastsMs));
  child.kill('SIGKILL');
  const { status } = await ended;
  return status === null && (phase === 'migration' || isIn(phase, dataDir));
}

/** SIGKILL at seeded points. After each, both files must be whole, and a sync must give a clean build's rows. */
export async function measureKills(stage: Stage, kills: number, seed: number): Promise<Figure[]> {
  const random = seededRandom(seed);
  const { workspaceFile, members } = stage;
  // The members move between a few states, forwards and back, and each state is built cleanly once.
  const states = await repeat(STATES, async () => {
    await Promise.all(members.map((member) => member.push()));
    const dataDir = await stage.newFolder();
    await sync({ workspaceFile, dataDir });
    const heads = await Promise.all(
      members.map(async ({ dir }) => ({
        dir,
        head: String(await runGit(dir, ['rev-parse', 'HEAD'])).trim(),
      })),
    );
    return { heads, rows: rowsOf(stage, dataDir) };
  });

  const folders = { workspaceFile, dataDir: await stage.newFolder() };
  await sync(folders);
  const phases = Object.keys(PHASES) as Phase[];
  let [landed, late, state] = [0, 0, STATES - 1];
  while (landed < kills) {
    const phase = phases[landed % phases.length] ?? 'fold';
    state = (state + 1 + random(STATES - 1)) % STATES;
    for (const { dir, head } of states[state]?.heads ?? []) await runGit(dir, ['update-ref', 'HEAD', head]);
    const countJobs = (): unknown =>
      read(controlFile(folders.dataDir), (db) => db.prepare('SELECT count(*) FROM jobs').pluck().get());
    const jobsBefore = phase === 'migration' ? 0 : Number(countJobs());
    if (await killDuring(phase, folders, random)) landed += 1;
    else late += 1;

    await sync(folders);
    const damaged = [controlFile, warehouseFile]
      .map((file) => file(folders.dataDir))
      .find(
        (file) =>
          existsSync(`${file}.damaged`) ||
          read(file, (db) => db.pragma('integrity_check', { simple: true })) !== 'ok',
      );
    if (damaged !== undefined) throw new Error(`Kill ${landed}, during ${phase}, damaged ${damaged}.`);
    if (Number(countJobs()) <= jobsBefore) throw new Error(`Kill ${landed}, during ${phase}, lost job rows.`);
    if (rowsOf(stage, folders.dataDir) !== states[state]?.rows)
      throw new Error(`After kill ${landed}, during ${phase}, the rows are not a clean build's.`);
  }
  return [
    limitFigure(
      `SIGKILLs survived, evenly in ${phases.join(', ')}`,
      `${landed}, and ${late} that came late`,
      'all',
      true,
    ),
  ];
}
