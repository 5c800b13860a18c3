import { messageOf } from '../../shared/errors.ts';
import { GitStalled } from '../git/run-git.ts';
import { hideCredentialsOf } from './credentials.ts';

/** Why a member cannot be fetched, and what to do. Neither text holds credentials. */
export class FetchError extends Error {
  readonly remedy: string;

  constructor(message: string, remedy: string) {
    super(message);
    this.remedy = remedy;
  }
}

const MESSAGE_LIMIT_CHARS = 500;
const TRY_BY_HAND = 'Run git ls-remote on its address, as the user that runs the engine, to see more.';
const STALLED =
  'It made no progress in that time. Check the host and the network, or raise console.fetch_timeout.';
const PARTIAL_CLONE = [
  'The source is a partial clone (git clone --filter), which lacks files of its own history',
  'Give the member the git address that it was cloned from and no path, or the path of a full clone.',
] as const;

const REMEDIES: [symptom: RegExp, remedy: string][] = [
  [/git could not be started/, 'Install git 2.32 or later, and put it on the PATH.'],
  [/no space left|quota exceeded|out of diskspace/i, "Free some space on the data folder's disk."],
  [
    /host key verification|host identification has changed/i,
    'Connect to the host once with ssh, as the user that runs the engine, and check its key.',
  ],
  [
    /could not read (username|password)|authentication failed|permission denied \(|access denied|error: 40[13]/i,
    'The console never asks for a password. Give git a credential helper, or ssh a key in its agent.',
  ],
  [/dubious ownership/i, "Another user owns it. If you trust them, add it to git's safe.directory."],
  [
    /certificate|untrusted.root/i,
    "Check the server's certificate, or name its authority in git's http.sslCAInfo.",
  ],
  [
    /could not resolve|(failed|unable) to (connect|look up)|connection (refused|reset|timed out)|unreachable|error: 5\d\d/i,
    'Check the network, the proxy and the host name.',
  ],
  [
    /not found|not appear to be a git repository|does not exist/i,
    'Check its git address or path in the workspace file, and that you may read the repository.',
  ],
  // Last, since a source that refuses for one of the reasons above also hangs up.
  [
    /ssl|tls|broken pipe|early eof|hung up|disconnect|connection (to \S+ )?closed|empty reply|rpc failed|corrupted mac/i,
    'The connection broke off. Check the network and the proxy. The next poll tries again.',
  ],
];

// Git's general advice, which follows the line that names the cause.
const BOILERPLATE =
  /^(hint:|Please make sure|and the repository exists|fatal: Could not read from remote repository|@+$|$)/;

export function toFetchError(error: unknown, address: string): FetchError {
  if (error instanceof FetchError) return error;
  const said = hideCredentialsOf(address, messageOf(error));
  if (error instanceof GitStalled) return new FetchError(said, STALLED);
  // Git goes on to speak of possible corruption.
  if (/lazy fetching disabled|from promisor remote/.test(said)) return new FetchError(...PARTIAL_CLONE);
  const lines = said.split(/[\r\n]+/).map((line) => line.replace(/\p{Cc}/gu, ' ').trim());
  const telling = lines.filter((line) => !BOILERPLATE.test(line));
  const message = (telling.length > 0 ? telling : lines).map((line) => line.replace(/^(fatal|error): /, ''));
  // An address may hold any word, so quoted text is no symptom.
  const symptoms = said.replace(/ '[^'\n]*'/g, '');
  const remedy = REMEDIES.find(([symptom]) => symptom.test(symptoms))?.[1] ?? TRY_BY_HAND;
  return new FetchError(message.join(' ').slice(0, MESSAGE_LIMIT_CHARS), remedy);
}
