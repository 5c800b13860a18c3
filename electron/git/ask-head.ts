import { type SourceOptions, runGitOnSource } from './run-git.ts';

/** It asks the source for the refs that start with HEAD, and matches none of them. */
const REFSPEC = 'HEAD*-none:refs/none/*';

const REQUEST = /^packet: +\S+> ref-prefix HEAD$/;
// Version 2 of the protocol, and version 0, where a NUL and a list of capabilities follow.
const HEAD = /^packet: +\S+< ([\da-f]{40,64}) HEAD(?:$| |\\0)/;
const TARGET = /(?: symref-target:|(?: |\\0)symref=HEAD:)refs\/heads\/(\S+)/;

/**
 * A source's HEAD, without its other refs. `ls-remote` cannot ask for that: it downloads every ref and then filters,
 * and `--heads` leaves HEAD out. A fetch can but does not print it, so it is read from the packets, which
 * gitprotocol-v2(5) specifies. It is `unborn` if HEAD points at nothing, and `unknown` if the packets do not tell.
 */
export async function askHead(
  options: SourceOptions & { address: string },
): Promise<{ head: string; branch: string | null } | 'unborn' | 'unknown'> {
  let asked = false;
  let answer: string | undefined;
  const takeLine = (line: string): boolean => {
    asked ||= REQUEST.test(line);
    if (HEAD.test(line)) answer = line;
    return line.startsWith('packet: ');
  };
  await runGitOnSource(
    [
      'fetch',
      '--dry-run',
      '--no-tags',
      '--no-prune',
      '--no-recurse-submodules',
      '--',
      options.address,
      REFSPEC,
    ],
    { ...options, tracePackets: true, takeLine },
  );
  const head = HEAD.exec(answer ?? '')?.[1];
  if (head === undefined) return asked ? 'unborn' : 'unknown';
  const target = TARGET.exec(answer ?? '')?.[1];
  return { head, branch: target === undefined ? null : unescapeBytes(target) };
}

/** The trace has each byte over 127 in octal, widened to 32 bits where C's `char` is signed. */
function unescapeBytes(text: string): string {
  const bytes = text.replace(/\\(?:37777777)?([0-7]{3})/g, (_, octal: string) =>
    String.fromCharCode(parseInt(octal, 8) & 0xff),
  );
  return Buffer.from(bytes, 'latin1').toString();
}
