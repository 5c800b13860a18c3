import type { z } from 'zod';
import type { CellKind } from '../../shared/contract/ledger.ts';
import type { ColumnType, Row, Threshold } from '../../shared/contract/lenses.ts';
import type { History } from './history.ts';
import type { RawTable, RawTables, HeadTable, HistoryTable } from './raw-tables.ts';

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

export type Key = string | number;

export interface Folded<R, Memory = unknown> {
  /** In an order that the inputs alone decide. If they are no array, those of one key must follow each other. */
  rows: Iterable<R>;
  /** Why there are none; shown only then. */
  whyEmpty: string;
  /** What holds for all the member's rows. It is kept once, as JSON, for `whenRead`. Its `passedOver` counts, by reason, what the fold could not judge. */
  summary?: object;
  /** With `per`: further keys whose stored rows go, unless `rows` has them. */
  alsoReplaces?: Iterable<Key>;
  /** Handed to the next fold of this cell with these parameters, if it is still in memory then. It must not decide any row. */
  memory?: Memory;
}

/** What a fold can build on. When all parts are folded there are no commits, paths or rows here. */
export interface Earlier<R = never, Memory = never> {
  /** How many commits have been folded. */
  commits: number;
  /** With `per: 'file'`: the files that are folded again, those that are gone too. */
  paths: ReadonlySet<string>;
  rows(): readonly R[];
  memory: Memory | undefined;
}

/**
 * `file`: the fold is given only the files whose row, facts or history changed, and its key is their path.
 * `commit`: it folds the commits from `earlier.commits` on. Either way its rows replace those of the same keys.
 */
type Per = 'file' | 'commit';

/** A member's `fixtures` globs, if it has any. */
export type Fixtures = readonly string[] | undefined;

/** What `[repos.NAME]` adds to a fold's parameters, so that an edit folds all its parts again. */
export type MemberParams = {
  fixtures?: Fixtures;
  /** With `across`: those of each member that has any. */
  fixturesByMember?: readonly (readonly [repo: string, fixtures: Fixtures])[];
};

type FeedShape = { name: string; columns: Columns; inputs: readonly RawTable[] };

type Tables<Table extends RawTable, P extends Per | undefined> = P extends Per
  ? Pick<RawTables, Exclude<Table, HistoryTable>> & ('commits' extends Table ? { history: History } : unknown)
  : Pick<RawTables, Table>;

/** The declared tables of the member, and nothing else. A feed's rows are in order of key. */
type Input<
  Table extends RawTable,
  P extends Per | undefined,
  Feed extends FeedShape,
  Across extends HeadTable,
> = Tables<Table, P> & {
  [F in Feed as F['name']]: readonly RowOf<F['columns']>[];
} & ([Across] extends [never]
    ? unknown
    : {
        repo: string;
        /** Every published member, this one too, in order of name. */
        members: readonly ({ repo: string } & Pick<RawTables, Across>)[];
      });

/** What a maintainer would act on. The window counts these, and marks each figure that is past the threshold. */
export interface Problem {
  /** In the plural: "functions with a CCN over 10". */
  means: string;
  threshold?: Threshold;
  /** SQL: the rows that can count. By default, all. */
  among?: string;
  /** SQL: a member's rows with the same value of it are one problem. */
  oneFor?: string;
}

/** A kind of fact that a parse may give. `generics` are type parameters, and the types at each call. */
export type FactKind = 'functions' | 'tokens' | 'imports' | 'calls' | 'generics';

/** What a fold must have of a file to have read it. */
export type Subject = FactKind | 'manifests' | 'history';

interface Description {
  /** By default it follows from its tables (`lenses/coverage.ts`). */
  reads?: Subject;
  /** Raise it with every change that gives other rows. */
  version: number;
  question: string;
  /** One sentence, for its pane. */
  howToRead: string;
  /** Its figures are estimates, and are labelled so. */
  estimate?: boolean;
  /** Without it, the rows only describe. */
  problem?: Problem;
  /** Whether it reads this file but never judges it, so that having no row for it says nothing. */
  passesOver?(path: string, fixtures: Fixtures): boolean;
  /**
   * How its rows are ranked, in SQL: first among those of all members, then within one. Ties go by key, and then as
   * the fold gave them.
   */
  order?: readonly [amongMembers: string, withinMember?: string];
}

