import { runGit } from './run-git.ts';

/** Each `Name <email>` as the given `.mailmap` maps it, in order. */
export async function mapPeople(
  mirrorDir: string,
  mailmapBlob: string | null,
  contacts: readonly string[],
): Promise<readonly string[]> {
  if (mailmapBlob === null || contacts.length === 0) return contacts;
  const args = ['-c', `mailmap.blob=${mailmapBlob}`, 'check-mailmap', '--stdin'];
  const output = await runGit(mirrorDir, args, { input: contacts.map((contact) => `${contact}\n`).join('') });
  return output.toString().split('\n', contacts.length);
}
