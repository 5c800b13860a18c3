import type { Clock } from '../../shared/clock.ts';
import type { CellRef } from '../chain/cells.ts';
import { Chain, type Derived } from '../chain/chain.ts';
import { Pushes } from '../chain/pushes.ts';
import { Repopulator } from '../chain/repopulate.ts';
import { Standing } from '../chain/standing.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import type { Fold } from '../facts/define-fold.ts';
import { Faults } from '../jera/faults.ts';
import { Gates } from '../jera/gates.ts';
import { JobRows } from '../jera/job-rows.ts';
import { stopOrphans } from '../jera/orphans.ts';
import { Worker } from '../jera/worker.ts';
import { MemberKeeper, type MemberWork } from '../members/member-keeper.ts';
import { recordLag } from '../past/lag-episodes.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface Setting {
  clock: Clock;
  writer: ControlWriter;
  workspace: Workspace;
  folds: readonly Fold[];
  derived: Derived;
  work: MemberWork;
  refresh(): Promise<void>;
  onJobsChanged(): void;
}

export interface ChainParts {
  standing: Standing;
  rows: JobRows;
  gates: Gates;
  worker: Worker<CellRef>;
  pushes: Pushes;
  chain: Chain;
  keeper: MemberKeeper;
  repopulator: Repopulator;
}

/** The parts that keep cells current, joined up but not started. The simulation runs on these too. */
export function assembleChain({
  clock,
  writer,
  workspace,
  folds,
  derived,
  work,
  refresh,
  onJobsChanged,
}: Setting): ChainParts {
  stopOrphans(writer.db, clock.now());
  const rows = new JobRows(writer, clock, onJobsChanged);
  const faults = new Faults(writer);
  const standing = new Standing(workspace, folds, writer.db, faults.byKey);
  const gates = new Gates({
    clock,
    writer,
    machineBusy: () => keeper.machineBusy(),
    maxDeferMs: () => standing.workspace.maxDeferMs,
  });
  const worker: Worker<CellRef> = new Worker({
    clock,
    writer,
    rows,
    faults,
    gates,
    run: (cell, signal) => chain.run(cell, signal),
    timeLimitMs: () => standing.workspace.foldTimeoutMs,
  });
  const pushes = new Pushes({ clock, writer, standing });
  const chain = new Chain({ clock, standing, worker, derived, pushes });
  recordLag({ clock, writer, standing, pushes });
  const keeper: MemberKeeper = new MemberKeeper({
    clock,
    writer,
    rows,
    standing,
    pushes,
    chain,
    work,
    refresh,
    wakeWorker: () => worker.wake(),
  });
  const repopulator = new Repopulator({ writer, rows, gates, worker, standing, chain });
  worker.on('changed', onJobsChanged);
  return { standing, rows, gates, worker, pushes, chain, keeper, repopulator };
}
