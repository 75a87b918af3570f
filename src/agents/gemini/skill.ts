import { join, relative } from 'node:path';
import type { Skill } from '../../skills/skill.ts';
import { readRegular, realPath } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { listSkipReasons } from '../cli/home.ts';
import type { Install } from '../cli/install.ts';
import { ENTRY, findSkills, readListedName } from './catalogue.ts';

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
