import type { RawTables } from '../facts/raw-tables.ts';
import type { Calls } from '../feeds/calls/resolve-calls.ts';

/** The members' published heads. Each part is read when it is first asked for. */
export interface Code {
  manifests(repo: string): RawTables['manifest_deps'];
  imports(repo: string): RawTables['imports'];
  calls(repo: string): Calls;
  /** False if none of the member's calls has one of these names. Far quicker than `calls`. */
  mayCall(repo: string, names: readonly string[]): boolean;
}

export interface FileAddress {
  repo: string;
  path: string;
}
