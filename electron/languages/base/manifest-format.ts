import type { z } from 'zod';
import type { Ecosystem, ManifestDep, PassedOver } from '../../facts/manifest-dep.ts';

/** Of a name, a requirement or a path. One may be repeated in thousands of entries. */
export const MAX_TEXT_LENGTH = 1000;

/** What one manifest says, without what its name already tells. */
export type Entry = Omit<ManifestDep, 'path' | 'ecosystem'>;

/** The keys and indexes that lead to a value of a document. */
export type KeyPath = readonly (string | number)[];

/** Is told where each key and each item of a list starts, in the order of the text. */
export type NoteLine = (at: KeyPath, line: number) => void;

export type Report = (problem: string) => void;

/** The manifests of the head, for those that inherit. */
export interface Neighbours {
  /** Undefined if there is no such manifest, if it has another shape, or if it is broken: that one reports its own problem. */
  documentAt<Shape>(path: string, shape: z.ZodType<Shape>): Shape | undefined;
  /** Of the manifests directly in a folder. */
  pathsIn(folder: string): readonly string[];
  paths: readonly string[];
  lineOf(path: string, at: KeyPath): number | undefined;
}

export interface Format {
  ecosystem: Ecosystem;
  /** Tried on a file's path, with a slash in front. */
  fileName: RegExp;
  /** Throws if the text is malformed. */
  parse(text: string): unknown;
  /** For `lineOf`, where the document does not hold its lines. */
  findLines?(text: string, note: NoteLine): void;
  /** Throws if the document has the wrong shape. `report` is for a fault that spoils one entry only. */
  read(document: unknown, path: string, neighbours: Neighbours, report: Report): Entry[];
}

/** The part of an entry that says what is required. */
export type Wanted = Pick<Entry, 'requirement' | 'passedOver' | 'registries'>;

export function passOver(passedOver: PassedOver): Wanted {
  return { requirement: '', passedOver };
}
