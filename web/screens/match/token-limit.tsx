import type { ReactNode } from 'react';

export function TokenLimit({ onChange }: { onChange(tokens: number | undefined): void }): ReactNode {
  return (
    <label className="choice">
      Stop after this many tokens
      <input
        type="number"
        min={1}
        placeholder="No limit"
        onChange={({ target }) => onChange(target.valueAsNumber || undefined)}
      />
    </label>
  );
}
