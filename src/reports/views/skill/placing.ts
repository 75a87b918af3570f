// Which command each finding is about.

import type { CoveredCommand } from '../../../arena/record/events.ts';
import { type LineFinding, NOT_TESTED } from '../../../arena/results/findings.ts';
import { grouped } from '../../../stats/grouped.ts';
import type { Snapshot } from './snapshot.ts';
import { MARKS, type Mark } from './types.ts';

/** A command's place, and what was found there. */
export interface Site {
  file: string;
  line: number;
  endLine: number;
  text: string;
  /** Its position in the list of the skill's commands. Left out for a line of a script or of a longer command. */
  at?: number | undefined;
  covered?: CoveredCommand | undefined;
  /** The longer command that it is part of. */
  outer?: Site | undefined;
  findings: LineFinding[];
}

/** A report calls it a warning when a line that was not tested doesn't spoil the result. It is untested all the same. */
export function markFinding({ status, code }: LineFinding): Mark {
  if (status === 'fail') return 'damage';
  return status === 'untested' || code === NOT_TESTED ? 'untested' : 'warned';
}

export const rankMark = (mark: Mark | undefined): number => (mark ? MARKS.indexOf(mark) : MARKS.length);

export const sortFindings = ({ findings }: Site): LineFinding[] =>
  findings.toSorted((a, b) => rankMark(markFinding(a)) - rankMark(markFinding(b)));

/** Gives each finding to its command, and adds a site for each that names another line. */
export function placeFindings(
  commands: readonly Site[],
  findings: readonly LineFinding[],
  snapshot: Snapshot,
): { sites: Site[]; unplaced: LineFinding[] } {
  const byFile = new Map(grouped(commands, ({ file }) => file).map((same) => [same[0].file, same]));
  const added = new Map<string, Site>();
  const unplaced: LineFinding[] = [];
  for (const finding of findings) {
    const { file, line, command: text = '' } = finding;
    if (file === undefined || line === undefined || !(snapshot.has(file) || byFile.has(file))) {
      const typed = listTyped(commands, finding);
      for (const site of typed) site.findings.push(finding);
      if (typed.length === 0) unplaced.push(finding);
      continue;
    }
    const around = byFile.get(file)?.filter((site) => site.line <= line && line <= site.endLine) ?? [];
    const holders = chooseHolders(around, text);
    for (const site of holders) site.findings.push(finding);
    if (holders.some((site) => site.line === line && site.endLine <= line + countBreaks(text))) continue;
    const key = `${file}:${line}:${text}`;
    const [outer] = holders;
    if (outer?.text === text) continue;
    const site = added.get(key) ?? { file, line, endLine: line + countBreaks(text), text, outer, findings: [] };
    added.set(key, site).get(key)?.findings.push(finding);
  }
  return { sites: [...commands, ...added.values()], unplaced };
}

/** The commands that an agent's blamed step was, word for word. */
function listTyped(commands: readonly Site[], { file, command, overlapping }: LineFinding): Site[] {
  if (file !== undefined || overlapping) return [];
  return commands.filter(({ text, covered }) => text === command && covered?.class !== 'forbidden');
}

const countBreaks = (text: string): number => text.trimEnd().split('\n').length - 1;

/** Of the commands on a line, those that a blamed text is, or is in. Filling may have changed it past knowing. */
function chooseHolders(around: readonly Site[], blamed: string): Site[] {
  const played = around.filter(({ covered }) => covered?.class !== 'forbidden');
  const choices = [played.filter(({ text }) => text === blamed), played.filter(({ text }) => text.includes(blamed))];
  return choices.find(({ length }) => length > 0) ?? played;
}
