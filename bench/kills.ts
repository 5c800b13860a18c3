import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { binariesFile } from '../electron/builds/binaries-db.ts';
import { controlFile } from '../electron/control/control.ts';
import { oldCliCommand } from '../electron/engine/old-release.fixture.ts';
import { digest } from '../electron/facts/digest.ts';
import { runGit } from '../electron/git/run-git.ts';
import { FOLDS } from '../electron/lenses/folds.ts';
import { readDerivedRows } from '../electron/warehouse/derived-rows.ts';
import { warehouseFile } from '../electron/warehouse/warehouse.ts';
import { seededRandom } from '../shared/seeded-random.ts';
import { count, read } from './databases.ts';
import { type Figure, limitFigure, repeat } from './figures.ts';
import { PHASES, type Phase, type Scene } from './kill-phases.ts';
import { type Folders, run, runVerb, startVerb, sync } from './programs.ts';
import { generate } from './scale.ts';
import { type Stage, stageWorkspace } from './stage.ts';

const STATES = 3;
const PUSHES_PER_STATE = 3;
/** A real library with its symbols, which every checkout has. */
const BINARY = join(import.meta.dirname, '../node_modules/better-sqlite3/prebuilds/linux-x64.node');
const CHANGES = [
  'SELECT repo, id, unreadable, counts, unread, totals FROM changes WHERE withdrawn IS NULL ORDER BY 1, 2',
  `SELECT f.* FROM change_findings f JOIN changes c ON (c.repo, c.id) = (f.repo, f.change)
   WHERE withdrawn IS NULL ORDER BY 1, 2, 3, 4`,
  'SELECT repo, id, finding FROM open_findings ORDER BY 1, 2',
];

/** Brings all up to date, and gives a digest of every feed's and lens's rows, the changes and the open findings. */
async function finish({ members }: Stage, folders: Folders): Promise<string> {
  await sync(folders);
  await runVerb(folders, 'changes');
  return read(warehouseFile(folders.dataDir), (db) =>
    digest(
      JSON.stringify([
        members.map(({ name }) => FOLDS.map((fold) => readDerivedRows(db, fold, name))),
        CHANGES.map((select) => db.prepare(select).all()),
      ]),
    ),
  );
}

/** How many job rows, snapshots and builds there are: what cannot be rebuilt. */
function countKept(dataDir: string): number[] {
  const rowsIn = (file: string, table: string): number =>
    existsSync(file) ? count(file, `SELECT count(*) FROM ${table}`) : 0;
  const control = controlFile(dataDir);
  return [rowsIn(control, 'jobs'), rowsIn(control, 'snapshots'), rowsIn(binariesFile(dataDir), 'builds')];
}

/** False if the work ended before the kill could land in it. */
async function kill(phase: Phase, folders: Folders, command: string[], afterMs: number): Promise<boolean> {
  const { child, ended } = startVerb(folders, ...command);
  while (child.exitCode === null && !phase.hasBegun(folders.dataDir)) await sleep(2);
  await sleep(afterMs);
  child.kill('SIGKILL');
  const { status } = await ended;
  return status === null && (phase.isUnfinished ?? phase.hasBegun)(folders.dataDir);
}

function findDamaged(dataDir: string): string | undefined {
  return [controlFile, warehouseFile, binariesFile]
    .map((file) => file(dataDir))
    .find(
      (file) =>
        existsSync(`${file}.damaged`) ||
        (existsSync(file) && read(file, (db) => db.pragma('integrity_check', { simple: true })) !== 'ok'),
    );
}

/** SIGKILL at seeded points, on generated members. After each, all files must be whole, and as a clean build's. */
export async function measureKills(outer: Stage, kills: number, seed: number): Promise<Figure[]> {
  const random = seededRandom(seed);
  const generated = await generate(await outer.newFolder(), { members: 3, commits: 100, files: 60 });
  const stage = await stageWorkspace(generated, await outer.newFolder());
  const { workspaceFile, members } = stage;

  const oldDataDir = await stage.newFolder();
  const [node, ...oldCli] = oldCliCommand();
  for (const verb of [['sync'], ['export', '--note', 'Before the upgrade']])
    await run(node, [...oldCli, ...verb, '--workspace', workspaceFile, '--data', oldDataDir]);
  // The whole past, so that it is the same in whichever state it was first listed.
  appendFileSync(workspaceFile, '\n[changes]\nfill_for = "36500d"\nkeep = "36500d"\n');

  // The members move between a few states, forwards and back, and each state is built cleanly once.
  const states = await repeat(STATES, async () => {
    const heads = await Promise.all(members.map((member) => repeat(PUSHES_PER_STATE, () => member.push())));
    return {
      heads: heads.map((pushed) => pushed.at(-1) as string),
      rows: await finish(stage, { workspaceFile, dataDir: await stage.newFolder() }),
    };
  });
  let [state, recordings] = [STATES - 1, 0];
  const moveTo = async (next: number): Promise<void> => {
    state = next;
    for (const [at, { dir }] of members.entries())
      await runGit(dir, ['update-ref', 'HEAD', states[state]?.heads[at] as string]);
  };
  const scene: Scene = {
    workspaceFile,
    dataDir: await stage.newFolder(),
    oldDataDir,
    async move(how) {
      if (how === 'anywhere') return moveTo((state + 1 + random(STATES - 1)) % STATES);
      if (state === STATES - 1) await moveTo(0).then(() => sync(scene));
      return moveTo(state + 1);
    },
    nextRecording: () => ['binary', 'add', members[0]?.name ?? '', BINARY, '--name', `build-${++recordings}`],
  };
  const { dataDir } = scene;
  const binaryRows = async (fileOrId: string): Promise<string> =>
    runVerb(scene, 'binary', 'show', fileOrId, '--by', 'symbol', '--json');
  const rightBinaryRows = await binaryRows(BINARY);

  let [landed, late] = [0, 0];
  while (landed < kills) {
    const phase = PHASES[landed % PHASES.length] as Phase;
    const command = await phase.prepare(scene);
    const [jobs = 0, ...others] = countKept(dataDir);
    // These two verbs add job rows, which must not be lost either.
    const leastKept = [jobs + Number(command[0] === 'sync' || command[0] === 'repopulate'), ...others];
    if (await kill(phase, scene, command, random(phase.lastsMs))) landed += 1;
    else late += 1;

    const fail = (what: string): never => {
      throw new Error(`After kill ${landed}, during ${phase.name}, ${what}.`);
    };
    if (command[0] === 'binary') {
      const { id } = JSON.parse(await runVerb(scene, ...command, '--json')) as { id: number };
      if ((await binaryRows(String(id))) !== rightBinaryRows) fail("the build's facts are not the file's");
    }
    if ((await finish(stage, scene)) !== states[state]?.rows) fail("the rows are not a clean build's");
    const damaged = findDamaged(dataDir);
    if (damaged !== undefined) fail(`${damaged} is damaged`);
    if (countKept(dataDir).some((rows, at) => rows < (leastKept[at] as number)))
      fail('a job row, a snapshot or a build is lost');
  }
  const measure = `SIGKILLs survived, evenly in ${PHASES.map(({ name }) => name).join(', ')}`;
  return [limitFigure(measure, `${landed}, and ${late} that came late`, 'all', true)];
}
