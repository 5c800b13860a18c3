import clsx from 'clsx';
import { type LucideIcon, X } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Place } from '../../shared/place.ts';
import { navigate } from '../store/place.ts';
import styles from './button.module.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'ghost' | 'danger';
  small?: boolean;
  icon?: LucideIcon;
}

export function Button({
  variant = 'default',
  small = false,
  icon: Icon,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={clsx(styles.button, styles[variant], small && styles.small, className)}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return <Button variant="ghost" aria-label={label} title={label} data-icon-only {...rest} />;
}

/** Leads to another place in the window. */
export function Link({ to, className, ...rest }: ComponentProps<'button'> & { to: Place }): ReactNode {
  return (
    <button
      type="button"
      role="link"
      className={clsx(styles.link, className)}
      onClick={() => navigate(to)}
      {...rest}
    />
  );
}

/** A filter that is in force. A press takes it away. */
export function Chip({ label, onRemove }: { label: string; onRemove(): void }): ReactNode {
  return (
    <button
      type="button"
      className={styles.chip}
      aria-label={`Remove the filter ${label}`}
      title={label}
      onClick={onRemove}
    >
      <span className="truncate">{label}</span>
      <X aria-hidden />
    </button>
  );
}

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return <kbd className={styles.kbd}>{children}</kbd>;
}
