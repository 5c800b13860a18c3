/** Part of format 2: subtree merges, ignored commits, and who wrote what. */
export const historySchema = `
-- The folder in which subtree merges put the commit's files. It goes before each path of its row in file_changes.
ALTER TABLE commits ADD COLUMN folder TEXT NOT NULL DEFAULT '';
-- The ord at which its layout began. Only a merge of commits with different origins can be a subtree merge.
ALTER TABLE commits ADD COLUMN origin INTEGER NOT NULL DEFAULT 0;

-- Those whom a commit's trailers name.
CREATE TABLE credits (
  repo TEXT NOT NULL,
  ord INTEGER NOT NULL,   -- the commit's
  place INTEGER NOT NULL, -- in its message
  trailer TEXT NOT NULL CHECK (trailer IN ('co-authored-by', 'assisted-by', 'generated-by')),
  contact TEXT NOT NULL,  -- "Name <email>" as written
  author TEXT NOT NULL,   -- the same after .mailmap
  PRIMARY KEY (repo, ord, place)
) STRICT, WITHOUT ROWID;

-- How a member's commits are to be read.
CREATE TABLE history_rules (
  repo TEXT PRIMARY KEY,
  people TEXT NOT NULL, -- JSON: [people] of the workspace file
  ignored TEXT NOT NULL -- JSON: the ords of the commits that .git-blame-ignore-revs lists, ascending
) STRICT, WITHOUT ROWID;

-- Derived by the fold thread, with the tables that follow each file.
CREATE TABLE addresses (
  repo TEXT NOT NULL,
  id INTEGER NOT NULL,      -- in order of first use
  address TEXT NOT NULL,
  name TEXT NOT NULL,       -- the latest
  named_at INTEGER NOT NULL, -- the ord of the commit that gave it
  uses TEXT NOT NULL,       -- JSON: [plain name, how often] for each name that a person used with it
  usual_name TEXT,          -- the most used of those, if it can stand for one person
  other_names TEXT,         -- JSON: the others that can and are well used, if there are any
  joined_by TEXT,           -- a usual name. All addresses that have the same one here are one person
  commits INTEGER NOT NULL, -- its own, without merges
  last_at INTEGER NOT NULL, -- the latest date of a commit that names it
  PRIMARY KEY (repo, id),
  UNIQUE (repo, address)
) STRICT, WITHOUT ROWID;
CREATE INDEX addresses_by_person ON addresses (repo, joined_by);
CREATE INDEX addresses_by_name ON addresses (repo, usual_name);
CREATE INDEX addresses_renamed ON addresses (repo) WHERE other_names IS NOT NULL;
`;
