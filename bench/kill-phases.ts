import { cpSync, existsSync, rmSync } from 'node:fs';
import { controlFile } from '../electron/control/control.ts';
import { occupantFile } from '../electron/control/occupant.ts';
import { WAREHOUSE_MIGRATIONS, warehouseFile } from '../electron/warehouse/warehouse.ts';
import { count } from './databases.ts';
import { type Folders, runVerb } from './programs.ts';

export interface Scene extends Folders {
  /** A data folder that release 0.2 wrote. */
  oldDataDir: string;
  /** Moves every member to another of the states: any, or one whose commits follow those that are published. */
  move(how: 'anywhere' | 'forwards'): Promise<void>;
  /** The command that records a build under a new name. */
  nextRecording(): string[];
}

export interface Phase {
  name: string;
  /** About how long. */
  lastsMs: number;
  /** Gives the command to kill. */
  prepare(scene: Scene): Promise<string[]>;
  hasBegun(dataDir: string): boolean;
  /** Asked after the kill. By default, whether it still reads as begun. */
  isUnfinished?(dataDir: string): boolean;
}

function jobPhase(
  name: string,
  kinds: string,
  lastsMs: number,
  how: 'anywhere' | 'forwards',
  verb = 'sync',
): Phase {
  return {
    name,
    lastsMs,
    prepare: (scene) => scene.move(how).then(() => [verb]),
    hasBegun: (dataDir) =>
      count(
        controlFile(dataDir),
        `SELECT count(*) FROM jobs WHERE status = 'running' AND kind IN (${kinds})`,
      ) > 0,
  };
}

/** The engine takes its data folder just before it opens the databases. */
function isTaken(dataDir: string): boolean {
  return existsSync(occupantFile(dataDir));
}

function isOfOlderFormat(dataDir: string): boolean {
  const file = warehouseFile(dataDir);
  return !existsSync(file) || count(file, 'PRAGMA user_version') < WAREHOUSE_MIGRATIONS.length;
}

/** In this order, so that most kills fall on a data folder that has been migrated, and killed before. */
export const PHASES: readonly Phase[] = [
  {
    name: 'the first start',
    lastsMs: 150,
    prepare({ dataDir }) {
      rmSync(dataDir, { recursive: true });
      return Promise.resolve(['sync']);
    },
    hasBegun: isTaken,
    isUnfinished: isOfOlderFormat,
  },
  {
    name: 'the migration from 0.2',
    lastsMs: 250,
    prepare({ dataDir, oldDataDir }) {
      rmSync(dataDir, { recursive: true });
      cpSync(oldDataDir, dataDir, { recursive: true });
      return Promise.resolve(['sync']);
    },
    hasBegun: isTaken,
    isUnfinished: isOfOlderFormat,
  },
  jobPhase('a fetch', "'workspace_fetch'", 40, 'anywhere'),
  jobPhase('a republish', "'workspace_republish'", 500, 'anywhere'),
  jobPhase('a fold', "'feed', 'lens'", 200, 'anywhere'),
  jobPhase('an incremental fold', "'feed', 'lens'", 200, 'forwards'),
  jobPhase('Repopulate', "'repopulate'", 200, 'anywhere', 'repopulate'),
  {
    name: 'the working-out of changes',
    lastsMs: 1500,
    // After a Repopulate all are worked out again, by new terms.
    prepare: (scene) => runVerb(scene, 'repopulate').then(() => ['changes']),
    hasBegun: (dataDir) =>
      count(
        warehouseFile(dataDir),
        'SELECT count(*) FROM (SELECT 1 FROM changes WHERE withdrawn IS NULL GROUP BY repo HAVING min(terms) < max(terms))',
      ) > 0,
  },
  {
    name: "a binary's recording",
    lastsMs: 600,
    prepare: (scene) => Promise.resolve(scene.nextRecording()),
    hasBegun: isTaken,
  },
];
