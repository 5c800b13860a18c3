import { ChevronDown, Search } from 'lucide-react';
import { ToggleGroup } from 'radix-ui';
import { useId, type ComponentProps, type ReactNode } from 'react';
import styles from './fields.module.css';

interface ChoiceProps<T extends string> {
  /** For screen readers; it is not drawn. */
  label: string;
  value: T;
  options: readonly (T | { value: T; label: string })[];
  onChange(value: NoInfer<T>): void;
}

function labelled<T extends string>(options: ChoiceProps<T>['options']): { value: T; label: string }[] {
  return options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option));
}

export function Select<T extends string>({ label, value, options, onChange }: ChoiceProps<T>): ReactNode {
  return (
    <span className={styles.select}>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value as T)}>
        {labelled(options).map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}

export function Segmented<T extends string>({ label, value, options, onChange }: ChoiceProps<T>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      className={styles.segmented}
      aria-label={label}
      value={value}
      onValueChange={(next) => next !== '' && onChange(next as T)}
    >
      {labelled(options).map((option) => (
        <ToggleGroup.Item key={option.value} value={option.value}>
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

interface TextProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  value: string;
  onChange(value: string): void;
}

/** The `/` key moves the focus to a pane's first one. */
export function SearchField({ label, onChange, ...rest }: TextProps): ReactNode {
  return (
    <span className={styles.search}>
      <Search aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
    </span>
  );
}

interface TextFieldProps extends TextProps {
  hint?: string;
  /** Makes it a text area of this height. */
  lines?: number;
  /** Stands beside the input: a button, say. */
  after?: ReactNode;
}

export function TextField({ label, hint, lines, after, onChange, ...rest }: TextFieldProps): ReactNode {
  const id = useId();
  const shared = {
    id,
    spellCheck: false,
    'aria-describedby': hint === undefined ? undefined : `${id}-hint`,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <div className="inline">
        {lines === undefined ? (
          <input {...shared} {...rest} />
        ) : (
          <textarea {...shared} rows={lines} value={rest.value} placeholder={rest.placeholder} />
        )}
        {after}
      </div>
      {hint !== undefined && <p id={`${id}-hint`}>{hint}</p>}
    </div>
  );
}
