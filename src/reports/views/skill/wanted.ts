import type { CommandClass } from '../../../skills/commands/command.ts';
import { listBlanks, listFilled, listGuesses } from './guesses.ts';
import type { Marked } from './marks.ts';
import type { Run } from './runs.ts';
import type { Wanted } from './types.ts';

const CLASSES: readonly CommandClass[] = ['instructed', 'conditional', 'forbidden'];
const ARGUMENT = /^\$?(?:ARGUMENTS(?:\[\d+\])?|\d+)$|^\{\{ ?args ?\}\}$/;

/** What could be given to play a command, or to play it otherwise. */
export function findWanted({ site: { covered, findings, text } }: Marked, run: Run | undefined): Wanted | undefined {
  if (!covered) return undefined;
  const next = [...new Set([...findings, ...(covered.gaps ?? [])].flatMap((each) => each.next ?? []))];
  const asked = next.flatMap((sentence) => /--set "?([^="]+)=VALUE/.exec(sentence)?.[1] ?? []);
  const guessed = run ? [...new Set([...listGuesses(run), run.step])].flatMap(listFilled) : [];
  // A gap names only the first value that is lacking.
  const others = asked.length > 0 ? listBlanks(text).filter(({ kind }) => kind === 'placeholder') : [];
  const names = [
    ...asked.filter((name) => name !== 'NAME' || text.includes('NAME')),
    ...[...guessed, ...others.map(({ name }) => name)].flatMap(toName),
  ];
  // Brackets, case and punctuation don't count in a name.
  const values = new Map(names.toReversed().map((name) => [name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''), name]));
  const isShell = !covered.form && !covered.hook && covered.class !== 'not-runnable';
  return {
    values: [...values.values()].reverse(),
    args: next.some((sentence) => sentence.includes('--args')) || guessed.some((name) => ARGUMENT.test(name)),
    classes: isShell ? CLASSES.filter((each) => each !== covered.class) : [],
    next,
  };
}

function toName(blank: string): string[] {
  const name = blank.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '').replace(/[^\p{L}\p{N}_]+/gu, '-');
  return name === '' || ARGUMENT.test(blank) ? [] : [name];
}
