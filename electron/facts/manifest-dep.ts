export type Ecosystem = 'cargo' | 'npm' | 'python' | 'go';

export interface ManifestDep {
  /** The manifest. */
  path: string;
  ecosystem: Ecosystem;
  /**
   * `publishes`: the manifest's own package, with its version (empty if it states none) as `requirement`.
   * `maps`: an import name, with the path in the member that it stands for as `requirement`. Both may hold one `*`.
   * `sets`: a compiler's option for the manifest's folder and those below, with its value as `requirement`.
   */
  role: 'requires' | 'publishes' | 'maps' | 'sets';
  /** As its registry knows it, whatever the manifest calls it. */
  name: string;
  /** As written, in the ecosystem's own syntax. */
  requirement: string;
  /** What a requirement is for. A package that must not be uploaded is `private`. */
  scope: 'runtime' | 'dev' | 'build' | 'peer' | 'optional' | 'indirect' | 'private';
}
