import { FolderGit2, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { openDialog } from '../store/dialog.ts';
import { Button, EmptyState } from '../ui/index.ts';

export function NoMembers(): ReactNode {
  return (
    <EmptyState
      icon={FolderGit2}
      title="This workspace has no members"
      action={
        <Button variant="primary" icon={Plus} onClick={() => openDialog('addMember')}>
          Add the first
        </Button>
      }
    >
      A member is a git repository, given by its address or its path.
    </EmptyState>
  );
}
