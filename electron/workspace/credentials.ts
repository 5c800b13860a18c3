const HIDDEN = '***';

// A pasted password may hold a bare "@", "/" or space. A colon with only digits before the next "/" is a port.
const USER_INFO = /([a-z][a-z\d+.-]{0,20}:\/\/)([^\s/]*|[^\s/:@[]*:(?!\d+[/'\s])[^@\n]*)@/gi;
const QUERY = /(https?:\/\/[^\s?]*\?)([^\s'"]+)/gi;

function isPlainSshUser(scheme: string, userInfo: string): boolean {
  return /ssh/i.test(scheme) && !userInfo.includes(':');
}

/** Text with the user name, password and query of each address in it hidden. A token may stand for any of them. */
export function hideCredentials(text: string): string {
  return text
    .replace(USER_INFO, (whole, scheme: string, userInfo: string) =>
      isPlainSshUser(scheme, userInfo) ? whole : `${scheme}${HIDDEN}@`,
    )
    .replace(QUERY, `$1${HIDDEN}`);
}

function userInfoOf(address: string): string | undefined {
  const [, scheme = '', userInfo = ''] = new RegExp(USER_INFO).exec(address) ?? [];
  return userInfo === '' || isPlainSshUser(scheme, userInfo) ? undefined : userInfo;
}

/** The same for git's messages, which may quote a piece of a malformed address on its own. */
export function hideCredentialsOf(address: string, text: string): string {
  const pieces = (userInfoOf(address) ?? '').split(/[:@/]/).filter((piece) => piece.length > 3);
  return pieces.reduce((hidden, piece) => hidden.replaceAll(piece, HIDDEN), hideCredentials(text));
}

/** An edited address with what was hidden put back, or null if that would send it to another host. */
export function restoreCredentials(edited: string, previous: string): string | null {
  if (!edited.includes(HIDDEN)) return edited;
  if (edited === hideCredentials(previous)) return previous;
  const origin = (address: string): string => address.split('/', 3).join('/');
  const userInfo = userInfoOf(previous);
  if (userInfo === undefined || origin(edited) !== origin(hideCredentials(previous))) return null;
  const restored = edited.replace(HIDDEN, () => userInfo);
  return restored.endsWith(`?${HIDDEN}`) ? null : restored;
}
