import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { attempt } from '../../system/errors.ts';
import { readRegular, realPath } from '../../system/files.ts';

export const ENTRY = 'SKILL.md';

export interface Listed {
  name: string;
  folder: string;
}

const MAX_ENTRY_BYTES = 4 * 1024 * 1024;

/** The skills that Gemini CLI finds in one of its folders. Asking it would add seconds to every trial. */
export function findSkills(root: string): Listed[] {
  return ['.', ...(attempt(() => readdirSync(root)) ?? [])].flatMap((child) => {
    const folder = join(root, child);
    const entry = realPath(join(folder, ENTRY));
    const name = entry && readListedName(readRegular(entry, MAX_ENTRY_BYTES)?.toString() ?? '');
    return name ? [{ name, folder }] : [];
  });
}

/** The name that Gemini CLI gives a skill with this entry file, or undefined when it skips the skill. */
export function readListedName(text: string): string | undefined {
  const header = /^\uFEFF?---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(\r?\n|$)/s.exec(text)?.[1] ?? '';
  return (nameInYaml(header) ?? nameInLines(header))?.replace(/["*/:<>?\\|]/g, '-');
}

function nameInYaml(header: string): string | undefined {
  const { name, description } = attempt(() => parse(header, { logLevel: 'error' })) ?? {};
  return typeof name === 'string' && typeof description === 'string' ? name : undefined;
}

/** What it falls back on for a header that isn't valid YAML. */
function nameInLines(header: string): string | undefined {
  if (!/^[ \t]*description[ \t]*:/im.test(header)) return undefined;
  const value = [...header.matchAll(/^[ \t]*name[ \t]*:(.*)/gim)].at(-1)?.[1];
  return value?.trim().replace(/^(["'])(.*)\1$/, '$2');
}
