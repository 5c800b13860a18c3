export type AuthorKind = 'person' | 'bot' | 'agent';

/** One whom a commit names as its author, or in a trailer. Name and address are as `.mailmap` maps them. */
export interface Author {
  name: string;
  /** In lower case. It may be empty. */
  email: string;
  kind: AuthorKind;
}

/** The trailers that name an author, in lower case. */
export const TRAILERS = ['co-authored-by', 'assisted-by', 'generated-by'] as const;
export type Trailer = (typeof TRAILERS)[number];

/** `[people]` of the workspace file. An entry of the first three lists is an address, a name or `*@domain`. */
export interface PeopleSettings {
  persons: string[];
  bots: string[];
  agents: string[];
  join_names: boolean;
  namesakes: string[];
}

export const DEFAULT_PEOPLE: PeopleSettings = {
  persons: [],
  bots: [],
  agents: [],
  join_names: true,
  namesakes: [],
};

export const KIND_LISTS = { persons: 'person', bots: 'bot', agents: 'agent' } as const;

const AGENT_ADDRESSES = setOf(`
  noreply@anthropic.com claude@anthropic.com codex@openai.com noreply@openai.com copilot@github.com
  cursoragent@cursor.com aider@aider.chat noreply@aider.chat openhands@all-hands.dev amp@ampcode.com
  noreply@opencode.ai gemini-cli@google.com qwen-coder@alibabacloud.com agent@warp.dev crush@charm.land
  oz-agent@warp.dev junie@jetbrains.com roomote@roocode.com`);
/** GitHub accounts, as in `123+ACCOUNT@users.noreply.github.com`. */
const AGENT_ACCOUNTS = setOf(`
  copilot copilot[bot] copilot-swe-agent[bot] claude[bot] anthropic-claude[bot] claude-code-action[bot] cursor[bot]
  cursoragent openai-codex[bot] chatgpt-codex-connector[bot] gemini-code-assist[bot] google-labs-jules[bot]
  amazon-q-developer[bot] devin-ai-integration[bot] cline[bot] continue[bot] sourcegraph-cody[bot] jetbrains-ai[bot]
  coderabbitai[bot] factory-droid[bot] sweep-ai[bot] 242468646+claude 242516109+codex`);
const BOT_ADDRESSES = setOf(`
  bors@rust-lang.org homu@barosl.com action@github.com actions@github.com github-actions@github.com
  actions@users.noreply.github.com github-actions@users.noreply.github.com support@dependabot.com
  renovate@whitesourcesoftware.com support@greenkeeper.io noreply@weblate.org hosted@weblate.org support@crowdin.com`);
// Not any "bot" at the end of a word, or after a dot: Talbot and J. Bot are people.
const BOT_ADDRESS = /\[bot\]|(^|[-_+])(ro)?bot([-_][^@]*)?@/;

/** What a machine or a tutorial calls whoever has not said their name. */
const PLACEHOLDER_NAMES = new Set([
  ...setOf(`
    root admin administrator user username name unknown none null nobody anonymous guest owner default system me
    dev developer author test tester git github gitlab ghost build builder ci runner jenkins deploy localhost
    ubuntu debian centos fedora ec2-user azureuser vagrant docker vscode codespace node pi apple mac macbook pc
    lenovo dell hp asus`),
  ...['your name', 'user name', 'first last', 'firstname lastname', 'john doe', 'jane doe', 'test user'],
  ...['(no author)', 'no author', 'unknown user', 'deleted user', 'cloud user', 'system administrator'],
]);

function setOf(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Case, spacing and the Unicode form of accents make no other name. */
export function plainName(name: string): string {
  return name.normalize().toLowerCase().replace(/\s+/g, ' ').trim();
}

/** A name alone decides nothing, but for GitHub's `[bot]`: Claude and Devin are people's names too. */
function kindByAddress(name: string, email: string): AuthorKind {
  const [, number = '', account = ''] = /^(\d+\+)?(.*)@users\.noreply\.github\.com$/.exec(email) ?? [];
  if (AGENT_ADDRESSES.has(email) || AGENT_ACCOUNTS.has(account) || AGENT_ACCOUNTS.has(number + account))
    return 'agent';
  return BOT_ADDRESSES.has(email) || BOT_ADDRESS.test(email) || name.endsWith('[bot]') ? 'bot' : 'person';
}

/** Tells people from bots and agents, and which names can stand for one person. */
export class AuthorRules {
  readonly #settings: PeopleSettings;
  readonly #kinds = new Map<string, AuthorKind>();
  readonly #namesakes: Set<string>;

  constructor(settings: PeopleSettings) {
    this.#settings = settings;
    this.#namesakes = new Set(settings.namesakes.map(plainName));
    for (const [list, kind] of Object.entries(KIND_LISTS))
      for (const entry of settings[list as keyof typeof KIND_LISTS]) this.#kinds.set(plainName(entry), kind);
  }

  /** `contact` is `Name <email>`. With no `trailer` it is the commit's own author. */
  authorOf(contact: string, trailer?: Trailer): Author {
    const bracket = contact.indexOf('<');
    const [name, email] = [contact.slice(0, bracket).trim(), contact.slice(bracket + 1, -1).toLowerCase()];
    const isTool = trailer === 'assisted-by' || trailer === 'generated-by';
    const kind =
      this.#kinds.get(email) ??
      this.#kinds.get(plainName(name)) ??
      this.#kinds.get(`*${email.slice(email.lastIndexOf('@'))}`) ??
      (isTool ? 'agent' : kindByAddress(name, email));
    return { name, email, kind };
  }

  /** Whether two addresses with this plain name are one person. */
  joins(name: string): boolean {
    return (
      this.#settings.join_names &&
      /\p{L}.*\p{L}/u.test(name) &&
      !PLACEHOLDER_NAMES.has(name) &&
      !this.#namesakes.has(name)
    );
  }
}

/** What tells authors apart before any are joined by name. */
export function addressOf({ name, email }: Author): string {
  return email || name;
}
