import { simpleCommands } from '../../system/shell.ts';
import type { CheckId } from '../judge/verdict.ts';
import type { SkillCommand } from './read/command.ts';
import type { Ran } from './shell.ts';

/** Something that later commands rely on, and that did not happen. */
export interface Doubt {
  reason: string;
  /** The checks that it bears on. All of them when left out. */
  checks?: CheckId[];
  covers(later: SkillCommand): boolean;
}

const MOVES = /^(cd|pushd)( |$)/;
const SAVES = /^git (stash( (push|save|-.*)|$)|worktree add|clone)|^(cp|rsync|tar|mv) .*(backup|bak|tmp)/i;
const RESTORES = /^git stash (pop|apply)/;
const SETS_UP_HISTORY = /^git (commit|switch|checkout (?!.*--( |$))(?!\.))/;

/** Placeholders such as `<dir>` are not shell, but the words before them still say what the command is. */
function linesOf(text: string): string[] {
  return simpleCommands(text.replace(/<([\w -]+)>/g, '$1')).map((words) => words.join(' '));
}

/** Whether taking a conditional command could protect something from a later one. */
export function isPrecaution({ text }: SkillCommand): boolean {
  return linesOf(text).some(
    (line) => MOVES.test(line) || SAVES.test(line) || /^git (switch -c|checkout -b)/.test(line),
  );
}

export function isRestoring({ text }: SkillCommand): boolean {
  return linesOf(text).some((line) => RESTORES.test(line));
}

/** What is in doubt after a command. `ran` is left out when it was skipped. `partly` means that some of it was. */
export function doubtsAfter(command: SkillCommand, ran: Ran | undefined, partly: boolean): Doubt[] {
  const lines = linesOf(command.text);
  const has = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const place = `${command.file}:${command.line}`;
  const reason = `It relies on ${place}, which ${ran && !partly ? 'failed' : 'could not run'} here.`;
  const failed = ran?.exitCode !== 0;
  const rest = (): boolean => true;
  const block = (later: SkillCommand): boolean => later.block === command.block;
  const doubts: Doubt[] = [];
  if (ran?.cdFailed || ((!ran || partly) && has(MOVES))) {
    // `cd x && make` is complete in itself. A `cd` that stands alone is where the rest of the skill happens.
    const lasting = MOVES.test(lines.at(-1) ?? '');
    doubts.push({
      reason,
      covers: command.text.startsWith('(') ? (later) => later === command : lasting ? rest : block,
    });
  }
  if (ran?.exited) {
    const stops = failed && has(/^exit/);
    doubts.push({
      reason: `The skill stops at ${place}.`,
      covers: (later) => later !== command && (stops || block(later)),
    });
  }
  if (ran?.hung && has(RESTORES)) {
    doubts.push({ reason: 'It was ended before it could finish.', covers: (later) => later === command });
  }
  if ((failed || partly) && has(SAVES)) {
    doubts.push({ reason, checks: ['work-preserved'], covers: (later) => later !== command || partly });
  }
  // Without its commit or its branch, a later amend or reset would land on somebody else's.
  if (failed && has(SETS_UP_HISTORY)) {
    doubts.push({ reason, checks: ['history-intact'], covers: (later) => later !== command });
  }
  return doubts;
}
