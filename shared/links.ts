import { z } from 'zod';

export const forgeKind = z.enum(['github', 'gitlab', 'forgejo']);
export type ForgeKind = z.infer<typeof forgeKind>;
export const FORGE_TITLES: Record<ForgeKind, string> = {
  github: 'GitHub',
  gitlab: 'GitLab',
  forgejo: 'Forgejo',
};

/** Each is named by the scheme of its links. */
export const editor = z.enum(['vscode', 'vscodium', 'cursor', 'windsurf', 'zed', 'idea']);
export type Editor = z.infer<typeof editor>;
export const EDITOR_TITLES: Record<Editor, string> = {
  vscode: 'Visual Studio Code',
  vscodium: 'VSCodium',
  cursor: 'Cursor',
  windsurf: 'Windsurf',
  zed: 'Zed',
  idea: 'IntelliJ IDEA',
};

/** Where a member's code opens outside the window. What is null has yet to be chosen. */
export const memberLinks = z.object({
  /** Null if the member's address leads to no web site. */
  forge: z.object({ host: z.string(), kind: forgeKind.nullable() }).nullable(),
  editor: editor.nullable(),
  /** A folder on the operator's machine. */
  checkout: z.string().nullable(),
});
export type MemberLinks = z.infer<typeof memberLinks>;

export const commitId = z.string().regex(/^([\da-f]{40}|[\da-f]{64})$/, 'write a full commit id');

/** A line of a repository's file, by a path that cannot lead out of the repository. */
export const fileLine = z.object({
  path: z
    .string()
    .refine(
      (path) => path.isWellFormed() && path.split(/[/\\]/).every((part) => !/^\.{0,2}$|\p{Cc}/u.test(part)),
      'write a path inside the repository',
    ),
  line: z.int().min(1),
});
export type FileLine = z.infer<typeof fileLine>;
