import type { Skill } from '../../skills/skill.ts';
import { realPath } from '../../system/files.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { listSkipReasons } from '../cli/home.ts';
import type { Catalogue } from './catalogue.ts';

export const SKILLS = '.agents/skills';

const VARIABLE_NAMES = /^(path|home|user|shell|pwd|tmpdir|temp|tmp|lang|term|xdg_config_home)$/;

export interface Selection {
  /** The entry files of every other skill that Codex found. */
  hidden: string[];
  /** The sentence that makes Codex load the skill. */
  invocation?: string | undefined;
  /** Why Codex would skip the skill. */
  rejection?: string | undefined;
}

export function selectSkill(machine: Machine, skill: Skill | undefined, catalogue: Catalogue): Selection {
  if (!skill) return { hidden: catalogue.skills.map(({ path }) => path) };
  const entry = machine.path('home', SKILLS, skill.folder, skill.entry);
  const isOurs = ({ path }: { path: string }): boolean => path === machine.seen(entry) || path === realPath(entry);
  const hidden = catalogue.skills.filter((found) => !isOurs(found)).map(({ path }) => path);
  const listed = catalogue.skills.find(isOurs);
  if (listed) return { hidden, invocation: `Use the ${mention(listed)} skill.` };
  const said = catalogue.errors.filter(isOurs).map(({ message }) => `Codex says: ${message}.`);
  return { hidden, rejection: [...listSkipReasons(skill, 'codex'), ...said].join(' ') || 'Codex does not list it.' };
}

/** A bare `$name` ends at the first odd character, and `$HOME` is taken for a variable. A link matches by path. */
function mention({ name, path }: { name: string; path: string }): string {
  if (/^[a-z0-9]+([-_][a-z0-9]+)*$/.test(name) && !VARIABLE_NAMES.test(name)) return `$${name}`;
  return `[$${name.replace(/[^\w-]+/g, '-')}-skill](${path})`;
}
