import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { DAY_MS, HOUR_MS } from '../../shared/time.ts';
import { saveFile } from '../workspace/save-file.ts';
import { WORKSPACE_FILE_NAME } from '../workspace/workspace-file.ts';
import { ensureRepository } from './grow-repository.ts';
import type { Project } from './invent-history.ts';

export interface WorkspaceShape {
  name: string;
  members: number;
  /** Of each member, on average; so is `files`. */
  commits: number;
  files: number;
  /** Of each member, in its last weeks, on top of `commits`. */
  agentCommits?: number;
  /** When the last commits are dated. */
  nowMs: number;
  poll: string;
  binariesOf?(project: Project): string[];
}

export interface GeneratedWorkspace {
  workspaceFile: string;
  members: { dir: string; project: Project }[];
}

// The two Rust members disagree about `rand`, and the engine is left behind on an old protocol.
// Each one's agents start elsewhere in the round, so that the demo's first pushes all differ.
const KINDS: (Omit<Project, 'files'> & { size: number })[] = [
  {
    name: 'engine',
    language: 'rust',
    size: 1.4,
    requires: { protocol: '0.1', rand: '0.8', serde: '1.0' },
    agents: { firstMistake: 'dead', older: { rand: '0.7' } },
  },
  {
    name: 'protocol',
    language: 'rust',
    size: 0.7,
    requires: { rand: '0.9', serde: '1.0.190' },
    agents: { firstMistake: 'downgrade', older: { serde: '1.0.150' } },
  },
  {
    name: 'dashboard',
    language: 'typescript',
    size: 1.1,
    requires: { react: '^19.0.0', zod: '^4.0.0' },
    agents: { firstMistake: 'cycle', older: { zod: '^3.22.0' } },
  },
  {
    name: 'pipeline',
    language: 'python',
    size: 1,
    requires: { httpx: '>=0.27', pydantic: '>=2,<3' },
    agents: { firstMistake: 'complex', older: { httpx: '>=0.23' } },
  },
  {
    name: 'gateway',
    language: 'go',
    size: 0.8,
    requires: { 'example.org/tracing': 'v1.4.0' },
    agents: { firstMistake: 'untest', older: { 'example.org/tracing': 'v1.2.0' } },
  },
];
const HISTORY_MS = 540 * DAY_MS;
const AGENTS_MS = 28 * DAY_MS;
const GITS_AT_ONCE = 4;

function memberTable(name: string, binaries: string[]): string {
  const built = binaries.length === 0 ? '' : `binaries = ${JSON.stringify(binaries)}\n`;
  return `[repos.${name}]\npath = "repositories/${name}.git"\n${built}`;
}

/** Makes a workspace of made-up repositories in `folder`. Whatever is there from an earlier call is kept. */
export async function generateWorkspace(folder: string, shape: WorkspaceShape): Promise<GeneratedWorkspace> {
  const members = await pLimit(GITS_AT_ONCE).map(Array(shape.members).keys(), async (at) => {
    const { size, ...kind } = KINDS[at % KINDS.length] as (typeof KINDS)[number];
    const name = at < KINDS.length ? kind.name : `${kind.name}${Math.floor(at / KINDS.length) + 1}`;
    const project = { ...kind, name, files: Math.ceil(shape.files * size) };
    const dir = join(folder, 'repositories', `${name}.git`);
    const { nowMs, commits, agentCommits = 0 } = shape;
    await ensureRepository(
      dir,
      project,
      { by: 'people', commits: Math.ceil(commits * size), fromMs: nowMs - HISTORY_MS, toMs: nowMs },
      { by: 'agents', commits: agentCommits, fromMs: nowMs - AGENTS_MS, toMs: nowMs - size * 9 * HOUR_MS },
    );
    return { dir, project };
  });

  const workspaceFile = join(folder, WORKSPACE_FILE_NAME);
  if (!existsSync(workspaceFile)) {
    const tables = [
      `[workspace]\nname = "${shape.name}"\n`,
      ...members.map(({ project }) => memberTable(project.name, shape.binariesOf?.(project) ?? [])),
      // The generated modules are small, and grow in small steps.
      '[findings.binary_growth]\nmax_growth = "1.5%"\n',
      `[console]\npoll = "${shape.poll}"\n`,
    ];
    await saveFile(workspaceFile, tables.join('\n'));
  }
  return { workspaceFile, members };
}
