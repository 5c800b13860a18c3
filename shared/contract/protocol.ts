/** Raised only for a change that an older peer cannot follow. */
export const PROTOCOL = 1;
