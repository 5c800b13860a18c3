import type { FileLine, ForgeKind } from '../../shared/links.ts';
import { hideCredentials } from '../workspace/credentials.ts';

/** A repository's home page. */
export interface Site {
  host: string;
  /** With no credentials, query or slash at its end. */
  home: string;
}

/** `git@host:owner/name`, as git reads it: a colon before any slash. One letter before it is a Windows drive. */
const SCP_FORM = /^(?:[^/@]+@)?([\w.-]{2,}):(?!\/\/|:)\/?(.+)$/;
const WEB_SCHEMES = ['https:', 'http:'];
const OTHER_SCHEMES = ['ssh:', 'git+ssh:', 'ssh+git:', 'git:'];
/** The hosts for ssh on port 443, and the usual alias of a second account, such as `github.com-work`. */
const SSH_NAME = /^(?:ssh\.|altssh\.)?(github\.com|gitlab\.com)(?:-[\w-]+)?$/;

const KINDS: [ForgeKind, RegExp][] = [
  ['github', /(^|[.-])github[.-]|\.ghe\.com$/],
  ['gitlab', /(^|[.-])gitlab[.-]/],
  ['forgejo', /(^|[.-])(forgejo|gitea|codeberg)[.-]/],
];

/** A forge draws some files, such as Markdown, without their lines unless the query asks for the source. */
const PAGES: Record<ForgeKind, { commit: string; file: string; query: string }> = {
  github: { commit: 'commit', file: 'blob', query: 'plain=1' },
  gitlab: { commit: '-/commit', file: '-/blob', query: 'plain=1' },
  forgejo: { commit: 'commit', file: 'src/commit', query: 'display=source' },
};

/** Null for a folder, or any address that names no owner and repository on a host. */
export function siteOf(address: string): Site | null {
  const url = URL.parse(hideCredentials(address).replace(SCP_FORM, 'ssh://$1/$2'));
  if (url === null || ![...WEB_SCHEMES, ...OTHER_SCHEMES].includes(url.protocol)) return null;
  const name = url.hostname.toLowerCase();
  // The port of ssh is not the web site's.
  const site = URL.parse(
    WEB_SCHEMES.includes(url.protocol) ? url.origin : `https://${SSH_NAME.exec(name)?.[1] ?? name}`,
  );
  const path = url.pathname.replace(/(\.git)?\/*$/, '');
  // An "@" in the path would be the end of a password that has a slash in it.
  const isRepository = /^(\/[^/@]+){2,}$/.test(path) && !`${url.search}${url.hash}`.includes('@');
  return site !== null && isRepository ? { host: site.host, home: site.origin + path } : null;
}

export function guessForgeKind(host: string): ForgeKind | null {
  return KINDS.find(([, pattern]) => pattern.test(host))?.[0] ?? null;
}

function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** The page of a commit, or of a line as it stands in that commit. */
export function forgeLink({ home }: Site, kind: ForgeKind, commit: string, at?: FileLine): string {
  const pages = PAGES[kind];
  return at === undefined
    ? `${home}/${pages.commit}/${commit}`
    : `${home}/${pages.file}/${commit}/${encodePath(at.path)}?${pages.query}#L${at.line}`;
}
