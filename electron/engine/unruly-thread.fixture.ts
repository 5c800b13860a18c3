import { serveTasks } from './thread-tasks.ts';

export default serveTasks({
  answer: () => 42,
  exit: () => process.exit(1),
  spin() {
    for (;;);
  },
});
