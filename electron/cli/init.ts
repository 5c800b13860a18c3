import { resolve } from 'node:path';
import { plural } from '../../shared/describe.ts';
import { createWorkspaceFile } from '../workspace/edit-workspace-file.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, localVerb } from './verb.ts';

export const initVerb: Verb = (program) =>
  localVerb(program, 'init', 'write a workspace file')
    .argument('<name>', "the workspace's name")
    .argument('[repos...]', 'git addresses, or folders of repositories')
    .action(async (name: string, repos: string[], options: CommonOptions) => {
      const file = resolve(options.workspace ?? 'nornir-workspace.toml');
      await createWorkspaceFile(file, name, repos);
      const members = readWorkspaceFile(file).members.map((member) => member.name);
      report(
        options,
        { file, workspace: name, members },
        () => `Wrote ${file} with ${plural(members.length, 'member')}. Next: nornir-console sync`,
      );
    });
