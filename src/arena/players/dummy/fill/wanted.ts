import type { SkillCommand } from '../../../../skills/commands/command.ts';
import { grouped } from '../../../../stats/grouped.ts';
import { isAllArguments } from './arguments.ts';
import { type Blank, parseBlanks } from './blanks.ts';
import { nameOf } from './meanings.ts';
import { keyOf } from './values.ts';

/** The machine or the agent's loader gives these. */
const SUPPLIED = /^(?:HOME|PATH|USER|SHELL|TMPDIR|baseDir|CLAUDE_\w+|\w*PLUGIN_ROOT|\w*SKILL_DIR)$/;
const ASSIGNED = /\b(\w+)\+?=|\bfor (\w+)|\bread((?: +[\w-]+)+)/g;
/** Optional flags and choices have no name of their own. */
const NAMELESS = /^\[-|\|/;

const isArgument = (blank: Blank): boolean => isAllArguments(blank) || /^\$?(?:\d+$|ARGUMENTS\[)/.test(blank.name);

/** What a user could give the dummy for these commands, before any is played. */
export function listWanted(commands: readonly Pick<SkillCommand, 'text' | 'class' | 'hook'>[]): {
  blanks: string[];
  takesArguments: boolean;
} {
  const played = commands.filter((each) => !each.hook && ['instructed', 'conditional'].includes(each.class));
  const assigned = new Set(
    played.flatMap(({ text }) => [...text.matchAll(ASSIGNED)].flatMap((found) => found.slice(1).join(' ').split(' '))),
  );
  const all = played.flatMap(({ text }) => parseBlanks(text)?.blanks ?? []);
  const names = all.flatMap((blank) => {
    const { kind, name } = blank;
    if (isArgument(blank) || SUPPLIED.test(name.replace(/^\{|\}$/g, ''))) return [];
    if (kind === 'variable') return assigned.has(name) ? [] : name;
    return NAMELESS.test(name) || keyOf(nameOf(name)) !== keyOf(name) ? [] : nameOf(name).replaceAll(' ', '-') || [];
  });
  return { blanks: grouped(names, keyOf).map(([first]) => first), takesArguments: all.some(isArgument) };
}
