import type { MemberSettings } from '../../shared/contract/workspace.ts';
import type { DispatchSettings } from '../alerts/settings.ts';

export interface WorkspaceMember {
  name: string;
  git: string | null;
  /** Absolute. */
  path: string | null;
  branch: string | null;
  exclude: string[];
  /** Its table as written, without credentials. */
  shown: MemberSettings;
}

/** A workspace file, checked, with its defaults filled in. */
export interface Workspace extends DispatchSettings {
  /** Absolute. */
  file: string;
  name: string;
  members: WorkspaceMember[];
  pollMs: number;
  maxDeferMs: number;
  targetLagMs: number;
  fetchTimeoutMs: number;
  foldTimeoutMs: number;
  /** For each feed or lens with parameters: all of them as parsed, and as written those that differ from the default. */
  lenses: Record<string, { params: Record<string, unknown>; overrides: Record<string, unknown> }>;
  warnings: string[];
}
