import { threadId } from 'node:worker_threads';
import { serveTasks } from './thread-tasks.ts';

serveTasks({
  answer: () => 42,
  threadId: () => threadId,
  exit: () => process.exit(1),
  spin() {
    for (;;);
  },
});
