/** Format 2: what lets a push cost what it changed. */
export const incrementalSchema = `
-- Each republish of a member has the next sequence number.
ALTER TABLE publications ADD COLUMN sequence INTEGER NOT NULL DEFAULT 0;
-- That of the last one which did more to the history than append to it.
ALTER TABLE publications ADD COLUMN rewritten_at INTEGER NOT NULL DEFAULT 0;
-- JSON: how many of its files were read, by kind.
ALTER TABLE publications ADD COLUMN census TEXT NOT NULL DEFAULT 'null';
-- JSON: what .gitattributes says of the file, so that an edit of it need not ask git again.
ALTER TABLE files ADD COLUMN linguist TEXT NOT NULL DEFAULT '{}';
CREATE INDEX commits_by_id ON commits (repo, id);
CREATE INDEX commits_by_time ON commits (repo, committed_at);

-- The last republish that wrote or deleted each path's row in files.
CREATE TABLE changed_paths (
  repo TEXT NOT NULL,
  path TEXT NOT NULL,
  sequence INTEGER NOT NULL,
  PRIMARY KEY (repo, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX changed_paths_by_sequence ON changed_paths (repo, sequence);

-- The republish that the rows were folded from. Null for rows of format 1, which cannot be built on.
ALTER TABLE lens_runs ADD COLUMN sequence INTEGER;
-- How many commits that republish had.
ALTER TABLE lens_runs ADD COLUMN commits INTEGER NOT NULL DEFAULT 0;
-- JSON: what holds for all the rows, and so is kept once.
ALTER TABLE lens_runs ADD COLUMN summary TEXT NOT NULL DEFAULT 'null';
-- It rises with each fold that writes a row.
ALTER TABLE lens_runs ADD COLUMN writes INTEGER NOT NULL DEFAULT 0;

-- The tables below follow each file through its renames. They are derived from commits, file_changes and files, by
-- the fold thread alone, and mean nothing for a member that has no row in the first.
CREATE TABLE followed (
  repo TEXT PRIMARY KEY,
  epoch INTEGER NOT NULL,
  sequence INTEGER NOT NULL,
  commits INTEGER NOT NULL,
  reread_at INTEGER NOT NULL -- the last sequence at which earlier commits came to mean something else
) STRICT, WITHOUT ROWID;

CREATE TABLE followed_commits (
  repo TEXT NOT NULL,
  ord INTEGER NOT NULL,
  floor INTEGER NOT NULL, -- it reaches every commit from this one to itself,
  base INTEGER NOT NULL,  -- and every commit up to this one
  stays TEXT NOT NULL,    -- JSON: the stay of each of its file changes
  PRIMARY KEY (repo, ord)
) STRICT, WITHOUT ROWID;

-- A stay is a stretch of a file's life under one path. A row with no continues ends one: the file was renamed away.
CREATE TABLE stays (
  repo TEXT NOT NULL,
  id INTEGER NOT NULL,
  path TEXT NOT NULL,
  since INTEGER NOT NULL,  -- a commit's ord
  continues TEXT,          -- JSON: the stay that it was renamed from, or those that a merge brought together
  kin INTEGER NOT NULL,    -- shared by the stays of all paths that renames connect
  file INTEGER NOT NULL,   -- the first stay of the same file
  today TEXT NOT NULL,     -- that file's path at the head, or its last
  at_head INTEGER NOT NULL CHECK (at_head IN (0, 1)),
  skipped INTEGER NOT NULL CHECK (skipped IN (0, 1)),
  PRIMARY KEY (repo, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX stays_by_path ON stays (repo, path);
CREATE INDEX stays_by_kin ON stays (repo, kin);
CREATE INDEX stays_by_today ON stays (repo, today);

CREATE TABLE revisions (
  repo TEXT NOT NULL,
  stay INTEGER NOT NULL,
  since INTEGER NOT NULL, -- the first of the commits that were followed together
  numbers TEXT NOT NULL,  -- with commas: for each change, its commit's ord, time, people's addresses and count of files
  PRIMARY KEY (repo, stay, since)
) STRICT, WITHOUT ROWID;

-- Files at the head that no commit but a merge has changed.
CREATE TABLE unrevised_paths (
  repo TEXT NOT NULL,
  path TEXT NOT NULL,
  PRIMARY KEY (repo, path)
) STRICT, WITHOUT ROWID;
`;
