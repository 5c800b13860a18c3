import type { z } from 'zod';
import type { Ecosystem, ManifestDep } from '../../facts/manifest-dep.ts';

/** Of a name, a requirement or a path. One may be repeated in thousands of entries. */
export const MAX_TEXT_LENGTH = 1000;

/** What one manifest says, without what its name already tells. */
export type Entry = Omit<ManifestDep, 'path' | 'ecosystem'>;

/** The other manifests of the head, for those that inherit. */
export interface Neighbours {
  /** Undefined if there is no such manifest, if it has another shape, or if it is broken: that one reports its own problem. */
  documentAt<Shape>(path: string, shape: z.ZodType<Shape>): Shape | undefined;
  /** Of the manifests directly in a folder. */
  pathsIn(folder: string): readonly string[];
}

export interface Format {
  ecosystem: Ecosystem;
  fileName: RegExp;
  /** Throws if the text is malformed. */
  parse(text: string): unknown;
  /** Throws if the document has the wrong shape. `report` is for a fault that spoils one entry only. */
  read(document: unknown, path: string, neighbours: Neighbours, report: (problem: string) => void): Entry[];
}
