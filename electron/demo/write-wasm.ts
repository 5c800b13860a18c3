/** A function from two i64 to one. */
export interface WasmFunction {
  name: string;
  /** Each is multiplied by the second argument, and added to the first. */
  terms: number[];
}

const [I64, FUNCTION_TYPE, FUNCTION_NAMES] = [0x7e, 0x60, 1];
const SECTION = { custom: 0, type: 1, function: 3, code: 10 };
const OP = { end: 0x0b, localGet: 0x20, const: 0x42, add: 0x7c, mul: 0x7e };

/** LEB128. A signed number needs the top bit of its last group for the sign. */
function leb(value: number, lastBelow = 128): number[] {
  return value < lastBelow ? [value] : [(value % 128) + 128, ...leb(Math.floor(value / 128), lastBelow)];
}

const sized = (bytes: number[]): number[] => leb(bytes.length).concat(bytes);
const vector = (items: number[][]): number[] => leb(items.length).concat(items.flat());
const text = (name: string): number[] => sized([...Buffer.from(name)]);

function bodyOf({ terms }: WasmFunction): number[] {
  const sum = terms.flatMap((term) => [OP.localGet, 1, OP.const, ...leb(term, 64), OP.mul, OP.add]);
  return sized([...vector([]), OP.localGet, 0, ...sum, OP.end]);
}

/** A valid module of these functions, with a name section. */
export function writeWasm(functions: WasmFunction[]): Buffer {
  const names = vector(functions.map(({ name }, index) => [...leb(index), ...text(name)]));
  const sections: [number, number[]][] = [
    [SECTION.type, vector([[FUNCTION_TYPE, ...vector([[I64], [I64]]), ...vector([[I64]])]])],
    [SECTION.function, vector(functions.map(() => [0]))],
    [SECTION.code, vector(functions.map(bodyOf))],
    [SECTION.custom, text('name').concat(FUNCTION_NAMES, sized(names))],
  ];
  return Buffer.from(
    [...Buffer.from('\0asm\x01\0\0\0')].concat(...sections.map(([id, body]) => [id, ...sized(body)])),
  );
}
