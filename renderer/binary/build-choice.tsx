import { GitCompareArrows, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Build } from '../../shared/contract/binaries.ts';
import { describeGrowth, formatSize, signed } from '../../shared/describe-size.ts';
import { formatCount, shortCommit } from '../../shared/describe.ts';
import type { Place } from '../../shared/place.ts';
import { navigate, useLedger } from '../store/index.ts';
import { Ago, Badge, Button, IconButton, Link, Select } from '../ui/index.ts';
import styles from './binary.module.css';

const SUBJECT_CHARS = 60;

interface Props {
  place: Place;
  /** Newest first. */
  builds: Build[];
  build: Build;
  against: Build | undefined;
  onStep(build: Build): void;
}

function optionOf({ id, commit, subject, fileBytes, previous, isSuperseded }: Build): {
  value: string;
  label: string;
} {
  const step = previous === null ? 'first' : signed(fileBytes - previous.fileBytes, formatSize);
  const what = isSuperseded ? 'superseded' : subject.slice(0, SUBJECT_CHARS);
  return { value: String(id), label: `#${id} · ${shortCommit(commit)} · ${step} · ${what}` };
}

/** Which build is shown, which it is compared with, and the way to the commits between them. */
export function BuildChoice({ place, builds, build, against, onStep }: Props): ReactNode {
  const options = builds.map(optionOf);
  const compareWith = (id: number | undefined): void => navigate({ ...place, id: build.id, against: id });
  return (
    <div className={styles.choice}>
      <div className="inline">
        <Select
          label="Build"
          value={String(build.id)}
          options={options}
          onChange={(id) => navigate({ ...place, id: Number(id) })}
        />
        {against === undefined ? (
          builds.length > 1 && (
            <Button
              icon={GitCompareArrows}
              onClick={() =>
                build.previous ? onStep(build) : compareWith(builds.find((each) => each !== build)?.id)
              }
            >
              Compare
            </Button>
          )
        ) : (
          <>
            <span className="muted">against</span>
            <Select
              label="Compared with"
              value={String(against.id)}
              options={options}
              onChange={(id) => compareWith(Number(id))}
            />
            <IconButton icon={X} label="Stop comparing" onClick={() => compareWith(undefined)} />
          </>
        )}
      </div>
      <div className="inline" role="status">
        <strong className={styles.size} title={`${formatCount(build.fileBytes)} bytes`}>
          {formatSize(build.fileBytes)}
        </strong>
        {against === undefined ? (
          <Recorded build={build} isLatest={build === builds[0]} />
        ) : (
          <Step build={build} against={against} isForward={builds.indexOf(build) < builds.indexOf(against)} />
        )}
      </div>
    </div>
  );
}

function Recorded({ build, isLatest }: { build: Build; isLatest: boolean }): ReactNode {
  const { repo, commit, format, recordedAt, recordedBy } = build;
  const head = useLedger(({ members }) => members.find(({ name }) => name === repo)?.head);
  return (
    <>
      <span className="muted truncate">
        {format} · recorded <Ago at={recordedAt} /> {recordedBy === null ? 'at a poll' : `by ${recordedBy}`}
      </span>
      {isLatest && head && head !== commit && (
        <Badge title={`${repo} is at ${shortCommit(head)}, of which no build is recorded`}>
          Behind the head
        </Badge>
      )}
    </>
  );
}

function Step({
  build,
  against,
  isForward,
}: {
  build: Build;
  against: Build;
  isForward: boolean;
}): ReactNode {
  const [older, newer] = isForward ? [against, build] : [build, against];
  const delta = build.fileBytes - against.fileBytes;
  return (
    <>
      <Badge tone={delta > 0 ? 'warn' : delta < 0 ? 'good' : 'neutral'} title={`${signed(delta)} bytes`}>
        {describeGrowth(against.fileBytes, build.fileBytes)}
      </Badge>
      {older.commit === newer.commit ? (
        <span className="muted">Both are of one commit</span>
      ) : (
        <Link to={{ pane: 'changes', repo: build.repo, afterCommit: older.commit, upToCommit: newer.commit }}>
          The changes between them
        </Link>
      )}
    </>
  );
}
