import type { Database } from '../sqlite/database.ts';

/**
 * A fold's two connections to the warehouse. The raw tables are read in one transaction on `raw`, so that they are
 * those of one republish. What is derived from them has no other writer, and is read and written on `derived`, in
 * transactions that are brief enough to hold up no republish.
 */
export interface Connections {
  raw: Database;
  derived: Database;
}
