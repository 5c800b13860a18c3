import { serveTasks } from './thread-tasks.ts';

serveTasks({
  answer: () => 42,
  exit: () => process.exit(1),
  spin() {
    for (;;);
  },
});
