import { type ReactNode, useState } from 'react';
import type { Coverage, UnreadFile } from '../../shared/contract/coverage.ts';
import type { Cell } from '../../shared/contract/ledger.ts';
import { describeCoverage } from '../../shared/describe-coverage.ts';
import { formatCount } from '../../shared/describe.ts';
import { navigate, useLedger, useRequest } from '../store/index.ts';
import { Await, Button, type Column, Dialog, EmptyState, StatusLine, Table } from '../ui/index.ts';
import styles from './coverage.module.css';
import { rowsVersion } from './freshness.ts';
import { titleOf } from './wording.ts';

interface Scope {
  name: string;
  repo: string | undefined;
}

const MOST_LISTED = 2000;

/** Nearly every member has a shell script or two, which should not colour the line. */
function isPoorlyRead({ read, total, partialHistory }: Coverage): boolean {
  return read < 0.9 * total || partialHistory;
}

function UnreadDialog({ scope, text, onClose }: { scope: Scope; text: string; onClose(): void }): ReactNode {
  const unread = useRequest('lenses.unread', { ...scope, limit: MOST_LISTED });
  const column = (id: keyof UnreadFile, header: string, width: number, grow = 0): Column<UnreadFile> => ({
    id,
    header,
    width,
    grow,
    cell: (file: UnreadFile): ReactNode => (
      <span className={id === 'path' ? 'truncate mono' : 'truncate'} title={file[id]}>
        {file[id]}
      </span>
    ),
  });
  return (
    <Dialog
      title={`What ${titleOf(scope.name)} did not read`}
      description={text}
      width={860}
      onClose={onClose}
    >
      <Await on={unread}>
        {({ total, files }) => (
          <div className={styles.files}>
            <Table
              label="Files that were not read in full"
              rows={files}
              identify={({ repo, path }) => [repo, path]}
              columns={[
                column('repo', 'Member', 100),
                column('path', 'File', 220, 2),
                column('state', 'State', 100),
                column('reason', 'Why', 180, 1),
              ]}
              onOpen={({ repo, path }) => navigate({ pane: 'coderoom', repo, path })}
              empty={<EmptyState title="It read every file in full" />}
            />
            {total > files.length && <p className="muted">And {formatCount(total - files.length)} more.</p>}
          </div>
        )}
      </Await>
    </Dialog>
  );
}

/** How much of the members on show a feed or a lens read, with the way to the files that it did not. */
export function CoverageLine({ name, repo, cells }: Scope & { cells: Cell[] }): ReactNode {
  const { members } = useLedger();
  const [isOpen, setOpen] = useState(false);
  // A file that no lens reads moves the head, and no cell.
  const heads = members
    .filter((member) => member.name === (repo ?? member.name))
    .map((member) => member.publishedHead);
  const { data, error } = useRequest(
    'lenses.coverage',
    { name, repo },
    { version: `${rowsVersion(cells)} ${heads.join()}`, gapMs: 1000 },
  );
  const text = error === null ? data && describeCoverage(data) : `How much it read is not known: ${error}`;
  const hasFiles = data?.some((each) => each.notRead.length + each.leftOut.length + each.brokenManifests > 0);
  return (
    <StatusLine data-tone={data?.some(isPoorlyRead) ? 'warn' : undefined}>
      <span className="truncate toned" title={text}>
        {text}
      </span>
      {hasFiles && (
        <Button small variant="ghost" onClick={() => setOpen(true)}>
          Show the files
        </Button>
      )}
      {isOpen && <UnreadDialog scope={{ name, repo }} text={text ?? ''} onClose={() => setOpen(false)} />}
    </StatusLine>
  );
}
