export const dispatchSchema = `
CREATE TABLE alerts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uid TEXT NOT NULL, -- unlike the id, never met again in another data folder: the dedup key
  subject TEXT NOT NULL, -- the rule and what it is about
  rule TEXT NOT NULL,
  severity TEXT NOT NULL CHECK (severity IN ('failure', 'warning', 'info')),
  repo TEXT,
  title TEXT NOT NULL,
  why TEXT NOT NULL,
  remedy TEXT NOT NULL,
  place TEXT NOT NULL, -- JSON
  since INTEGER NOT NULL,
  fired_at INTEGER NOT NULL,
  resolved_at INTEGER,
  acknowledged_at INTEGER,
  acknowledged_by TEXT,
  CHECK ((acknowledged_at IS NULL) = (acknowledged_by IS NULL))
) STRICT;
CREATE UNIQUE INDEX alerts_firing ON alerts (subject) WHERE resolved_at IS NULL;
CREATE INDEX alerts_by_end ON alerts (resolved_at);

CREATE TABLE silences (
  subject TEXT PRIMARY KEY,
  until INTEGER NOT NULL,
  operator TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The rows of the two outboxes and of the scheduled-job queue.
CREATE TABLE dispatches (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  queue TEXT NOT NULL CHECK (queue IN ('notifications', 'webhooks', 'scheduled')),
  lane TEXT NOT NULL, -- an endpoint or a kind of job: one attempt at a time
  alert_id INTEGER REFERENCES alerts (id) ON DELETE CASCADE,
  payload TEXT NOT NULL, -- JSON, with no secret and no address
  state TEXT NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'claimed', 'done', 'dead', 'cancelled')),
  due_at INTEGER NOT NULL,
  claimed_at INTEGER, -- of the latest attempt
  tries INTEGER NOT NULL DEFAULT 0, -- since it was written or sent again by hand
  attempts TEXT NOT NULL DEFAULT '[]', -- JSON
  ended_at INTEGER,
  CHECK ((ended_at IS NULL) = (state IN ('pending', 'claimed'))),
  CHECK (state <> 'claimed' OR claimed_at IS NOT NULL),
  CHECK ((alert_id IS NULL) = (queue = 'scheduled'))
) STRICT;
CREATE INDEX dispatches_by_end ON dispatches (queue, ended_at);
CREATE INDEX dispatches_by_alert ON dispatches (alert_id);`;
