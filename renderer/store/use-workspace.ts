import type { WorkspaceInfo } from '../../shared/contract/workspace.ts';
import { useRequest } from './use-request.ts';

/** The workspace file's settings, once they are read. */
export function useWorkspace(): WorkspaceInfo | undefined {
  return useRequest('workspace.get', {}, { reloadOn: ['workspace.changed'], timeless: true }).data;
}
