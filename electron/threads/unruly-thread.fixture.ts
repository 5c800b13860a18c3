import { threadId } from 'node:worker_threads';
import { runGit } from '../git/run-git.ts';
import { serveTasks } from './thread-tasks.ts';

serveTasks({
  answer: () => 42,
  threadId: () => threadId,
  swell: () => new Array(1e7).fill(0.5).length,
  exit: () => process.exit(1),
  log: (mirrorDir: string) => runGit(mirrorDir, ['log']),
  spin() {
    for (;;);
  },
});
