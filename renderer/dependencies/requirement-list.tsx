import type { ReactNode } from 'react';
import type { Requirement } from '../../shared/contract/impact.ts';
import { describeRequirement } from '../../shared/describe-impact.ts';
import { Link } from '../ui/index.ts';
import styles from './dependencies.module.css';

/** What the member's manifests require, each once, with the first line that does. */
export function RequirementList({
  repo,
  requirements,
}: {
  repo: string;
  requirements: Requirement[];
}): ReactNode {
  return (
    <ul className={styles.requirements}>
      {Array.from(Map.groupBy(requirements, describeRequirement), ([words, same]) => {
        const { path, line, otherVersion } = same[0] as Requirement;
        return (
          <li key={words}>
            <span className="toned" data-tone={otherVersion ? 'warn' : undefined}>
              {words}
            </span>
            <Link
              className="truncate"
              title={path}
              to={{ pane: 'coderoom', repo, path, line: line ?? undefined }}
            >
              {path}
            </Link>
          </li>
        );
      })}
    </ul>
  );
}
