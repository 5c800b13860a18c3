import { CircleAlert, CircleCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Place } from '../../shared/place.ts';
import { SECOND_MS } from '../../shared/time.ts';
import type { Tone } from './badge.tsx';
import { IconButton, Link } from './button.tsx';
import styles from './toast.module.css';

const MAX_TOASTS = 3;

interface Toast {
  text: string;
  tone: Tone;
  link?: { label: string; to: Place };
}

const useToasts = create<Toast[]>(() => []);

function dismiss(gone: Toast): void {
  useToasts.setState((toasts) => toasts.filter((each) => each !== gone), true);
}

/** Says how a press went. A failure stays long enough to be copied. */
export function toast(text: string, { tone = 'good', link }: Partial<Omit<Toast, 'text'>> = {}): void {
  const added = { text, tone, link };
  useToasts.setState((old) => [...old.filter((each) => each.text !== text), added].slice(-MAX_TOASTS), true);
  setTimeout(() => dismiss(added), (tone === 'bad' ? 30 : link ? 10 : 5) * SECOND_MS);
}

export function Toasts(): ReactNode {
  return (
    <section className={styles.toasts} aria-label="Messages" aria-live="polite">
      {useToasts().map((each) => (
        <div key={each.text} className={styles.toast} data-tone={each.tone}>
          {each.tone === 'good' ? <CircleCheck className="toned" /> : <CircleAlert className="toned" />}
          <span className="spacer">{each.text}</span>
          {each.link && <Link to={each.link.to}>{each.link.label}</Link>}
          <IconButton small icon={X} label="Dismiss" onClick={() => dismiss(each)} />
        </div>
      ))}
    </section>
  );
}
