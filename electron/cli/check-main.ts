// `check` alone. It is built with its packages inside, since it runs at each commit and push, and loading the whole
// command line file by file would take a quarter of its time.
import { setFlagsFromString } from 'node:v8';
import { checkVerb } from './check.ts';
import { runProgram } from './program.ts';

// V8 would begin to optimise the parser during the first file, and a warm check ends before that pays.
setFlagsFromString('--wasm-tiering-budget=100000000');
// Once all is written, Node would still take its heap apart.
process.once('beforeExit', () => process.exit());

void runProgram([checkVerb]);
