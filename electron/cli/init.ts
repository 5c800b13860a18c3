import { resolve } from 'node:path';
import { plural } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { FOLDS } from '../lenses/folds.ts';
import { createWorkspaceFile } from '../workspace/edit-workspace-file.ts';
import { WORKSPACE_FILE_NAME, readWorkspaceFile } from '../workspace/workspace-file.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, localVerb } from './verb.ts';

export const initVerb: Verb = (program) =>
  localVerb(program, 'init', 'write a workspace file')
    .argument('<name>', "the workspace's name")
    .argument('[repos...]', 'git addresses, or folders of repositories')
    .action(async (name: string, repos: string[], options: CommonOptions) => {
      if (/[/\\:]/.test(name)) {
        throw new ConsoleError(
          'usage',
          'The first word names the workspace, and cannot be a path or an address: nornir-console init NAME REPO...',
        );
      }
      const file = resolve(options.workspace ?? WORKSPACE_FILE_NAME);
      await createWorkspaceFile(file, name, repos);
      const members = readWorkspaceFile(file, FOLDS).members.map((member) => member.name);
      const sync = `nornir-console sync${options.workspace === undefined ? '' : ` --workspace "${file}"`}`;
      report(options, { file, workspace: name, members }, () =>
        [
          `Wrote ${file}: workspace ${name}, with ${plural(members.length, 'member')}.`,
          `Next: ${members.length === 0 ? 'add a [repos.NAME] table with a git address or a path, and run ' : ''}${sync}`,
        ].join('\n'),
      );
    });
