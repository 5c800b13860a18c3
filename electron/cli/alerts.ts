import type { Verb } from './verb.ts';

export const alertsVerb: Verb = () => undefined;
