export const changesSchema = `
-- A member's line of first parents, as far as it is listed.
CREATE TABLE change_lines (
  repo TEXT PRIMARY KEY,
  base TEXT,        -- the commit before the oldest change; at first, the first head that was published
  is_filled INTEGER NOT NULL DEFAULT 0,
  head TEXT,        -- what it was listed up to
  open_at TEXT,     -- the commit of its open findings
  open_terms TEXT,  -- and what they were worked out by
  totals TEXT       -- JSON
) STRICT, WITHOUT ROWID;
INSERT INTO change_lines (repo, base) SELECT repo, head FROM publications;

CREATE TABLE changes (
  repo TEXT NOT NULL,
  id TEXT NOT NULL,
  position INTEGER NOT NULL, -- one more than its parent's
  committed_at INTEGER NOT NULL,
  subject TEXT NOT NULL,
  authors TEXT NOT NULL,     -- JSON
  kind TEXT NOT NULL,
  filled_in INTEGER NOT NULL,
  withdrawn TEXT,            -- why
  unreadable TEXT,           -- why
  sequence INTEGER,          -- null until it is first worked out
  terms TEXT,                -- what it was worked out by; 'kept' once it is too old to be worked out again
  counts TEXT,               -- JSON, as are the next three
  unread TEXT,
  totals TEXT,
  carried TEXT,
  UNIQUE (repo, id)
) STRICT;
CREATE INDEX changes_in_line ON changes (repo, position) WHERE withdrawn IS NULL;
CREATE INDEX changes_to_work_out ON changes (repo, position, terms) WHERE withdrawn IS NULL AND terms IS NOT 'kept';
CREATE INDEX changes_by_time ON changes (committed_at);
CREATE INDEX changes_by_sequence ON changes (sequence);

CREATE TABLE change_findings (
  repo TEXT NOT NULL,
  change TEXT NOT NULL,
  is_fixed INTEGER NOT NULL,
  place INTEGER NOT NULL,
  id TEXT NOT NULL,
  rule TEXT NOT NULL,
  finding TEXT NOT NULL,     -- JSON
  PRIMARY KEY (repo, change, is_fixed, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX change_findings_by_id ON change_findings (id);

CREATE TABLE open_findings (
  repo TEXT NOT NULL,
  id TEXT NOT NULL,
  finding TEXT NOT NULL,     -- JSON
  PRIMARY KEY (repo, id)
) STRICT, WITHOUT ROWID;`;