interface Definition<
  Name extends string,
  C extends Columns,
  Hidden extends Columns,
  Read extends keyof C,
  Table extends RawTable,
  P extends Per | undefined,
  Feed extends FeedShape,
  Across extends HeadTable,
  Params extends z.ZodObject,
  Memory,
  R = RowOf<Omit<C, Read> & Hidden>,
> extends Description {
  name: Name;
  inputs: readonly Table[];
  feeds?: readonly Feed[];
  /** Raw tables that it reads of every member. */
  across?: readonly Across[];
  /** The keys of `[lenses.NAME]`, each with a default. */
  params?: Params;
  /** Without `repo`, which the warehouse adds. */
  columns: C;
  /** Stored with each row for the fold's own use, and never shown. */
  hidden?: Hidden;
  /** Columns that would change in every row with the head. Each is SQL on the row and its member's `summary`. */
  whenRead?: Record<Read, string>;
  /** What a row is about. Rows are compared key by key, and only those that differ are written. */
  key?(row: NoInfer<R>): Key;
  per?: P;
  /** With `per: 'file'`: the lengths of time, back from the head, within which it counts a file's commits. */
  windowsMs?(params: z.output<Params>): number[];
  /** Pure: it reads neither git nor the clock, and does not change its input. */
  fold(
    input: Input<Table, P, Feed, Across>,
    params: z.output<Params> & MemberParams,
    earlier: Earlier<NoInfer<R>, Memory>,
  ): Folded<NoInfer<R>, Memory>;
}

/** A feed or a lens, as the chain sees it. */
export interface Fold extends Description {
  kind: CellKind;
  name: string;
  inputs: readonly RawTable[];
  feeds: readonly FeedShape[];
  across: readonly HeadTable[];
  params?: z.ZodObject;
  columns: Columns;
  hidden?: Columns;
  whenRead?: Record<string, string>;
  key?(row: never): Key;
  per?: Per;
  windowsMs?(params: never): number[];
  fold(input: never, params: never, earlier: never): Folded<Row>;
}

function definer(kind: CellKind) {
  return <
    const Name extends string,
    const C extends Columns,
    Table extends RawTable,
    const Hidden extends Columns = Record<never, never>,
    Read extends keyof C = never,
    P extends Per | undefined = undefined,
    Feed extends FeedShape = never,
    Across extends HeadTable = never,
    Params extends z.ZodObject = z.ZodObject<Record<never, never>>,
    Memory = never,
  >(
    definition: Definition<Name, C, Hidden, Read, Table, P, Feed, Across, Params, Memory>,
  ) => {
    const { name, per, key, inputs, feeds = [], across = [] } = definition;
    // Nothing logs which part of those moved.
    if (
      per &&
      (!key || feeds.length + across.length > 0 || inputs.some((table) => table === 'manifest_deps'))
    )
      throw new Error(
        `With \`per\`, ${name} needs a key, and can read neither feeds, manifests nor other members.`,
      );
    return { kind, ...definition, feeds, across };
  };
}

export const defineFeed = definer('feed');
export const defineLens = definer('lens');

export function columnsOf(fold: { columns: Columns }): { name: string; type: ColumnType }[] {
  return Object.entries(fold.columns).map(([name, type]) => ({
    name,
    type: type.replace('?', '') as ColumnType,
  }));
}

/** The columns that only repeat the member's summary, and so are the same in all its rows. */
export function memberColumnsOf({ whenRead = {} }: Pick<Fold, 'whenRead'>): string[] {
  return Object.keys(whenRead).filter((name) => /^summary ->> '\w+'$/.test(whenRead[name] ?? ''));
}

/** The key of a fold with rows for each file. */
export function byPath({ path }: { path: string }): string {
  return path;
}
