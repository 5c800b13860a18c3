// `check` alone. It is built with its packages inside, since it runs at each commit and push, and loading the whole
// command line file by file would take a quarter of its time.
import { checkVerb } from './check.ts';
import { runProgram } from './program.ts';

// Once all is written, Node would still take its heap apart.
process.once('beforeExit', () => process.exit());

void runProgram([checkVerb]);
