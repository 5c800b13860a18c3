import picomatch from 'picomatch';

/** Patterns are globs from the repository's root. One that names a folder covers it; one without a slash, any depth. */
export function matchGlobs(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.flatMap((pattern) => {
    // To picomatch these would be a regular expression's, but `app/(auth)` is a folder.
    const bare = pattern.replace(/\/+$/, '').replace(/(?<!\\)[()|]/g, '\\$&');
    const glob = bare.includes('/') ? bare.replace(/^\.?\//, '') : `**/${bare}`;
    return [glob, `${glob}/**`];
  });
  return picomatch(globs, { dot: true, flags: 's' });
}
