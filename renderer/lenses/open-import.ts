import { navigate, request } from '../store/index.ts';

/** Opens a file of a cycle at the line where it imports the next. */
export function openImport(repo: string, path: string): void {
  void request('coderoom.cycle', { repo, path })
    // Release 0.2 knows no such request, and the file is still worth opening.
    .catch(() => [])
    .then(([step]) => navigate({ pane: 'coderoom', repo, path, line: step?.line }));
}
