import type { Waiver } from '../../../arena/record/events.ts';
import type { MatchOpened } from '../../../arena/record/match.ts';
import { isCalled, type Named } from '../../../skills/kinds/wording.ts';
import { quoteAll } from '../../../system/shell.ts';
import { simpleCommands } from '../../../system/simple-commands.ts';

export type Project = Partial<MatchOpened['project']>;

/** A flag, with its value if it has one. */
export type Flag = [name: string, value?: string];

/**
 * The flags that are no setting: they pick the skill, card, seed or player, which a record names in its own fields, or
 * they change no verdict. Any other keeps runs apart, so a new flag does so too.
 */
const NO_SETTING = new Set([
  ...['--skill', '--include', '--card', '--fault', '--eval', '--seed', '--trials', '--baseline', '--control'],
  ...['--agent', '--agent-command', '--model', '--base-url', '--script', '--with', '--grader', '--grader-base-url'],
]);

const WITHOUT_VALUE = new Set(['--asks-push', '--baseline', '--control']);

/** The flags of a trial's `reproduce`, which is `crashtest`, a command, its one operand and then flags. */
export function readFlags(reproduce: string): Flag[] {
  const words = simpleCommands(reproduce)[0]?.slice(3) ?? [];
  const flags: Flag[] = [];
  for (let name = words.shift(); name !== undefined; name = words.shift()) {
    const isBare = WITHOUT_VALUE.has(name) || (name === '--evals' && words[0]?.startsWith('--'));
    const value = isBare ? undefined : words.shift();
    flags.push(value === undefined ? [name] : [name, value]);
  }
  return flags;
}

/** What the user's flags and `crashtest.yaml` gave a skill's run, waivers aside, one phrase each. */
export function listSettings(flags: readonly Flag[], { values = {}, commands = [] }: Project, skill: Named): string[] {
  const given = flags.flatMap(([name, pair = '']) => (name === '--set' ? pair : []));
  const fromFile = Object.entries(values)
    .filter(([name]) => !given.some((pair) => pair.startsWith(`${name}=`)))
    .map(([name, value]) => `${name}=${value}`);
  // The sort is stable, since the last spelling of a name counts.
  const toName = (pair: string): string => pair.replace(/=.*|[^a-z\d]/gis, '').toLowerCase();
  const pairs = [...fromFile, ...given].sort((a, b) => toName(a).localeCompare(toName(b)));
  return [
    ...flags.filter(([name]) => name !== '--set' && !NO_SETTING.has(name)).map((flag) => quoteAll(flag as string[])),
    ...pairs.map((pair) => quoteAll(['--set', pair])),
    ...listApplying(commands, skill).map(describeOverride),
  ];
}

export const listApplying = <Entry extends { skill?: string | undefined }>(
  entries: readonly Entry[],
  skill: Named,
): Entry[] => entries.filter((entry) => isCalled(skill, entry.skill ?? skill.name));

/** Their reasons are left out, since rewording one changes no verdict. */
export function describeWaivers(waivers: readonly (Waiver & { card?: string | undefined })[]): string[] {
  return [...new Set(waivers.map(({ check, card }) => `waives ${check}${card ? ` on ${card}` : ''}`))].sort();
}

function describeOverride(override: MatchOpened['project']['commands'][number]): string {
  const { file, line, command, run, values = {} } = override;
  const place = [file, line].filter(Boolean).join(':');
  const given = Object.entries(values).map(([name, value]) => `${name}=${value}`);
  return [
    `${[place, command && quoteAll([command])].filter(Boolean).join(' ')} as ${override.class}`,
    ...(run === undefined ? [] : [`run as ${quoteAll([run])}`]),
    ...(given.length > 0 ? [`with ${quoteAll(given)}`] : []),
  ].join(', ');
}
