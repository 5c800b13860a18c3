import { Layout } from './layout.ts';
import { type Cursor, type Source, Unreadable, damaged } from './source.ts';

const SECTIONS =
  'custom type import function table memory global export start element code data datacount tag'.split(' ');
const FUNCTION_NAMES = 1;

/** The bytes of one item of a vector. */
interface Entry {
  start: number;
  length: number;
}

function entries<T>(vector: Cursor | undefined, read: (item: Cursor) => T): (Entry & T)[] {
  if (vector === undefined) return [];
  const found = [];
  for (let left = vector.leb(); left > 0; left--) {
    const start = vector.offset;
    found.push({ ...read(vector), start, length: vector.offset - start });
  }
  return found;
}

function countImportedFunctions(imports: Cursor | undefined): number {
  const skipType = (item: Cursor): unknown => [0x63, 0x64].includes(item.u8()) && item.leb();
  const skipLimits = (item: Cursor): void => {
    const flags = item.u8();
    item.leb();
    if (flags & 1) item.leb();
  };
  return entries(imports, (item) => {
    item.skip(item.leb());
    item.skip(item.leb());
    const kind = item.u8();
    if (kind === 1 || kind === 3) skipType(item);
    if (kind === 1 || kind === 2) skipLimits(item);
    if (kind === 3 || kind === 4) item.u8();
    if (kind === 0 || kind === 4) item.leb();
    return { kind };
  }).filter(({ kind }) => kind === 0).length;
}

export function readWasm(source: Source): Layout {
  const layout = new Layout('wasm');
  const file = source.read(0, source.size, 'the module');
  source.require(0, 8, 'the header');
  if (file.seek(4).u32() !== 1) throw new Unreadable('is not a core module of wasm version 1.');
  layout.addHeaders(0, 8);
  const sections = new Map<string, Cursor>();
  while (file.left > 0) {
    const start = file.offset;
    const [id, length] = [file.u8(), file.leb()];
    source.require(file.offset, length, 'a section');
    const body = file.take(length);
    const name = id === 0 ? body.text(body.leb()) : (SECTIONS[id] ?? `section ${id}`);
    layout.addHeaders(start, body.offset - start);
    layout.addSection(name, body.offset, body.left);
    sections.set(name, body);
  }
  const bodies = entries(sections.get('code'), (item) => ({ size: item.take(item.leb()).left }));
  if (bodies.length !== (sections.get('function')?.leb() ?? 0))
    throw damaged('it lacks the code of some functions');
  const imported = countImportedFunctions(sections.get('import'));
  for (const names = sections.get('name'); names !== undefined && names.left > 0;) {
    const [id, part] = [names.u8(), names.take(names.leb())];
    if (id !== FUNCTION_NAMES) continue;
    for (const entry of entries(part, (item) => ({ index: item.leb(), name: item.text(item.leb()) }))) {
      const body = bodies[entry.index - imported];
      if (body === undefined) continue;
      const symbol = layout.addSymbol({ name: entry.name, size: body.length });
      for (const { start, length } of [body, entry]) layout.charges.add(symbol, start, length);
    }
  }
  if (layout.symbols.length === 0)
    layout.note = 'It has no name section, so only its sections are known. Record it before it is stripped.';
  return layout;
}
