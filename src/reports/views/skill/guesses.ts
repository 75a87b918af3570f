// What the dummy put in place of the values that a command leaves open.

import type { Step } from '../../../arena/judge/play.ts';
import { type Blank, parseBlanks } from '../../../arena/players/dummy/fill/blanks.ts';
import type { Run } from './runs.ts';

/** Only the dummy knows where these lie. */
const FOLDER = /(?:SKILL|PLUGIN|PROJECT)_(?:DIR|ROOT)|baseDir/;

export const listBlanks = (text: string): Blank[] =>
  parseBlanks(text)?.blanks.filter(({ name }) => !FOLDER.test(name)) ?? [];

/** The lines of a command that read otherwise once it is filled. */
export function listChanged(text: string, filled: string): string[] {
  const written = new Set(text.split('\n').map((row) => row.trim()));
  return filled.split('\n').flatMap((row) => (written.has(row.trim()) ? [] : row.trim()));
}

const mustFill = ({ name, site }: Blank): boolean => name.startsWith('<') && site.quoting === 'bare';

/** The placeholders and variables that were replaced, or given a value. */
export function listFilled({ command, script, filled }: Step): string[] {
  const ran = filled ?? script;
  // A simple command is not recorded as it was filled, but a shell can't run `<branch>` as it stands.
  if (ran === undefined) return listBlanks(command).flatMap((blank) => (mustFill(blank) ? blank.name : []));
  if (ran === command) return [];
  const isSet = (name: string): boolean => ran.includes(`${name}=`) && !command.includes(`${name}=`);
  return listBlanks(command).flatMap(({ name, pos, end }) =>
    !ran.includes(command.slice(pos, end)) || isSet(name) ? name : [],
  );
}

const listNames = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].flatMap(([, name]) => name ?? []);
const listSet = (text: string): string[] => listNames(text, /(?:^|[\s;&(])([A-Za-z_]\w*)=/g);
const listUsed = (text: string): string[] => listNames(text, /\$\{?([A-Za-z_]\w*)/g);

/** The steps whose guess a run rests on: its own, and those that set a variable which it uses. */
export function listGuesses({ step, play }: Run): Step[] {
  const sources = new Map<string, Step[]>();
  const restsOn = (each: Step): Step[] => [
    ...new Set([
      ...listUsed(each.command).flatMap((name) => sources.get(name) ?? []),
      ...(each.filled === undefined ? [] : [each]),
    ]),
  ];
  if (!step.command.includes('$')) return restsOn(step);
  for (const earlier of play.steps.slice(0, play.steps.indexOf(step))) {
    const guesses = restsOn(earlier);
    for (const name of listSet(earlier.filled ?? earlier.command)) sources.set(name, guesses);
  }
  return restsOn(step);
}

/** The lines that hold the values which a run was given. Undefined if it ran as it is written. */
export function showValues(run: Run): string | undefined {
  const guesses = listGuesses(run);
  const steps = guesses.length === 0 && listFilled(run.step).length > 0 ? [run.step] : guesses;
  const rows = steps.flatMap(({ command, script, filled }) => listChanged(command, filled ?? script ?? command));
  return rows.join('\n') || undefined;
}
