import { basename, dirname, extname, join } from 'node:path';
import { app, type BrowserWindow, clipboard, dialog, nativeTheme, type OpenDialogOptions } from 'electron';
import type { Handlers } from '../../shared/contract/define.ts';
import type { desktopRequests } from '../../shared/desktop-contract.ts';
import { FOLDS } from '../lenses/folds.ts';
import { sshArguments } from '../transport/ssh.ts';
import { createWorkspaceFile } from '../workspace/edit-workspace-file.ts';
import { saveFile } from '../workspace/save-file.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { linkHandlers } from './link-handlers.ts';
import type { Preferences } from './preferences.ts';
import type { SessionKeeper } from './session.ts';

export type DesktopHandlers = Handlers<typeof desktopRequests, void>;

const WORKSPACE_FILES = [{ name: 'Workspace file', extensions: ['toml'] }];

export function desktopHandlers(
  window: BrowserWindow,
  session: SessionKeeper,
  preferences: Preferences,
): DesktopHandlers {
  let saveFolder = app.getPath('downloads');

  async function choose(options: OpenDialogOptions): Promise<string[]> {
    return (await dialog.showOpenDialog(window, options)).filePaths;
  }

  async function chooseWhereToSave(title: string, defaultPath: string): Promise<string | null> {
    const extension = extname(defaultPath).slice(1);
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      title,
      defaultPath,
      filters: extension === '' ? [] : [{ name: extension.toUpperCase(), extensions: [extension] }],
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    });
    return canceled ? null : filePath;
  }

  return {
    ...linkHandlers(session, preferences),
    'desktop.session': () => session.current(),
    async 'desktop.openWorkspace'() {
      const [workspaceFile] = await choose({
        title: 'Open a workspace file',
        filters: WORKSPACE_FILES,
        properties: ['openFile'],
      });
      if (workspaceFile === undefined) return {};
      // A wrong choice is refused here, before it can stop the chain that is running.
      readWorkspaceFile(workspaceFile, FOLDS);
      session.open({ kind: 'local', workspaceFile });
      return {};
    },
    async 'desktop.newWorkspace'() {
      const repos = await choose({
        title: 'Choose git repositories',
        properties: ['openDirectory', 'multiSelections'],
      });
      if (repos[0] === undefined) return {};
      const suggested = join(dirname(repos[0]), 'nornir-workspace.toml');
      const workspaceFile = await chooseWhereToSave('Save the workspace file', suggested);
      if (workspaceFile === null) return {};
      const name = basename(dirname(workspaceFile))
        .replaceAll(/[^\p{L}\p{N}]+/gu, '-')
        .replaceAll(/^-|-$/g, '');
      await createWorkspaceFile(workspaceFile, name || 'workspace', repos);
      session.open({ kind: 'local', workspaceFile });
      return {};
    },
    'desktop.openDemo'() {
      session.open({ kind: 'demo' });
      return {};
    },
    'desktop.connect'(remote) {
      // Refuses a wrong host name, likewise before the session is left.
      sshArguments({ ...remote, window: true });
      session.open({ kind: 'remote', ...remote });
      return {};
    },
    'desktop.reconnect'() {
      session.reconnect();
      return {};
    },
    async 'desktop.chooseFolder'() {
      const [path = null] = await choose({ title: 'Choose a folder', properties: ['openDirectory'] });
      return { path };
    },
    async 'desktop.save'({ suggestedName, content }) {
      const path = await chooseWhereToSave('Save', join(saveFolder, basename(suggestedName)));
      if (path === null) return { path };
      await saveFile(path, content);
      saveFolder = dirname(path);
      return { path };
    },
    async 'desktop.copy'({ text }) {
      await clipboard.writeText(text);
      return {};
    },
    'desktop.setTheme'({ theme }) {
      nativeTheme.themeSource = theme;
      preferences.set({ theme });
      return {};
    },
  };
}
