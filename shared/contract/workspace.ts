import { z } from 'zod';
import { nothing, time } from './define.ts';
import { member } from './ledger.ts';

export { PROTOCOL } from './protocol.ts';

/** A `[repos.NAME]` table. Credentials in `git` are hidden when read; leave them hidden to keep them. */
const memberSettings = z.object({
  name: z.string(),
  git: z.string().optional(),
  path: z.string().optional(),
  branch: z.string().optional(),
  exclude: z.array(z.string()).optional(),
  fixtures: z.array(z.string()).optional(),
  /** Only read: saving a member leaves them as they are. */
  binaries: z.array(z.string()).optional(),
});
export type MemberSettings = z.infer<typeof memberSettings>;

const workspaceInfo = z.object({
  name: z.string(),
  file: z.string(),
  dataDir: z.string(),
  pollMs: z.number(),
  maxDeferMs: z.number(),
  targetLagMs: z.number(),
  members: z.array(memberSettings),
});
export type WorkspaceInfo = z.infer<typeof workspaceInfo>;

export const workspaceRequests = {
  /** The first request on a connection. */
  'engine.hello': {
    params: z.object({
      protocol: z.int(),
      version: z.string().max(100),
      operator: z.string().max(200),
      /** A `window` gets events too, and shows notifications. */
      watch: z.enum(['nothing', 'events', 'window']).default('nothing'),
    }),
    result: z.object({
      protocol: z.number(),
      version: z.string(),
      workspace: z.string(),
      host: z.string(),
      pid: z.number(),
      now: time,
    }),
  },
  'workspace.get': { params: nothing, result: workspaceInfo },
  /** Fetches and republishes one member or all. It answers when that is done or, without `wait`, at once. */
  'members.fetch': {
    params: z.object({ repo: z.string().optional(), wait: z.boolean().default(true) }),
    result: z.array(member),
  },
  /** Adds a member, or with `replace` edits the one of that name, in the workspace file. */
  'members.save': {
    params: z.object({
      member: memberSettings,
      replace: z.string().optional(),
      /** The member as it was when the edit began. What others have changed since then stays. */
      base: memberSettings.optional(),
    }),
    result: nothing,
  },
  'members.remove': { params: z.object({ name: z.string() }), result: nothing },
};

export const memberRequests = {
  /** Files that are out of the lenses or were read only in part, each with its reason. */
  'members.skippedFiles': {
    params: z.object({ repo: z.string(), limit: z.int().min(1).max(5000).default(500) }),
    result: z.object({
      total: z.number(),
      files: z.array(z.object({ path: z.string(), reason: z.string() })),
    }),
  },
};

export const workspaceEvents = { 'workspace.changed': nothing };
