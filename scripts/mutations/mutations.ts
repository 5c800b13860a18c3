import { chainMutations } from './chain.ts';
import { changeMutations } from './changes.ts';
import { dispatchMutations } from './dispatch.ts';
import { foldingMutations } from './folding.ts';
import type { Mutation } from './mutation.ts';

export const MUTATIONS: readonly Mutation[] = [
  ...chainMutations,
  ...dispatchMutations,
  ...foldingMutations,
  ...changeMutations,
];
