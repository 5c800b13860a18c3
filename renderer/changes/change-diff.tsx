import type { ReactNode } from 'react';
import type { Change } from '../../shared/contract/changes.ts';
import type { Diff, FileDiff } from '../../shared/contract/diff.ts';
import { plural } from '../../shared/describe.ts';
import { CommitFileDiff } from '../diff/commit-diff.tsx';
import type { DiffNotes } from '../diff/file-diff-view.tsx';
import { useRequest } from '../store/index.ts';
import { Section } from '../ui/index.ts';
import { Excerpt } from './excerpt.tsx';
import { FindingCard } from './finding-card.tsx';
import { gapOf, isAtLine, isBefore, isInFile, type Noted, notedIn } from './place-findings.ts';
import { useReloading } from './use-changes.ts';
import type { Links } from './use-links.tsx';

interface ChangeDiffProps {
  change: Change;
  /** Undefined if it cannot be read. The findings are shown all the same. */
  diff: Diff | undefined;
  selectedId: string | undefined;
  /** Counts the times that a finding was asked for. Undefined while the selected one is merely the first. */
  reveal: number | undefined;
  links: Links;
}

/** Nothing, unless the finding is still open. */
function CodeToday({ repo, id }: { repo: string; id: string }): ReactNode {
  const open = useRequest('findings.list', { repo, id, limit: 1 }, useReloading()).data;
  const finding = open?.findings[0];
  return finding && <Excerpt finding={finding} commit={open.progress[0]?.commit ?? null} lines={12} />;
}

/** A change's diff with each finding at its line. The files that have findings come first. */
export function ChangeDiff({ change, diff, selectedId, reveal, links }: ChangeDiffProps): ReactNode {
  const { repo, commit, subject, counts } = change;
  const all = notedIn(change);
  const files = (diff?.files ?? []).map((file) => ({
    file,
    noted: all.filter((one) => isInFile(one, file)),
  }));
  const elsewhere = all.filter((one) => !files.some(({ noted }) => noted.includes(one)));
  const isSelected = ({ finding }: Noted): boolean => finding.id === selectedId;

  const card = (noted: Noted, showsPlace: boolean): ReactNode => (
    <FindingCard
      key={noted.finding.id}
      finding={noted.finding}
      change={{ commit, subject, verb: noted.isFixed ? 'Fixed' : 'Introduced' }}
      commit={isBefore(noted) ? null : commit}
      isSelected={isSelected(noted)}
      reveal={isSelected(noted) ? reveal : undefined}
      showsPlace={showsPlace}
      links={links}
    />
  );

  function notesOf(noted: Noted[], file: FileDiff): DiffNotes {
    const gaps = Map.groupBy(noted, (one) => gapOf(one, file));
    return {
      noteAt: (line) => gaps.get(null)?.map((one) => isAtLine(one, line) && card(one, false)),
      noteBefore: (hunk) => gaps.get(hunk)?.map((one) => card(one, true)),
    };
  }

  return (
    <>
      {elsewhere.length > 0 && (
        <Section
          title={
            diff === undefined || diff.moreFiles
              ? 'In files that are not shown below'
              : 'In files that it did not change'
          }
        >
          {elsewhere.map((one) => (
            <div key={one.finding.id} className="stack">
              {card(one, true)}
              {isSelected(one) && !one.isFixed && !isBefore(one) && (
                <CodeToday repo={repo} id={one.finding.id} />
              )}
            </div>
          ))}
        </Section>
      )}
      {diff && (
        <Section
          title={
            diff.moreFiles
              ? `The first ${files.length} of ${counts.files > files.length ? plural(counts.files, 'file') : 'its files'}`
              : `${plural(files.length, 'file')} changed`
          }
        >
          {files
            .toSorted((a, b) => Number(b.noted.length > 0) - Number(a.noted.length > 0))
            .map(({ file, noted }) => (
              <CommitFileDiff
                key={file.path}
                repo={repo}
                commit={commit}
                file={file}
                isAtHead={false}
                isWanted={noted.some((one) => isSelected(one) && gapOf(one, file) === file.hunks.length)}
                notesFor={(shown) => notesOf(noted, shown)}
              />
            ))}
        </Section>
      )}
    </>
  );
}
