export const findingAlertsSchema = `
-- Each commit that has had its one chance of an alert. It is never pruned, or the chance would come again.
CREATE TABLE judged_commits (
  id INTEGER PRIMARY KEY,
  repo TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  source TEXT NOT NULL, -- what its findings came from: 'change' for the rules
  judged_at INTEGER NOT NULL,
  UNIQUE (repo, commit_id, source)
) STRICT;
CREATE INDEX judged_commits_by_time ON judged_commits (source, judged_at);

-- The pushed changes that were off their branch at the last look.
CREATE TABLE withdrawn_commits (
  repo TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  why TEXT NOT NULL,
  PRIMARY KEY (repo, commit_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE findings_digests (
  schedule TEXT PRIMARY KEY,
  covered_until INTEGER NOT NULL
) STRICT, WITHOUT ROWID;`;
