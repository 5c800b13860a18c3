import type { z } from 'zod';
import type { CellKind } from '../../shared/contract/ledger.ts';
import type { ColumnType, Row } from '../../shared/contract/lenses.ts';
import type { RawTable, RawTables } from './raw-tables.ts';

/** A trailing `?` allows null. */
export type Columns = Record<string, ColumnType | `${ColumnType}?`>;

type ValueOf<T> = T extends `${infer Required}?`
  ? ValueOf<Required> | null
  : T extends 'integer' | 'real' | 'line'
    ? number
    : T extends 'boolean'
      ? boolean
      : T extends 'list'
        ? string[]
        : string;

export type RowOf<C extends Columns> = { -readonly [Name in keyof C]: ValueOf<C[Name]> };

export interface Folded<R> {
  /** In an order that the inputs alone decide, with the most telling row first. */
  rows: R[];
  /** Why there are none; shown only then. */
  whyEmpty: string;
}

type FeedShape = { name: string; columns: Columns };

/** The declared tables of the member, and nothing else. */
export type Input<Table extends RawTable, Feed extends FeedShape, Across extends RawTable> = Pick<
  RawTables,
  Table
> & {
  [F in Feed as F['name']]: readonly RowOf<F['columns']>[];
} & ([Across] extends [never]
    ? unknown
    : {
        repo: string;
        /** Every published member, this one too, in order of name. */
        members: readonly ({ repo: string } & Pick<RawTables, Across>)[];
      });

interface Description {
  /** Raise it with every change that gives other rows. */
  version: number;
  question: string;
  /** One sentence, for its pane. */
  howToRead: string;
  /** Its figures are estimates, and are labelled so. */
  estimate?: boolean;
}

interface Definition<
  Name extends string,
  C extends Columns,
  Table extends RawTable,
  Feed extends FeedShape,
  Across extends RawTable,
  P extends z.ZodObject,
> extends Description {
  name: Name;
  inputs: readonly Table[];
  feeds?: readonly Feed[];
  /** Raw tables that it reads of every member. */
  across?: readonly Across[];
  /** The keys of `[lenses.NAME]`, each with a default. */
  params?: P;
  /** Without `repo`, which the warehouse adds. */
  columns: C;
  /** Pure: it reads neither git nor the clock, and does not change its input. */
  fold(input: Input<Table, Feed, Across>, params: z.output<P>): Folded<RowOf<C>>;
}

/** A feed or a lens, as the chain sees it. */
export interface Fold extends Description {
  kind: CellKind;
  name: string;
  inputs: readonly RawTable[];
  feeds: readonly FeedShape[];
  across: readonly RawTable[];
  params?: z.ZodObject;
  columns: Columns;
  fold(input: never, params: never): Folded<Row>;
}

function definer(kind: CellKind) {
  return <
    const Name extends string,
    const C extends Columns,
    Table extends RawTable,
    Feed extends FeedShape = never,
    Across extends RawTable = never,
    P extends z.ZodObject = z.ZodObject<Record<never, never>>,
  >(
    definition: Definition<Name, C, Table, Feed, Across, P>,
  ) => ({ kind, ...definition, feeds: definition.feeds ?? [], across: definition.across ?? [] });
}

export const defineFeed = definer('feed');
export const defineLens = definer('lens');

export function columnsOf(fold: FeedShape): { name: string; type: ColumnType }[] {
  return Object.entries(fold.columns).map(([name, type]) => ({
    name,
    type: type.replace('?', '') as ColumnType,
  }));
}
