/** A job or hold at least this long is found by its own index, however far its end lies past a range. */
export const LONG_SPAN_MS = 10_000;

const countMinute = (lane: string, failed: string): string => `
  INSERT INTO activity_minutes VALUES (${lane}, new.ended_at / 60000 * 60000, 1, ${failed}, new.ended_at - new.started_at)
  ON CONFLICT DO UPDATE SET count = count + 1, failed = failed + excluded.failed, busy_ms = busy_ms + excluded.busy_ms;`;
const countJob = `new.started_at IS NOT NULL AND new.ended_at IS NOT NULL AND new.kind <> 'exclusive'
  BEGIN ${countMinute('new.kind', "new.status = 'failed'")} END`;
const countHold = `new.ended_at IS NOT NULL BEGIN ${countMinute('new.state', '0')} END`;

export const pastSchema = `
-- A whole ledger and the changes that followed it. Only the last segment is open, and its changes
-- are the rows of ledger_changes; sealing moves them into one compressed value.
CREATE TABLE ledger_segments (
  id INTEGER PRIMARY KEY,
  started_at INTEGER NOT NULL,
  boot INTEGER NOT NULL CHECK (boot IN (0, 1)), -- 1: an engine's first
  base BLOB NOT NULL,
  changes BLOB
) STRICT;
CREATE INDEX ledger_segments_by_start ON ledger_segments (started_at);

CREATE TABLE ledger_changes (
  id INTEGER PRIMARY KEY,
  change TEXT NOT NULL -- JSON: a LedgerDelta
) STRICT;

-- From a push being seen until all the member's lenses are current. Later pushes join the open one.
CREATE TABLE lag_episodes (
  id INTEGER PRIMARY KEY,
  repo TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE INDEX lag_episodes_by_end ON lag_episodes (ended_at, started_at, repo);
CREATE UNIQUE INDEX lag_episodes_open ON lag_episodes (repo) WHERE ended_at IS NULL;

CREATE TABLE snapshots (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  origin TEXT NOT NULL CHECK (origin IN ('live', 'rebuilt', 'scheduled')),
  taken_at INTEGER NOT NULL, -- the ledger's instant
  saved_at INTEGER NOT NULL,
  taken_by TEXT,
  note TEXT NOT NULL,
  summary TEXT NOT NULL, -- JSON, so that a list unpacks no ledger
  ledger BLOB NOT NULL,
  CHECK ((taken_by IS NULL) = (origin = 'scheduled'))
) STRICT;
CREATE INDEX snapshots_by_time ON snapshots (taken_at);

-- Jobs and holds by the minute in which they ended, so that a week's timeline reads no job row.
CREATE TABLE activity_minutes (
  lane TEXT NOT NULL, -- a job's kind or a hold's state
  minute INTEGER NOT NULL,
  count INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  busy_ms INTEGER NOT NULL,
  PRIMARY KEY (lane, minute)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER count_added_job AFTER INSERT ON jobs WHEN ${countJob};
CREATE TRIGGER count_ended_job AFTER UPDATE OF ended_at ON jobs WHEN old.ended_at IS NULL AND ${countJob};
CREATE TRIGGER count_added_hold AFTER INSERT ON holds WHEN ${countHold};
CREATE TRIGGER count_ended_hold AFTER UPDATE OF ended_at ON holds WHEN old.ended_at IS NULL AND ${countHold};

CREATE INDEX jobs_on_timeline ON jobs (kind, ended_at, started_at, status)
  WHERE ended_at IS NOT NULL AND started_at IS NOT NULL;
CREATE INDEX jobs_long ON jobs (kind, ended_at, started_at) WHERE ended_at - started_at >= ${LONG_SPAN_MS};
CREATE INDEX holds_on_timeline ON holds (state, ended_at, started_at) WHERE ended_at IS NOT NULL;
CREATE INDEX holds_long ON holds (state, ended_at, started_at) WHERE ended_at - started_at >= ${LONG_SPAN_MS};
`;
