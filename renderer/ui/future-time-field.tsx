import type { ReactNode } from 'react';
import { parseTime } from '../../shared/parse-time.ts';
import { toIso } from '../../shared/time.ts';
import { engineNow } from '../store/index.ts';
import { Button } from './button.tsx';
import { TextField } from './fields.tsx';
import { formatTime } from './time.tsx';

/** Throws with a sentence if the text names no time to come. */
export function futureTime(text: string): string {
  return toIso(parseTime(text, engineNow(), 'future'));
}

interface FutureTimeFieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  /** A button each. */
  presets?: string[];
  /** Shown while the text names no time. */
  examples?: string;
  read?(text: string): string;
  after?: ReactNode;
}

/** A field that says which time its text names, or how to write one. */
export function FutureTimeField(props: FutureTimeFieldProps): ReactNode {
  const { presets, examples = 'Such as 2h, 07:00 or tomorrow 09:00.', read = futureTime, ...field } = props;
  function hint(): string {
    try {
      return `That is ${formatTime(read(field.value))}.`;
    } catch {
      return examples;
    }
  }
  const buttons = presets?.map((preset) => (
    <Button key={preset} onClick={() => field.onChange(preset)}>
      {preset}
    </Button>
  ));
  return <TextField after={buttons} {...field} hint={hint()} />;
}
