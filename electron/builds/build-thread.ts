import { type BinaryFacts, binaryFacts } from '../../shared/contract/binary-facts.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { readBinary } from '../binary/read-binary.ts';
import { serveTasks } from '../threads/thread-tasks.ts';
import type { Packed } from './build-rows.ts';
import { mergeLayers, unpackFacts } from './layers.ts';
import { packBuild } from './pack-build.ts';

/** Where a build's facts come from: a file on this machine, or what a client has packed. */
export type FactsSource = { file: string } | { upload: Uint8Array };

function checkUpload(upload: Uint8Array): BinaryFacts {
  try {
    return binaryFacts.parse(unpackFacts([upload]));
  } catch {
    throw new ConsoleError('usage', 'The upload is not the facts of a binary. Nothing was recorded.');
  }
}

const tasks = {
  async pack({ source, stack }: { source: FactsSource; stack: Uint8Array[] }): Promise<Packed> {
    return packBuild('file' in source ? await readBinary(source.file) : checkUpload(source.upload), stack);
  },
  mergeLayers,
};

export type BuildTasks = typeof tasks;
serveTasks(tasks);
