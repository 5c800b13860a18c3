const factTable = (name: string, type: string): string => `
CREATE TABLE ${name} (parse INTEGER PRIMARY KEY, facts ${type} NOT NULL) STRICT;`;

export const rawSchema = `
CREATE TABLE publications (
  repo TEXT PRIMARY KEY,
  head TEXT,
  fingerprint TEXT NOT NULL,
  partial_history INTEGER NOT NULL CHECK (partial_history IN (0, 1)),
  snapshots TEXT NOT NULL -- JSON: by raw table, its snapshot id and the head at which it last moved
) STRICT, WITHOUT ROWID;

CREATE TABLE commits (
  repo TEXT NOT NULL,
  ord INTEGER NOT NULL,   -- from 0, parents before children
  id TEXT NOT NULL,
  parents TEXT NOT NULL,  -- JSON: their ords
  contact TEXT NOT NULL,  -- "Name <email>" as committed
  author TEXT NOT NULL,   -- the same after .mailmap
  committed_at INTEGER NOT NULL,
  subject TEXT NOT NULL,
  PRIMARY KEY (repo, ord)
) STRICT, WITHOUT ROWID;

-- Paths stay as they were at the commit, so a rename rewrites nothing. Reading follows them to today's.
CREATE TABLE file_changes (
  repo TEXT NOT NULL,
  ord INTEGER NOT NULL,   -- the commit's
  changes TEXT NOT NULL,  -- JSON: [status, path, added, deleted, renamed from?] for each file
  PRIMARY KEY (repo, ord)
) STRICT, WITHOUT ROWID;

CREATE TABLE files (
  repo TEXT NOT NULL,
  path TEXT NOT NULL,
  blob TEXT NOT NULL,
  bytes INTEGER,
  lines INTEGER,
  language TEXT,
  skipped TEXT,
  problem TEXT,
  parse_key TEXT CHECK (parse_key IS NULL OR skipped IS NULL),
  PRIMARY KEY (repo, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX files_by_parse ON files (parse_key) WHERE parse_key IS NOT NULL;

CREATE TABLE manifest_deps (
  repo TEXT NOT NULL,
  ord INTEGER NOT NULL,
  dep TEXT NOT NULL,      -- JSON
  PRIMARY KEY (repo, ord)
) STRICT, WITHOUT ROWID;

-- Parses belong to no member. Each has one row in each of the four tables below, and that row's digest here.
CREATE TABLE parses (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE, -- blob:language:extractor version
  problem TEXT,
  symbol_facts TEXT NOT NULL,
  call_edges TEXT NOT NULL,
  imports TEXT NOT NULL,
  tokens TEXT NOT NULL
) STRICT;
${factTable('symbol_facts', 'TEXT')}
${factTable('call_edges', 'TEXT')}
${factTable('imports', 'TEXT')}
${factTable('tokens', 'BLOB')}

-- Parses that an unfinished republish counts on. They are not collected, although no file refers to them yet.
CREATE TABLE parse_holds (
  repo TEXT NOT NULL,
  parse_key TEXT NOT NULL,
  PRIMARY KEY (repo, parse_key)
) STRICT, WITHOUT ROWID;
`;
