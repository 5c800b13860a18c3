import type { ReactNode } from 'react';
import styles from './path-label.module.css';

/** The folder keeps its last slash. */
export function splitPath(path: string): { folder: string; name: string } {
  const cut = path.lastIndexOf('/') + 1;
  return { folder: path.slice(0, cut), name: path.slice(cut) };
}

/** A path whose folder gives way, from its start, before its name does. */
export function PathLabel({ path, line }: { path: string; line?: number | undefined }): ReactNode {
  const { folder, name } = splitPath(path);
  return (
    <span className={styles.path} title={line === undefined ? path : `${path}:${line}`}>
      <span className={styles.folder}>
        <bdi dir="ltr">{folder}</bdi>
      </span>
      <span className="truncate">{name}</span>
      {line !== undefined && <span className="muted numeric">:{line}</span>}
    </span>
  );
}
