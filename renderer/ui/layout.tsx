import clsx from 'clsx';
import { X } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type ComponentProps, type ReactNode } from 'react';
import { IconButton } from './button.tsx';
import styles from './layout.module.css';
import { Explained } from './tip.tsx';

/** Fills the window's main area: a column of children and, at its right, an optional SidePanel. */
export function Pane({ panel, children }: { panel?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className={styles.pane}>
      <div className={styles.column}>{children}</div>
      {panel}
    </div>
  );
}

/** Children are the pane's controls, and stand at the right. */
export function PaneHeader(props: { title: string; summary?: ReactNode; children?: ReactNode }): ReactNode {
  const { title, summary, children } = props;
  return (
    <div className={styles.header}>
      <h1>
        <Explained>{title}</Explained>
      </h1>
      <div className={styles.summary}>
        {typeof summary === 'string' ? <Explained>{summary}</Explained> : summary}
      </div>
      {children}
    </div>
  );
}

/** A row of controls under a PaneHeader. */
export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.toolbar}>{children}</div>;
}

/** One line at the foot of a pane. Its height is fixed, so that what it says never moves the rows above. */
export function StatusLine({ className, ...rest }: ComponentProps<'div'>): ReactNode {
  return <div className={clsx(styles.statusLine, className)} {...rest} />;
}

/** A padded area that takes the height that is left, and scrolls. */
export function Scroll({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.scroll} role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}

export function Section(props: { title: string; actions?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className={styles.section}>
      <div className="inline">
        <h2 className="spacer">
          <Explained>{props.title}</Explained>
        </h2>
        {props.actions}
      </div>
      {props.children}
    </section>
  );
}

/** Names and values in two columns. A null or undefined value leaves its line out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className={styles.facts}>
      {Object.entries(facts).map(
        ([name, value]) =>
          value !== null &&
          value !== undefined && (
            <div key={name}>
              <dt>
                <Explained>{name}</Explained>
              </dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A row of Stats. A narrow pane shows the first four. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.stats}>{children}</div>;
}

/** A headline figure. */
export function Stat(props: { label: string; hint?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className={styles.stat}>
      <span>
        <Explained>{props.label}</Explained>
      </span>
      <strong className="truncate">{props.children}</strong>
      {props.hint && <span className="truncate">{props.hint}</span>}
    </div>
  );
}

interface SidePanelProps {
  /** Also its accessible name. */
  title: string;
  badge?: ReactNode;
  /** Buttons, in a row under the title. */
  actions?: ReactNode;
  /** For code, which needs the room. `full` covers the pane. */
  width?: 'wide' | 'wider' | 'full';
  onClose(): void;
  children: ReactNode;
}

/** The detail of what is selected. It leaves the focus where it is; Escape closes it. */
export function SidePanel({ title, badge, actions, width, onClose, children }: SidePanelProps): ReactNode {
  const panel = useRef<HTMLElement>(null);

  function close(): void {
    if (panel.current?.contains(document.activeElement))
      panel.current.parentElement?.querySelector<HTMLElement>('[role=grid]')?.focus();
    onClose();
  }

  const closeOnEscape = useEffectEvent((event: KeyboardEvent) => {
    if (event.key === 'Escape' && !event.defaultPrevented) close();
  });
  useEffect(() => {
    window.addEventListener('keydown', closeOnEscape);
    return () => window.removeEventListener('keydown', closeOnEscape);
  }, []);

  return (
    <aside ref={panel} className={styles.panel} data-width={width} aria-label={title}>
      <div className={styles.header}>
        <h2 className="truncate" title={title}>
          {title}
        </h2>
        {badge}
        <span className="spacer" />
        <IconButton icon={X} label="Close" onClick={close} />
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
      <Scroll label="Detail">{children}</Scroll>
    </aside>
  );
}
