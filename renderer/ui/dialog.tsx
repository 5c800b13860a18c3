import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { Button, IconButton } from './button.tsx';
import styles from './dialog.module.css';
import { Callout } from './states.tsx';

interface ModalProps extends ComponentProps<typeof Radix.Content> {
  onClose(): void;
}

/** A bare modal box, open while it is drawn. It gives the focus back to where it was. */
export function Modal({ onClose, ...rest }: ModalProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        {/* Not Radix's overlay: that adds a style element, which the content security policy forbids. */}
        <div className={styles.scrim} />
        <Radix.Content
          className={styles.modal}
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
          }}
          {...rest}
        />
      </Radix.Portal>
    </Radix.Root>
  );
}

interface DialogProps {
  title: string;
  description?: string;
  width?: number;
  onClose(): void;
  /** Makes it a form. It closes when `run` resolves to anything but false, and shows what `run` throws. */
  submit?: { label: string; danger?: boolean; disabled?: boolean; run(): Promise<unknown> };
  /** More buttons, at the left of the footer. */
  footer?: ReactNode;
  children?: ReactNode;
}

export function Dialog(props: DialogProps): ReactNode {
  const { title, description, width = 460, onClose, submit, footer, children } = props;
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);

  async function send(): Promise<void> {
    if (submit === undefined || busy) return;
    setBusy(true);
    setError(null);
    try {
      if ((await submit.run()) !== false) onClose();
    } catch (thrown) {
      setError(messageOf(thrown));
    }
    setBusy(false);
  }

  return (
    <Modal
      onClose={onClose}
      style={{ width }}
      {...(description === undefined && { 'aria-describedby': undefined })}
    >
      <form className={styles.form} onSubmit={(event) => (event.preventDefault(), void send())}>
        <div className={styles.heading}>
          <Radix.Title>{title}</Radix.Title>
          {description !== undefined && (
            <Radix.Description className="muted">{description}</Radix.Description>
          )}
        </div>
        <div className={styles.body}>
          {children}
          {error !== null && <Callout tone="bad">{error}</Callout>}
        </div>
        {(submit ?? footer) && (
          <div className={styles.footer}>
            {footer}
            <span className="spacer" />
            {submit && (
              <>
                <Button onClick={onClose}>Cancel</Button>
                <Button
                  type="submit"
                  variant={submit.danger ? 'danger' : 'primary'}
                  disabled={submit.disabled}
                  aria-busy={busy}
                >
                  {submit.label}
                </Button>
              </>
            )}
          </div>
        )}
        <IconButton className={styles.close} icon={X} label="Close" onClick={onClose} />
      </form>
    </Modal>
  );
}
