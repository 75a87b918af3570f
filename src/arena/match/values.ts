import { refuseOptions } from '../../system/errors.ts';
import type { Values } from '../players/player.ts';
import type { MatchOptions } from './options.ts';

export const VALUE_NAME = /^[^=]*[^=\s][^=]*$/;
export const MAX_VALUE_LENGTH = 10_000;
/** One word that is no flag, and leads nowhere outside the folder that it is used in. */
const PLAIN = /^(?!.*\.\.)\w[\w./@:-]*$/;

/** Adds the `NAME=VALUE` of one `--set` to those before it. */
export function addValue(pair: string, earlier: Values = {}): Values {
  const at = pair.indexOf('=');
  // The text may be a secret, so it is not repeated.
  if (at < 0) refuseOptions('--set has no "=".', 'Write it as --set NAME=VALUE.');
  return { ...earlier, [pair.slice(0, at)]: pair.slice(at + 1) };
}

export const listPairs = (values: Values = {}): string[] =>
  Object.entries(values).map(([name, value]) => `${name}=${value}`);

export function checkValues(values: Values = {}): void {
  for (const [name, value] of Object.entries(values)) {
    if (!VALUE_NAME.test(name)) {
      refuseOptions('--set names no placeholder or variable.', 'Write it as --set NAME=VALUE.');
    }
    if (typeof value !== 'string' || value.length > MAX_VALUE_LENGTH || value.includes('\0')) {
      const rule = `text of at most ${MAX_VALUE_LENGTH} characters, with no NUL`;
      refuseOptions(`The value of ${name} must be ${rule}.`, 'Give another.');
    }
  }
}

/**
 * The file's values and then the flags', since the last of a name counts. The file may be a stranger's, so with no
 * sandbox only its plain words are taken.
 */
export function mergeValues(file: Values, { values = {}, isolation }: MatchOptions): Values | undefined {
  const taken = Object.entries(file).filter(
    ([name, value]) => !Object.hasOwn(values, name) && (isolation !== 'none' || PLAIN.test(value)),
  );
  const all = [...taken, ...Object.entries(values)];
  return all.length > 0 ? Object.fromEntries(all) : undefined;
}
