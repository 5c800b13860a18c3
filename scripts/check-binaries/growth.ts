import { mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '../../electron/git/repository.fixture.ts';
import type { SizeChange } from '../../shared/binary-views.ts';
import type { Outcome } from '../check-lenses/check.ts';
import { outputOf } from './programs.ts';

const CLI = join(import.meta.dirname, '../../electron/cli/main.ts');
const [COPIES_BEFORE, COPIES_AFTER] = [2, 8];

interface Program {
  generic: string;
  /** With that many instantiations of the generic. */
  files(copies: number): Record<string, string>;
  build(out: string): [program: string, ...args: string[]];
}

const RUST_TYPES = ['u8', 'u16', 'u32', 'u64', 'i8', 'i16', 'i32', 'i64'];
const rust = (...flags: string[]): Program => ({
  generic: 'app::report',
  files: (copies) => ({
    'main.rs': `use std::{fmt::Display, str::FromStr};

#[inline(never)]
fn report<T: Copy + Default + Display + FromStr + PartialOrd>(words: &[String]) {
    let (mut best, mut rises, mut skipped) = (T::default(), 0, 0);
    for (place, word) in words.iter().enumerate() {
        match word.parse::<T>() {
            Ok(value) if value > best => {
                println!("{place}: {best} rises to {value}");
                (best, rises) = (value, rises + 1);
            }
            Ok(value) => println!("{place}: {value} stays under {best}"),
            Err(_) => skipped += 1,
        }
    }
    println!("{}: {best} after {rises} rises, {skipped} skipped", std::any::type_name::<T>());
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
${RUST_TYPES.slice(0, copies)
  .map((type) => `    report::<${type}>(&words);\n`)
  .join('')}}
`,
  }),
  build: (out) => ['rustc', '--edition=2021', '-O', '--crate-name=app', ...flags, 'main.rs', '-o', out],
});

const GO_TYPES = ['uint8', 'uint16', 'uint32', 'uint64', 'int8', 'int16', 'int32', 'int64'];
const go = (...flags: string[]): Program => ({
  generic: 'main.report',
  files: (copies) => ({
    'go.mod': 'module example.com/app\n\ngo 1.21\n',
    'main.go': `package main

//go:noinline
func report[T ${GO_TYPES.join(' | ')}](values []T) {
	var best T
	for place, value := range values {
		if value > best {
			println(place, best, "rises to", value)
			best = value
		} else {
			println(place, value, "stays under", best)
		}
	}
	println("the best is", best)
}

func main() {
${GO_TYPES.slice(0, copies)
  .map((type) => `\treport([]${type}{1, 3, 2})\n`)
  .join('')}}
`,
  }),
  build: (out) => ['go', 'build', ...flags, '-o', out, '.'],
});

export const PROGRAMS: Record<string, Program> = {
  'Rust, default mangling': rust(),
  'Rust, v0 mangling': rust('-Csymbol-mangling-version=v0'),
  Go: go(),
  'Go, stripped': go('-ldflags=-s -w'),
};

/** Builds the program at two commits, and asks the command line what grew. */
export function checkGrowth({ generic, files, build }: Program, scratch: string): Outcome {
  const folder = mkdtempSync(join(scratch, 'growth-'));
  const repository = createRepository(join(folder, 'app'));
  const [old = '', fresh = ''] = [COPIES_BEFORE, COPIES_AFTER].map((copies) => {
    repository.commit(`Report ${copies} types`, files(copies));
    const out = join(folder, `app-${copies}`);
    const [program, ...args] = build(out);
    outputOf(program, args, { cwd: join(folder, 'app') });
    return out;
  });
  const { rows } = JSON.parse(outputOf(process.execPath, [CLI, 'binary', 'diff', old, fresh, '--json'])) as {
    rows: SizeChange[];
  };
  const growth = statSync(fresh).size - statSync(old).size;
  const total = rows.reduce((sum, { delta }) => sum + delta, 0);
  const first = rows.find(({ copiesAfter }) => copiesAfter > 0);
  return {
    agreement: [
      `the file grew by ${growth} bytes, and the rows sum to ${total}`,
      `the first function is ${first?.name}: ${first?.delta} bytes more, from ${first?.copiesBefore} copies to ${first?.copiesAfter}`,
    ],
    disagreements: [],
    passed:
      total === growth &&
      first?.name === generic &&
      first.copiesBefore === COPIES_BEFORE &&
      first.copiesAfter === COPIES_AFTER,
  };
}
