// Times are milliseconds since 1970, here and in every other table.
export const jeraSchema = `
CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  key TEXT NOT NULL,
  repo TEXT,
  status TEXT NOT NULL
    CHECK (status IN ('queued', 'running', 'done', 'skipped', 'failed', 'stopped', 'cancelled')),
  cause TEXT NOT NULL,
  operator TEXT,
  queued_at INTEGER NOT NULL,
  started_at INTEGER,
  ended_at INTEGER,
  reason TEXT,
  CHECK ((ended_at IS NULL) = (status IN ('queued', 'running'))),
  CHECK (status IN ('stopped', 'cancelled') OR (started_at IS NULL) = (status = 'queued')),
  CHECK (status <> 'failed' OR reason IS NOT NULL)
) STRICT;
CREATE INDEX jobs_by_status ON jobs (status);
CREATE INDEX jobs_by_kind ON jobs (kind);
CREATE INDEX jobs_by_repo ON jobs (repo);
CREATE INDEX jobs_by_key ON jobs (key);
CREATE INDEX jobs_by_end ON jobs (ended_at) WHERE ended_at IS NOT NULL;

-- A key whose last run went wrong. Its next good run deletes the row.
CREATE TABLE faults (
  key TEXT PRIMARY KEY,
  error TEXT,
  failures INTEGER NOT NULL,
  crashes INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Each stretch that the worker was held. An open 'paused' row is the pause itself.
CREATE TABLE holds (
  id INTEGER PRIMARY KEY,
  state TEXT NOT NULL CHECK (state IN ('yielding', 'exclusive', 'paused')),
  hold TEXT NOT NULL, -- JSON, as in the contract
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE INDEX holds_by_end ON holds (ended_at);

-- The workspace that this data folder serves.
CREATE TABLE owner (workspace TEXT NOT NULL) STRICT;

CREATE TABLE epochs (
  repo TEXT PRIMARY KEY, -- '' is the whole workspace
  epoch INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE member_status (
  repo TEXT PRIMARY KEY,
  status TEXT NOT NULL -- JSON
) STRICT, WITHOUT ROWID;`;
