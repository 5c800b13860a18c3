// `check` alone. It is built with its packages inside, since it runs at each commit and push, and loading the whole
// command line file by file would take a quarter of its time.
import { setFlagsFromString } from 'node:v8';
import { checkVerb } from './check.ts';
import { runProgram } from './program.ts';

// V8 is tuned for a process that lives long. A warm check ends before optimised code or a tidy heap would pay.
setFlagsFromString('--invocation-count-for-turbofan=50000');
setFlagsFromString('--semi-space-growth-factor=16');
setFlagsFromString('--no-incremental-marking');
// Once all is written, Node would still take its heap apart.
process.once('beforeExit', () => process.exit());

void runProgram([checkVerb]);
