import { Tooltip } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { GLOSSARY, splitAtWords, type Word } from './glossary.ts';
import styles from './tip.module.css';

const DELAY_MS = 350;

/** Round the whole window, so that the next tip opens at once while one is open. */
export function TipProvider({ children }: { children: ReactNode }): ReactNode {
  return (
    <Tooltip.Provider delayDuration={DELAY_MS} disableHoverableContent>
      {children}
    </Tooltip.Provider>
  );
}

interface TipProps {
  /** Stands above the words. */
  text?: ReactNode;
  words?: Word[];
  side?: 'bottom' | 'right';
  /** It must take the focus. */
  children: ReactElement;
}

/** Says what a control is for and what our words mean, while the pointer rests on its child or the keyboard is there. */
export function Tip({ text, words = [], side = 'bottom', children }: TipProps): ReactNode {
  if (text === undefined && words.length === 0) return children;
  return (
    <Tooltip.Root>
      <Tooltip.Trigger
        asChild
        // A button that was clicked gets the focus again whenever the window does.
        onFocus={(event) => event.currentTarget.matches(':focus-visible') || event.preventDefault()}
      >
        {children}
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <div role="region" aria-label="Tip">
          <Tooltip.Content
            className={`tooltip ${styles.tip}`}
            side={side}
            sideOffset={6}
            collisionPadding={8}
          >
            {text}
            {words.map((word) => (
              <p key={word}>
                <strong>{word}:</strong> {GLOSSARY[word].means}
              </p>
            ))}
          </Tooltip.Content>
        </div>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

/** A sentence of ours, in which each word of the glossary is underlined and has its tip. Not for use in a button. */
export function Explained({ children }: { children: string }): ReactNode {
  return splitAtWords(children).map(({ text, word }) =>
    word === undefined ? (
      text
    ) : (
      <Tip key={word} words={[word]}>
        <span className={styles.term} role="term" tabIndex={0}>
          {text}
        </span>
      </Tip>
    ),
  );
}
