import { useState, type ReactNode } from 'react';
import { request } from '../store/index.ts';
import { Dialog, TextField } from '../ui/index.ts';

/** A field that starts with what was typed into it last time. */
function useRemembered(key: string): [string, (value: string) => void] {
  const [value, setValue] = useState(localStorage.getItem(key) ?? '');
  return [value, (next) => (setValue(next), localStorage.setItem(key, next))];
}

export function ConnectDialog({ onClose }: { onClose(): void }): ReactNode {
  const [host, setHost] = useRemembered('connect.host');
  const [workspaceFile, setWorkspaceFile] = useRemembered('connect.workspaceFile');
  const [dataDir, setDataDir] = useRemembered('connect.dataDir');
  const run = (): Promise<unknown> =>
    request('desktop.connect', {
      host: host.trim(),
      workspaceFile: workspaceFile.trim() || undefined,
      dataDir: dataDir.trim() || undefined,
    });
  return (
    <Dialog
      title="Connect to host"
      description="Watch an engine that runs on another machine. The connection uses your own ssh, keys and configuration."
      onClose={onClose}
      submit={{ label: 'Connect', disabled: host.trim() === '', run }}
    >
      <TextField label="Host" placeholder="user@server" value={host} onChange={setHost} />
      <TextField
        label="Workspace file"
        hint="Its path on the host. If empty, it is looked for from the home folder upward."
        value={workspaceFile}
        onChange={setWorkspaceFile}
      />
      <TextField
        label="Data folder"
        hint="Only if the engine was started with --data."
        value={dataDir}
        onChange={setDataDir}
      />
    </Dialog>
  );
}
