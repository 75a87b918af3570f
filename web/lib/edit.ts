import { useState } from 'react';
import { attempt } from '../../src/system/errors.ts';

/** What a person has typed and not yet saved. */
export interface Edit<Value> {
  /** Undefined while the editor is closed. */
  value: Value | undefined;
  /** False if the browser's storage is full or switched off, so that a reload would lose it. */
  stored: boolean;
  change(value: Value): void;
  /** Once it is saved or discarded. */
  clear(): void;
}

/** The edits that storage refused. They still outlast a visit to another screen. */
const unstored = new Map<string, unknown>();

window.addEventListener('beforeunload', (event) => {
  if (unstored.size > 0) event.preventDefault();
});

/** Keeps an edit in this tab, through a reload and Back, whatever becomes of its record meanwhile. */
export function useEdit<Value>(name: string): Edit<Value> {
  const key = `edit of ${name}`;
  const [value, setValue] = useState<Value | undefined>(
    () => unstored.get(key) ?? attempt(() => JSON.parse(sessionStorage.getItem(key) ?? '')) ?? undefined,
  );
  return {
    value,
    stored: !unstored.has(key),
    change(next) {
      try {
        sessionStorage.setItem(key, JSON.stringify(next));
        unstored.delete(key);
      } catch {
        unstored.set(key, next);
      }
      setValue(next);
    },
    clear() {
      attempt(() => sessionStorage.removeItem(key));
      unstored.delete(key);
      setValue(undefined);
    },
  };
}
