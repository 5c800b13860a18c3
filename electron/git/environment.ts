type Environment = NodeJS.ProcessEnv;

const NO_FILE = '/dev/null'; // Git reads this name on Windows too.
const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

const NEEDED_TO_START =
  /^(PATH|PATHEXT|SYSTEMROOT|TEMP|TMP|TMPDIR|DEVELOPER_DIR|GIT_EXEC_PATH|(DY)?LD_LIBRARY_PATH)$/i;
const REACHES_A_SOURCE = /^GIT_(SSH|SSL_|PROXY_|HTTP_|ASKPASS|CONFIG_|ALLOW_PROTOCOL|EXEC_PATH)/i;

// By default glibc gives each large buffer back at once, and a fifth of a log's time goes to page faults.
const KEEP_BUFFERS = {
  GLIBC_TUNABLES: `glibc.malloc.mmap_threshold=${8 * 2 ** 20}:glibc.malloc.trim_threshold=${32 * 2 ** 20}`,
};

function inherited(keep: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => keep(name)));
}

export function asOptions(settings: Record<string, string>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
}

/** Nothing of the user's: without HOME git finds no global attributes either. */
export function mirrorEnvironment(gitDir: string): Environment {
  return {
    ...KEEP_BUFFERS,
    ...inherited((name) => NEEDED_TO_START.test(name)),
    GIT_DIR: gitDir,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: NO_FILE,
    GIT_ATTR_NOSYSTEM: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_FLUSH: '0',
    // Not reftable, whatever git's default: a mirror has one branch, which is then read without starting a git.
    GIT_DEFAULT_REF_FORMAT: 'files',
    LC_ALL: 'C',
  };
}

export const MIRROR_OPTIONS = asOptions({
  // Some versions of git read the head's attributes, and a commit's line counts would depend on later commits.
  'attr.tree': EMPTY_TREE,
  // Larger files count as binary, which bounds git's own memory.
  'core.bigFileThreshold': '32m',
  'core.deltaBaseCacheLimit': '48m',
});

/** The user's credentials, proxies and rewritten addresses, but no variable that points into a repository. */
export function sourceEnvironment(gitDir: string = NO_FILE): Environment {
  return {
    ...KEEP_BUFFERS,
    ...inherited((name) => !/^(GIT_|SSH_ASKPASS)/i.test(name) || REACHES_A_SOURCE.test(name)),
    GIT_DIR: gitDir,
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS_REQUIRE: 'never',
    LC_ALL: 'C',
  };
}

/** The user's own, with the variables by which a hook is told its repository, its index and its quarantine. */
export function userEnvironment(): Environment {
  return {
    ...inherited((name) => !/^GIT_\w+_PATHSPECS$/i.test(name)),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

/** Even a git that only reads the index would start a file monitor, and one that writes a copy of it a hook. */
export const USER_OPTIONS = asOptions({ 'core.hooksPath': NO_FILE, 'core.fsmonitor': 'false' });

const SOURCE_OPTIONS = asOptions({
  'core.hooksPath': NO_FILE,
  'core.fsmonitor': 'false',
  'core.useReplaceRefs': 'false',
  // A reflog would keep force-pushed commits for ever.
  'core.logAllRefUpdates': 'false',
  // Real histories hold malformed dates and modes, and nothing is ever checked out of a mirror.
  'fetch.fsckObjects': 'false',
  'fetch.writeCommitGraph': 'false',
  // It would start another git after each fetch, nearly always to do nothing.
  'maintenance.auto': 'false',
});

/** The address is also named as a remote's, which is what `includeIf "hasconfig:remote.*.url:…"` looks for. */
export function sourceOptions(address?: string): string[] {
  return [...SOURCE_OPTIONS, ...(address === undefined ? [] : asOptions({ 'remote.nornir.url': address }))];
}
