import { MAX_BINARY_SYMBOLS } from '../../shared/contract/binary-facts.ts';
import type { Cursor } from './cursor.ts';
import { Layout } from './layout.ts';
import type { Source } from './source.ts';
import { Unreadable, damaged, pastLimit, unfinished } from './unreadable.ts';

const HEADER_BYTES = 8;
const MODULE_SECTIONS =
  'custom type import function table memory global export start elem code data datacount tag'.split(' ');
const COMPONENT_SECTIONS =
  'custom,module,core instance,core type,component,instance,alias,type,canon,start,import,export,value'
    .split(',')
    .map((name) => `component ${name}`);
/** The ids of a component's sections that hold a whole module or component. */
const NESTED = [1, 4];
const MAX_DEPTH = 20;
const KIND = { function: 0, table: 1, memory: 2, global: 3, tag: 4 };
const FUNCTION_NAMES = 1;
/** After these, a reference type goes on to say what it refers to. */
const LONG_TYPES = [0x63, 0x64];

export interface WasmSection {
  id: number;
  /** A custom section's own. */
  name: string | null;
  /** Where its id is. */
  headerStart: number;
  start: number;
  length: number;
}

/** The sections of the module or component that lies between `origin` and `end`. */
export function* wasmSections(source: Source, origin: number, end: number): Generator<WasmSection> {
  const leb = (at: number): [value: number, next: number] => {
    const bytes = source.read(at, Math.min(5, source.size - at), "a section's header");
    // Its last byte would have the top bit clear.
    if (bytes.left < 5 && Array.from({ length: bytes.left }, () => bytes.u8()).every((byte) => byte > 127))
      throw unfinished("it ends in a section's header");
    return [bytes.seek(0).leb(), bytes.offset];
  };
  for (let at = origin + HEADER_BYTES; at < end;) {
    const id = source.read(at, 1, "a section's header").u8();
    const [length, start] = leb(at + 1);
    source.require(start, length, 'a section');
    // No section is empty. Zeros are room that a linker has yet to fill.
    if (id === 0 && length === 0) throw unfinished('it has zeros where a section should be');
    const [nameBytes, nameAt] = id === 0 ? leb(start) : [0, start];
    const [body, next] = [nameAt + nameBytes, start + length];
    if (body > next || next > end) throw damaged('a section lies outside what holds it');
    const name = id === 0 ? source.read(nameAt, nameBytes, "a section's name").text(nameBytes) : null;
    yield { id, name, headerStart: at, start: body, length: next - body };
    at = next;
  }
}

interface Item<T> {
  value: T;
  start: number;
  length: number;
}

function readVector<T>(vector: Cursor | undefined, read: (item: Cursor) => T): Item<T>[] {
  if (vector === undefined) return [];
  const items = [];
  for (let left = vector.leb(); left > 0; left--) {
    if (items.length === MAX_BINARY_SYMBOLS) throw pastLimit(MAX_BINARY_SYMBOLS, 'entries in a section');
    const start = vector.offset;
    items.push({ value: read(vector), start, length: vector.offset - start });
  }
  return items;
}

function readImportKind(item: Cursor): number {
  item.skip(item.leb());
  item.skip(item.leb());
  const kind = item.u8();
  if ((kind === KIND.table || kind === KIND.global) && LONG_TYPES.includes(item.u8())) item.leb();
  if (kind === KIND.table || kind === KIND.memory) {
    // The least size, then a greatest and a page size if the flags say so.
    const flags = item.u8();
    for (const isThere of [true, flags & 1, flags & 8]) if (isThere) item.leb();
  }
  if (kind === KIND.global || kind === KIND.tag) item.u8();
  if (kind === KIND.function || kind === KIND.tag) item.leb();
  return kind;
}

function readFunctionNames(section: Cursor | undefined): Item<{ index: number; name: string }>[] {
  while (section !== undefined && section.left > 0) {
    const [id, part] = [section.u8(), section.take(section.leb())];
    if (id === FUNCTION_NAMES)
      return readVector(part, (item) => ({ index: item.leb(), name: item.text(item.leb()) }));
  }
  return [];
}

/** Charges each function that has a name its code, its type, its name and its exports. */
function readFunctions(layout: Layout, open: (section: string) => Cursor | undefined): void {
  const types = readVector(open('function'), (item) => item.leb());
  const bodies = readVector(open('code'), (item) => item.skip(item.leb()));
  // The format has no mark at its end, but these counts show most cuts between two sections.
  if (bodies.length !== types.length) throw unfinished('it lacks the code of its functions');
  if ((open('datacount')?.leb() ?? 0) > 0 && !open('data')) throw unfinished('it lacks its data');

  const imported = readVector(open('import'), readImportKind).filter(({ value }) => value === KIND.function);
  const names = readFunctionNames(open('name'));
  const exported = readVector(open('export'), (item) => ({
    name: item.text(item.leb()),
    kind: item.u8(),
    index: item.leb(),
  })).filter(({ value }) => value.kind === KIND.function);
  if (names.length > 0) layout.named = 'all';

  const symbols = new Map<number, number>();
  for (const { value, start, length } of [names, exported].flat()) {
    const index = value.index - imported.length;
    const [body, type] = [bodies[index], types[index]];
    if (body === undefined || type === undefined) continue;
    if (!symbols.has(index)) {
      const symbol = layout.addSymbol({ name: value.name, size: body.length, place: body.start });
      symbols.set(index, symbol);
      for (const part of [body, type]) layout.charges.add(symbol, part.start, part.length);
    }
    layout.charges.add(symbols.get(index), start, length);
  }
}

function readModule(source: Source, layout: Layout, origin: number, end: number, depth: number): void {
  if (depth > MAX_DEPTH) throw pastLimit(MAX_DEPTH, 'components one inside another');
  const header = source.read(origin, HEADER_BYTES, 'the header').seek(4);
  const [version, isComponent] = [header.u16(), header.u16() === 1];
  if (!isComponent && version !== 1) throw new Unreadable(`is wasm version ${version}, and only 1 is known.`);
  layout.addHeaders(origin, HEADER_BYTES);
  const sections = new Map<string, WasmSection>();
  for (const section of wasmSections(source, origin, end)) {
    const { id, headerStart, start, length } = section;
    const known = (isComponent ? COMPONENT_SECTIONS : MODULE_SECTIONS)[id];
    const name = section.name === null ? (known ?? `id ${id}`) : section.name || '[unnamed section]';
    layout.addHeaders(headerStart, start - headerStart);
    if (isComponent && NESTED.includes(id)) readModule(source, layout, start, start + length, depth + 1);
    else layout.addSection(name, start, length);
    // A custom section may take the name of a standard one.
    if (id !== 0 || name === 'name') sections.set(name, section);
    if (/^go[:.]buildid$/.test(name)) layout.isGo = true;
  }
  readFunctions(layout, (name) => {
    const section = sections.get(name);
    return section && source.read(section.start, section.length, `section ${name}`);
  });
}

export function readWasm(source: Source): Layout {
  const layout = new Layout('wasm');
  readModule(source, layout, 0, source.size, 0);
  return layout;
}
