import type { SkillCommand } from '../../../../skills/commands/command.ts';
import type { Values } from '../../player.ts';
import { parseBlanks } from './blanks.ts';
import type { SkillFile } from './context.ts';

/** `<good-sha>`, `GOOD_SHA` and `{goodSha}` are one name. */
export function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

/** What the user gave for a placeholder or variable. */
export function findValue(values: Values | undefined, name: string): string | undefined {
  const key = keyOf(name);
  return Object.entries(values ?? {}).findLast(([given]) => keyOf(given) === key)?.[1];
}

/** The values that a bundled script may read from its environment. */
export function listScriptValues(values: Values | undefined, { path, bytes }: SkillFile): [string, string][] {
  const text = values && !/\.md$/i.test(path) ? (bytes?.toString() ?? '') : '';
  return Object.entries(values ?? {}).filter(
    ([name]) => /^[A-Z][A-Z\d_]*$/.test(name) && new RegExp(`[$'"{.]${name}\\b`).test(text),
  );
}

/** The names in `values` that fill nothing in a skill. */
export function listUnusedValues(
  values: Values,
  files: readonly SkillFile[],
  commands: readonly SkillCommand[],
): string[] {
  const blanks = commands.flatMap(({ text }) => parseBlanks(text)?.blanks ?? []).map(({ name }) => name);
  const read = files.flatMap((file) => listScriptValues(values, file)).map(([name]) => name);
  const used = new Set([...blanks, ...read].map(keyOf));
  return Object.keys(values).filter((name) => !used.has(keyOf(name)));
}
