import { alertsVerb } from './alerts.ts';
import { attachVerb } from './attach.ts';
import { binaryVerb } from './binary.ts';
import { cancelVerb } from './cancel.ts';
import { changesVerb } from './changes.ts';
import { checkVerb } from './check.ts';
import { demoVerb } from './demo.ts';
import { exclusiveVerb } from './exclusive.ts';
import { exportVerb } from './export.ts';
import { fetchVerb } from './fetch.ts';
import { findingsVerb } from './findings.ts';
import { impactVerb } from './impact.ts';
import { initVerb } from './init.ts';
import { jobsVerb } from './jobs.ts';
import { lagVerb } from './lag.ts';
import { lensVerb } from './lens.ts';
import { mcpVerb } from './mcp.ts';
import { pauseVerb } from './pause.ts';
import { runProgram } from './program.ts';
import { repopulateVerb } from './repopulate.ts';
import { resumeVerb } from './resume.ts';
import { retryVerb } from './retry.ts';
import { scheduleVerb } from './schedule.ts';
import { serveVerb } from './serve.ts';
import { skippedVerb } from './skipped.ts';
import { snapshotsVerb } from './snapshots.ts';
import { statusVerb } from './status.ts';
import { syncVerb } from './sync.ts';

await runProgram([
  initVerb,
  syncVerb,
  serveVerb,
  demoVerb,
  fetchVerb,
  statusVerb,
  jobsVerb,
  lagVerb,
  lensVerb,
  skippedVerb,
  changesVerb,
  findingsVerb,
  checkVerb,
  binaryVerb,
  impactVerb,
  mcpVerb,
  repopulateVerb,
  exportVerb,
  snapshotsVerb,
  exclusiveVerb,
  pauseVerb,
  resumeVerb,
  retryVerb,
  cancelVerb,
  alertsVerb,
  scheduleVerb,
  attachVerb,
]);
