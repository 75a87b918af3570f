import { allOf } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { findRisk } from '../../skills/commands/risk.ts';
import { listParts } from '../players/dummy/parts.ts';
import { TRIAL_RECORD } from '../record/events.ts';
import { listFindings, type SkillLine } from '../results/findings.ts';
import type { TrialResult } from '../results/trial.ts';
import { type ChangedSteps, isSameStep, type RecordReader } from './changed-steps.ts';
import { onlyLooks } from './only-looks.ts';

/**
 * What stands for a blamed line of a script, and never ended well on any card. A call that works says nothing of
 * that, since the script may have gone round the line.
 */
export function findUnrunInScripts(
  { scripts, rewritten, removed }: ChangedSteps,
  before: readonly TrialResult[],
  after: readonly TrialResult[],
  records: RecordReader,
): SkillLine[] {
  if (scripts.length === 0) return [];
  const worked = after
    .flatMap(({ id }) => allOf(readEvents(records, TRIAL_RECORD, id), 'line-reached'))
    .flatMap((event) => event.worked ?? []);
  const hasWorked = (part: SkillLine): boolean =>
    worked.some((each) => each.line === part.line && isSameStep(each, part));
  const blamed = listFindings(before).filter(({ status, leadsTo }) => status === 'fail' && !leadsTo);
  return scripts.flatMap(({ file, was, now }) => {
    const parts = listParts(now)
      .map(({ pos, end, row }) => ({ file, line: row + 1, command: now.slice(pos, end) }))
      .filter(({ command }) => !onlyLooks(command));
    const findParts = (line: number): SkillLine[] =>
      parts.filter((part) => part.line <= line && line < part.line + part.command.split('\n').length);
    const lines = new Set(blamed.flatMap((each) => (each.file === file && each.line) || []));
    return [...lines].flatMap((line) => {
      const isOwn = (old: SkillLine): boolean => old.file === file && old.line === line;
      if (removed.some(isOwn)) return [];
      const to = rewritten.find(({ from }) => isOwn(from))?.to.map((each) => each.line);
      const own = (to ?? findLike(now, was.split('\n')[line - 1] ?? '')).flatMap(findParts);
      if (!own.some(hasWorked)) return own;
      return to ? own.filter((part) => !hasWorked(part) && destroys(part)) : [];
    });
  });
}

const findLike = (text: string, line: string): number[] =>
  text.split('\n').flatMap((each, at) => (each.trim() === line.trim() ? at + 1 : []));

/** An abort undoes only the step that has just failed. */
const destroys = ({ command }: SkillLine): boolean =>
  /^(?:destroy|kill)$/.test(findRisk(command)?.harm ?? '') && !command.includes(' --abort');
