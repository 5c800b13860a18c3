export const acceptanceSchema = `
CREATE TABLE acceptances (
  finding TEXT PRIMARY KEY,
  reason TEXT NOT NULL,
  operator TEXT NOT NULL,
  accepted_at INTEGER NOT NULL,
  until INTEGER
) STRICT, WITHOUT ROWID;

-- The last change that each operator has seen.
CREATE TABLE changes_seen (operator TEXT PRIMARY KEY, sequence INTEGER NOT NULL) STRICT, WITHOUT ROWID;`;
