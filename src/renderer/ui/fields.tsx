import { Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useRef } from 'react';
import { useShortcuts } from './keys';

export type Choice<Value extends string = string> = Value | { value: Value; label: string };

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'onChange' | 'value'> {
  value: string | null | undefined;
  choices: readonly Choice<Value>[];
  /** The label of the empty choice, which is left out without one. */
  none?: string;
  onChange(value: NoInfer<Value> | undefined): void;
}

export function Select<Value extends string>({ value, choices, none, onChange, ...rest }: SelectProps<Value>) {
  return (
    <select value={value ?? ''} onChange={({ target }) => onChange((target.value as Value) || undefined)} {...rest}>
      {none && <option value="">{none}</option>}
      {choices
        .map((choice) => (typeof choice === 'string' ? { value: choice, label: choice } : choice))
        .map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
    </select>
  );
}

/** A labelled control. `children` gets the attributes that tie it to its label and its hint. */
export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: ReactNode;
  children(ties: { id: string; 'aria-describedby': string }): ReactNode;
}) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type InputProps<T> = { label: string; hint?: ReactNode; value: T; onChange(value: T): void } & Omit<
  ComponentProps<'input'>,
  'value' | 'onChange'
>;

export function TextField({ label, hint, onChange, ...rest }: InputProps<string>) {
  return (
    <Field label={label} hint={hint}>
      {(ties) => (
        <input
          {...ties}
          spellCheck={false}
          autoComplete="off"
          onChange={({ target }) => onChange(target.value)}
          {...rest}
        />
      )}
    </Field>
  );
}

export function NumberField({ label, hint, value, onChange, ...rest }: InputProps<number | null>) {
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = rest;
  const fault = value !== null && (value < Number(min) ? `At least ${min}.` : value > Number(max) && `At most ${max}.`);
  return (
    <Field label={label} hint={fault ? <span className="bad">{fault}</span> : hint}>
      {(ties) => (
        <input
          {...ties}
          type="number"
          aria-invalid={Boolean(fault)}
          value={value ?? ''}
          onChange={({ target }) => onChange(target.value === '' ? null : target.valueAsNumber)}
          {...rest}
        />
      )}
    </Field>
  );
}

export function SelectField<Value extends string>({
  label,
  hint,
  ...rest
}: SelectProps<Value> & { label: string; hint?: ReactNode }) {
  return (
    <Field label={label} hint={hint}>
      {(ties) => <Select {...ties} {...rest} />}
    </Field>
  );
}

export function Checkbox({
  children,
  onChange,
  ...rest
}: {
  children: ReactNode;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}) {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={({ target }) => onChange(target.checked)} {...rest} />
      <span>{children}</span>
    </label>
  );
}

export function SearchBox({ value = '', onChange }: { value: string | undefined; onChange(value: string): void }) {
  const input = useRef<HTMLInputElement>(null);
  useShortcuts('List', [{ keys: ['/'], does: 'Search', run: () => input.current?.focus() }]);
  return (
    <div className="search">
      <Search size={14} />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        placeholder="Search"
        value={value}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      />
    </div>
  );
}
