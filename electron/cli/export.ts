import type { Verb } from './verb.ts';

export const exportVerb: Verb = () => undefined;
