import type { Check } from '../check.ts';

export const codeChecks: readonly Check[] = [];
