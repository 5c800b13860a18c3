import { useState, type ReactNode } from 'react';
import type { MemberSettings } from '../../shared/contract/workspace.ts';
import { act, navigate, request } from '../store/index.ts';
import { useSessionStore } from '../store/session.ts';
import { Button, Dialog, TextField } from '../ui/index.ts';
import { suggestedName, toForm, toSettings, type MemberForm } from './member-form.ts';

/** Adds a member or, given one, edits it. */
export function MemberDialog({ editing, onClose }: { editing?: MemberSettings; onClose(): void }): ReactNode {
  const remote = useSessionStore(({ session }) => session?.engine === 'remote');
  // `editing` follows the file, and the form does not.
  const [base] = useState(editing);
  const [form, setForm] = useState(toForm(editing));
  const bind = (field: keyof MemberForm): { value: string; onChange(value: string): void } => ({
    value: form[field],
    onChange: (value) => setForm((old) => ({ ...old, [field]: value })),
  });
  const member = toSettings(form);

  async function chooseFolder(): Promise<void> {
    const path = (await act('desktop.chooseFolder', {}))?.path;
    if (path) bind('path').onChange(path);
  }

  async function save(): Promise<void> {
    await request('members.save', { member, replace: editing?.name, base });
    if (member.name !== editing?.name) navigate({ pane: 'status', repo: member.name });
  }

  return (
    <Dialog
      title={editing ? `Edit ${editing.name}` : 'Add a member'}
      description="What you change is written to the workspace file. The rest stays as it is."
      width={520}
      onClose={onClose}
      submit={{ label: editing ? 'Save' : 'Add', disabled: !member.git && !member.path, run: save }}
    >
      <TextField label="Git address" placeholder="git@example.org:team/engine.git" {...bind('git')} />
      <TextField
        label={remote ? 'Path on the host' : 'Local path'}
        hint="A checkout or a bare repository, which is only read. Give an address, a path or both."
        after={!remote && <Button onClick={() => void chooseFolder()}>Choose…</Button>}
        {...bind('path')}
      />
      <TextField label="Name" placeholder={suggestedName(form)} {...bind('name')} />
      <TextField label="Branch" placeholder="The source's default branch" {...bind('branch')} />
      <TextField
        label="Exclude"
        lines={2}
        hint="One pattern a line, such as legacy/**"
        {...bind('exclude')}
      />
      <TextField
        label="Fixtures"
        lines={2}
        hint="Patterns of files that are read, but are no product code"
        {...bind('fixtures')}
      />
    </Dialog>
  );
}
