import { type ReactNode, useId } from 'react';

interface FieldProps {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
  /** More than one makes it a text area. */
  rows?: number;
  required?: boolean;
  readOnly?: boolean;
  minLength?: number;
  maxLength?: number;
  placeholder?: string;
}

export function Field({ label, value = '', onChange, rows = 1, ...rest }: FieldProps): ReactNode {
  const shared = { ...rest, id: useId(), value };
  return (
    <div className="field">
      <label htmlFor={shared.id}>{label}</label>
      {rows > 1 ? (
        <textarea className="grows" {...shared} rows={rows} onChange={({ target }) => onChange(target.value)} />
      ) : (
        <input {...shared} onChange={({ target }) => onChange(target.value)} />
      )}
    </div>
  );
}

export function Choice<Value extends string>({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: Value;
  options: readonly Value[];
  onChange(value: Value): void;
}): ReactNode {
  const id = useId();
  return (
    <div className="field narrow">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={({ target }) => onChange(target.value as Value)}>
        {options.map((option) => (
          <option key={option} value={option}>
            {option || 'any'}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Tick(props: { label: string; value: boolean; onChange(value: boolean): void }): ReactNode {
  return (
    <label className="choice">
      <input type="checkbox" checked={props.value} onChange={({ target }) => props.onChange(target.checked)} />
      {props.label}
    </label>
  );
}

export function Form(props: { className?: string; onSubmit(): void; children: ReactNode }): ReactNode {
  const { className = 'stack', onSubmit, children } = props;
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
