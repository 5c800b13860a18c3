import type { ReactNode } from 'react';
import type { Finding } from '../../shared/contract/findings.ts';
import { formatSize, signed } from '../../shared/describe-size.ts';
import { useRequest } from '../store/index.ts';
import { Await, Link } from '../ui/index.ts';
import styles from './binary.module.css';
import { deltaOf } from './part-columns.tsx';

const MOST_PARTS = 3;

/** For a finding of binary_growth: what changed most, and the way to the rest. */
export function GrowthExcerpt({ finding: { repo, path: name, builds } }: { finding: Finding }): ReactNode {
  const answer = useRequest(
    'binaries.parts',
    builds ? { ...builds, by: 'generic', limit: MOST_PARTS } : null,
  );
  return (
    <div className={styles.growth}>
      <Await on={answer}>
        {({ parts }) =>
          parts.map((part) => (
            <p key={part.name} className="inline">
              <span className="numeric">{signed(deltaOf(part), formatSize)}</span>
              <code className="truncate" title={part.name}>
                {part.name}
              </code>
            </p>
          ))
        }
      </Await>
      <Link to={{ pane: 'binary', repo, name, ...builds, by: 'generic' }}>Compare the two builds</Link>
    </div>
  );
}
