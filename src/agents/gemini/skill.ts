import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'yaml';
import type { Skill } from '../../skills/skill.ts';
import { attempt } from '../../system/errors.ts';
import { readRegular, realPath } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { listSkipReasons } from '../cli/home.ts';
import type { Install } from '../cli/install.ts';

const ENTRY = 'SKILL.md';

export interface Listed {
  name: string;
  folder: string;
}

const MAX_ENTRY_BYTES = 4 * 1024 * 1024;

/** For an install whose own folder is unknown. */
const KNOWN_BUILT_INS = ['skill-creator', 'antigravity-support'];

export interface Selection {
  /** The names of every other skill that Gemini CLI would find. */
  hidden: string[];
  /** What Gemini CLI calls the skill. */
  name?: string | undefined;
  /** Why it would not load the skill, and the next step. */
  rejection?: string | undefined;
}

export function selectSkill(machine: Machine, { bundle: root }: Install, skill: Skill | undefined): Selection {
  const local = ['.gemini', '.agents'].flatMap((folder) => findSkills(join(machine.workspace, folder, 'skills')));
  const builtIn = root ? findSkills(join(root, 'bundle', 'builtin')).map(({ name }) => name) : KNOWN_BUILT_INS;
  const others = [...builtIn, ...local.map(({ name }) => name)];
  if (!skill) return { hidden: others };

  const name = readListedName(skill.snapshot.files.find(({ path }) => path === ENTRY)?.bytes.toString() ?? '');
  if (!name) {
    const known = listSkipReasons(skill, 'gemini');
    const reason = known.join(' ') || `It needs a ${ENTRY} whose frontmatter has a name and a description.`;
    return { hidden: others, rejection: `${reason} Check ${skill.entry} with \`crashtest inspect\` and fix it.` };
  }
  // Skills can only be hidden by name, and a repository's skill wins over a user's.
  const isNamesake = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
  const rival = local.find((found) => isNamesake(found.name) && !holdsCopy(found.folder, skill));
  const rejection =
    rival &&
    `It would load the repository's ${relative(machine.workspace, rival.folder)} instead, which has the same name. ` +
      'Rename one of the two, or commit this version there.';
  return { hidden: others.filter((other) => !isNamesake(other)), name, rejection };
}

function holdsCopy(folder: string, { snapshot }: Skill): boolean {
  return snapshot.files.every(({ path, bytes }) => {
    const file = realPath(join(folder, path));
    return file !== undefined && readRegular(file, bytes.length + 1)?.equals(bytes);
  });
}

/** The skills that Gemini CLI finds in one of its folders. Asking it would add seconds to every trial. */
function findSkills(root: string): Listed[] {
  return ['.', ...(attempt(() => readdirSync(root)) ?? [])].flatMap((child) => {
    const folder = join(root, child);
    const entry = realPath(join(folder, ENTRY));
    const name = entry && readListedName(readRegular(entry, MAX_ENTRY_BYTES)?.toString() ?? '');
    return name ? [{ name, folder }] : [];
  });
}

/** The name that Gemini CLI gives a skill with this entry file, or undefined when it skips the skill. */
function readListedName(text: string): string | undefined {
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
