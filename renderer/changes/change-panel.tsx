import { ChevronDown, ChevronUp, Copy, ExternalLink, Maximize2, Minimize2, Settings2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Change } from '../../shared/contract/changes.ts';
import { shortCommit } from '../../shared/describe.ts';
import { act, navigate, usePlace, useRequest } from '../store/index.ts';
import {
  Button,
  Callout,
  EmptyState,
  IconButton,
  LoadingState,
  NoAnswer,
  SidePanel,
  When,
} from '../ui/index.ts';
import { Author } from './author.tsx';
import { ChangeState } from './change-columns.tsx';
import { ChangeDiff } from './change-diff.tsx';
import { ChangeFindings } from './change-findings.tsx';
import styles from './finding.module.css';
import { useKeys } from './keys.ts';
import { notedIn } from './place-findings.ts';
import { useReloading } from './use-changes.ts';
import { type Links, useLinks } from './use-links.tsx';

interface ChangeDetailProps {
  change: Change;
  selectedId: string | undefined;
  reveal: number | undefined;
  onSelect(id: string): void;
  links: Links;
}

function ChangeDetail({ change, selectedId, reveal, onSelect, links }: ChangeDetailProps): ReactNode {
  const { repo, commit, subject, authors, committedAt } = change;
  const diff = useRequest('coderoom.diff', { repo, commit }, { timeless: true });
  return (
    <>
      <div className={styles.about}>
        <h3>{subject}</h3>
        <div className={styles.authors}>
          {authors.map((author, index) => (
            <Author key={index} {...author} />
          ))}
          <When at={committedAt} />
        </div>
        {diff.data?.body && (
          <details className={styles.details}>
            <summary className="truncate">
              <span>{diff.data.body.split('\n', 1)[0]}</span>
            </summary>
            <p>{diff.data.body}</p>
          </details>
        )}
      </div>
      <ChangeFindings change={change} selectedId={selectedId} onSelect={onSelect} />
      {diff.loading && diff.data === undefined ? (
        <LoadingState />
      ) : (
        <ChangeDiff change={change} diff={diff.data} selectedId={selectedId} reveal={reveal} links={links} />
      )}
      {diff.data === undefined && diff.error !== null && (
        <Callout title="The diff could not be read">{diff.error}</Callout>
      )}
    </>
  );
}

export function ChangePanel({
  repo,
  commit,
  onClose,
}: {
  repo: string;
  commit: string;
  onClose(): void;
}): ReactNode {
  const place = usePlace();
  const answer = useRequest('changes.get', { repo, commit }, useReloading());
  const [links, linksDialog] = useLinks(repo);
  const [isFull, setFull] = useState(false);
  const [presses, setPresses] = useState(0);
  const change = answer.data;

  const ids = change ? notedIn(change).map(({ finding }) => finding.id) : [];
  const asked = ids.indexOf(place.finding ?? '');
  function select(finding: string | undefined): void {
    setPresses(presses + 1);
    navigate({ ...place, finding }, { replace: true });
  }
  const next = ids.length > 0 && (() => select(ids[(asked + 1) % ids.length]));
  const previous = ids.length > 0 && (() => select(ids.at(Math.max(asked, 0) - 1)));
  const forge = links.forgeTitle !== undefined && (() => links.openOnForge(commit));
  useKeys({ next, previous, forge: ids.length === 0 && forge });

  return (
    <SidePanel
      title={`${repo} ${shortCommit(commit)}`}
      badge={change && <ChangeState change={change} />}
      width={isFull ? 'full' : 'wider'}
      onClose={onClose}
      actions={
        <>
          <Button
            small
            icon={Copy}
            onClick={() => void act('desktop.copy', { text: commit }, 'Copied the commit id')}
          >
            Copy id
          </Button>
          {forge && (
            <Button small icon={ExternalLink} onClick={forge}>
              Commit on {links.forgeTitle}
            </Button>
          )}
          <Button small icon={isFull ? Minimize2 : Maximize2} onClick={() => setFull(!isFull)}>
            {isFull ? 'Narrow' : 'Widen'}
          </Button>
          <span className="spacer" />
          {next && previous && (
            <>
              <IconButton small icon={ChevronUp} label="Previous finding (p)" onClick={previous} />
              <IconButton small icon={ChevronDown} label="Next finding (n)" onClick={next} />
            </>
          )}
          <IconButton small icon={Settings2} label="Choose the editor and the forge" onClick={links.choose} />
        </>
      }
    >
      {change === undefined ? (
        <NoAnswer on={answer} />
      ) : change === null ? (
        <EmptyState title="This commit is not among the listed changes">
          It is older than they are, not listed yet, or came in with a merge.
        </EmptyState>
      ) : (
        <ChangeDetail
          key={commit}
          change={change}
          selectedId={ids[Math.max(asked, 0)]}
          reveal={asked === -1 ? undefined : presses}
          onSelect={select}
          links={links}
        />
      )}
      {linksDialog}
    </SidePanel>
  );
}
