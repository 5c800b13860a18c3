import { Settings2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { shortCommit } from '../../shared/describe.ts';
import { useRequest } from '../store/index.ts';
import { Facts, IconButton, Link, NoAnswer, SidePanel, When } from '../ui/index.ts';
import { Excerpt } from './excerpt.tsx';
import { FindingCard } from './finding-card.tsx';
import { Nothing } from './nothing.tsx';
import { isOfDeletedCode } from './place-findings.ts';
import { useReloading } from './use-changes.ts';
import { useLinks } from './use-links.tsx';

/** A finding that is open now, at today's code. */
export function FindingPanel({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const answer = useRequest('findings.list', { id, limit: 1 }, useReloading());
  const finding = answer.data?.findings[0];
  const [links, linksDialog] = useLinks(finding?.repo);
  const isGone = finding !== undefined && isOfDeletedCode(finding);
  const commit = answer.data?.progress.find(({ repo }) => repo === finding?.repo)?.commit ?? null;
  const origin = finding?.introducedIn;
  return (
    <SidePanel
      title={finding ? `Finding in ${finding.repo}` : 'Finding'}
      badge={
        finding && (
          <IconButton small icon={Settings2} label="Choose the editor and the forge" onClick={links.choose} />
        )
      }
      width="wide"
      onClose={onClose}
    >
      {answer.data === undefined ? (
        <NoAnswer on={answer} />
      ) : finding === undefined ? (
        <Nothing progress={answer.data.progress} none="This finding is not open">
          It was fixed, or its rule or its member is gone.
        </Nothing>
      ) : (
        <>
          <FindingCard
            key={id}
            finding={finding}
            change={origin ? { ...origin, verb: 'Introduced' } : undefined}
            commit={isGone ? null : commit}
            isSelected
            showsPlace={isGone}
            links={links}
          />
          <Facts
            facts={{
              Introduced: origin ? (
                <>
                  <Link to={{ pane: 'changes', repo: finding.repo, commit: origin.commit, finding: id }}>
                    <span className="mono">{shortCommit(origin.commit)}</span> {origin.subject}
                  </Link>
                  <p>
                    <When at={origin.committedAt} />
                  </p>
                </>
              ) : (
                'Before the changes that are worked out'
              ),
              Id: <code>{id}</code>,
            }}
          />
          {!isGone && <Excerpt finding={finding} commit={commit} lines={60} />}
        </>
      )}
      {linksDialog}
    </SidePanel>
  );
}
