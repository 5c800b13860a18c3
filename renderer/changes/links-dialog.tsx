import { type ReactNode, useState } from 'react';
import {
  type Editor,
  editor as editors,
  EDITOR_TITLES,
  FORGE_TITLES,
  forgeKind,
  type ForgeKind,
  type MemberLinks,
} from '../../shared/links.ts';
import { act, request } from '../store/index.ts';
import { Button, Dialog, Facts, Select, TextField } from '../ui/index.ts';

interface LinksDialogProps {
  repo: string;
  links: MemberLinks;
  /** What it asks about. */
  asks: { forge: boolean; editor: boolean };
  /** What to do once the choices are saved. */
  onSaved(): Promise<unknown>;
  submitLabel: string;
  onClose(): void;
}

export function LinksDialog({
  repo,
  links,
  asks,
  onSaved,
  submitLabel,
  onClose,
}: LinksDialogProps): ReactNode {
  const [forge, setForge] = useState<ForgeKind>(links.forge?.kind ?? 'gitlab');
  const [editor, setEditor] = useState<Editor>(links.editor ?? 'vscode');
  const [checkout, setCheckout] = useState(links.checkout ?? '');
  const host = asks.forge ? links.forge?.host : undefined;

  async function run(): Promise<void> {
    await request('desktop.setLinks', {
      repo,
      ...(host !== undefined && { forge }),
      ...(asks.editor && { editor, checkout: checkout.trim() || undefined }),
    });
    await onSaved();
  }

  async function browse(): Promise<void> {
    setCheckout((await act('desktop.chooseFolder', {}))?.path ?? checkout);
  }

  return (
    <Dialog
      title={`Where ${repo} opens`}
      description="This machine remembers your choice."
      submit={{ label: submitLabel, run }}
      onClose={onClose}
    >
      <Facts
        facts={{
          Forge: host && (
            <span className="inline">
              <Select
                label="Forge"
                value={forge}
                options={forgeKind.options.map((value) => ({ value, label: FORGE_TITLES[value] }))}
                onChange={setForge}
              />
              <span className="muted truncate">at {host}</span>
            </span>
          ),
          Editor: asks.editor ? (
            <Select
              label="Editor"
              value={editor}
              options={editors.options.map((value) => ({ value, label: EDITOR_TITLES[value] }))}
              onChange={setEditor}
            />
          ) : null,
        }}
      />
      {asks.editor && (
        <TextField
          label="Checkout"
          value={checkout}
          hint={`Your clone of ${repo} on this machine.`}
          onChange={setCheckout}
          after={<Button onClick={() => void browse()}>Browse…</Button>}
        />
      )}
    </Dialog>
  );
}
