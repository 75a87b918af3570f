import { attempt } from '../system/errors.ts';

/** A JSON object that an agent wrote, or undefined for noise and cut-off lines. `T` should have only optional fields. */
export function parseObject<T extends object>(text: string | undefined): T | undefined {
  const value: unknown = attempt(() => JSON.parse(text ?? ''));
  return typeof value === 'object' && value !== null ? (value as T) : undefined;
}

/** A field that should be text. Anything else counts as none. */
export const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
