export type Ecosystem = 'cargo' | 'npm' | 'python' | 'go';

/** Why a requirement is held against no other. Each reads well after a count. */
export type PassedOver =
  | 'from a path'
  | 'from git'
  | 'from a URL'
  | 'from another registry'
  | 'replaced'
  | 'indirect'
  | 'with a tag'
  | 'with an unreadable range'
  | 'with an unreadable marker'
  | 'from an unresolved catalog'
  | 'from an unresolved workspace'
  | 'in an unread file'
  | 'computed by the build'
  | 'in fixtures and examples';

export interface ManifestDep {
  /** The manifest. */
  path: string;
  ecosystem: Ecosystem;
  /**
   * `publishes`: the manifest's own package, with its version (empty if it states none) as `requirement`.
   * `maps`: an import name, with the path in the member that it stands for as `requirement`. Both may hold one `*`.
   * `sets`: a compiler's option for the manifest's folder and those below, with its value as `requirement`.
   * `calls`: an entry point, with its module's path, without root or ending, as `name`, and its dotted name there as `requirement`.
   */
  role: 'requires' | 'publishes' | 'maps' | 'sets' | 'calls';
  /** As its registry knows it, whatever the manifest calls it. Empty if the manifest's text does not show it. */
  name: string;
  /** As written, in the ecosystem's own syntax. Empty if it is passed over, since an address may hold credentials. */
  requirement: string;
  /** What a requirement is for. A package that must not be uploaded is `private`. */
  scope: 'runtime' | 'dev' | 'build' | 'peer' | 'optional' | 'indirect' | 'private';
  line?: number;
  passedOver?: PassedOver;
  /** The catalog or the workspace's table that holds its version. */
  inherited?: { path: string; line?: number };
  /** The names of the registries that it is taken from or kept to, if the manifest gives any. */
  registries?: string[];
  /** Python: when it applies, as a PEP 508 marker in which `python == "RANGE"` may also stand. */
  marker?: string;
  /** Python: the versions that its project runs on. */
  python?: string;
  /** What the package's source calls it, and the crate's root file or the module's folder, if the member holds that. */
  imported?: { as: string; from: string | null };
}
