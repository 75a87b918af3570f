// Marks every command of one instruction.

import { isDamage } from '../../../arena/record/confirming.ts';
import type { CoveredCommand, TrialEvent, TrialOpened } from '../../../arena/record/events.ts';
import { type LineFinding, listFindings, NOT_TESTED } from '../../../arena/results/findings.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import type { Records } from '../../../evidence/record.ts';
import { memoizeByObject } from '../../../system/memoize.ts';
import { type Instruction, isDummy, isJudged } from './instructions.ts';
import { markFinding, placeFindings, rankMark, type Site } from './placing.ts';
import { type Run, readRuns, toKey } from './runs.ts';
import { listUnseenLines } from './scripts.ts';
import { findEnd, openSnapshot, type Snapshot, shorten } from './snapshot.ts';
import type { MarkedCommand } from './types.ts';
import { markUnblamed, type Played, type Ruling } from './unblamed.ts';

const MAX_TEXT = 400;
const MAX_WHY = 600;

export interface Marked {
  site: Site;
  command: MarkedCommand;
  /** The step that a mark with no finding rests on. */
  run?: Run | undefined;
}

export interface Marking {
  snapshot: Snapshot;
  /** By file and line, and then worst first. */
  marked: Marked[];
  unplaced: LineFinding[];
  /** Whether any record says what its commands are. */
  isListed: boolean;
}

/** Ended trials never change, so an instruction is marked once for as long as its results are kept. */
const known = new WeakMap<TrialResult['effects'], { heads: string; marking: Marking }>();

export function markInstruction(records: Records, { trials }: Instruction): Marking {
  const heads = trials.map(({ head, state }) => head + state).join();
  const kept = known.get(trials[0].effects);
  if (kept?.heads === heads) return kept.marking;
  const marking = markAnew(records, trials);
  known.set(trials[0].effects, { heads, marking });
  return marking;
}

function markAnew(records: Records, trials: Instruction['trials']): Marking {
  const opened = records.events<TrialEvent>(trials[0].id)[0]?.body as TrialOpened;
  const snapshot = openSnapshot(opened.skill as NonNullable<TrialOpened['skill']>, records.blob);
  const judged = trials.filter((trial) => isDummy(trial) && isJudged(trial));
  const commands = listCommands([...judged, ...trials], opened);
  const own = (commands ?? []).map(({ file, line, text }, at): Site => {
    const endLine = findEnd({ file, line, text }, snapshot);
    return { file, line, endLine, text, at, covered: commands?.[at], findings: [] };
  });
  const { sites, unplaced } = placeFindings(own, listFindings(trials), snapshot);
  const runsOf = memoizeByObject((trial: TrialResult) => readRuns(records, trial));
  const listPlays = ({ at = -1, file, line, text }: Site): Played[] =>
    judged.flatMap((trial) => {
      const covered = trial.coverage?.commands[at];
      const listRuns = (): Run[] => runsOf(trial).get(toKey(file, line, text)) ?? [];
      return covered?.text === text ? { trial, covered, listRuns } : [];
    });
  const stray = unplaced.find((each) => isStray(each, trials));
  const unplayed = explainUnplayed(trials);
  const rule = (site: Site): Ruling => {
    if (!site.covered || site.findings.length > 0) return markBlamed(site);
    const ruling = markUnblamed(site.covered, listPlays(site), unplayed);
    if (ruling.mark !== 'safe' || !stray) return ruling;
    return { ...ruling, mark: 'untested', why: `It ran, but may be the cause of damage that no line is blamed for.` };
  };
  const unseen = listUnseenLines(sites, snapshot, (site) => listPlays(site).some(({ covered }) => covered.ran));
  const marked = [
    ...sites.map((site) => toMarked(site, rule(site))),
    ...unseen.map((site) => toMarked(site, { mark: 'untested', why: site.why })),
  ];
  const order = new Map([snapshot.entry, ...marked.map(({ site }) => site.file)].map((file) => [file, 0]));
  for (const [at, file] of [...order.keys()].entries()) order.set(file, at);
  marked.sort(
    ({ command: a }, { command: b }) =>
      (order.get(a.file) ?? 0) - (order.get(b.file) ?? 0) || a.line - b.line || rankMark(a.mark) - rankMark(b.mark),
  );
  return { snapshot, marked, unplaced, isListed: commands !== undefined };
}

/** The commands as the dummy read them. A card whose fault the skill can't meet lists none. */
function listCommands(trials: readonly TrialResult[], { confirming }: TrialOpened): CoveredCommand[] | undefined {
  const lists = trials.flatMap(({ coverage }) => (coverage ? [coverage.commands] : []));
  const listed = lists.find(({ length }) => length > 0);
  return listed ?? confirming?.commands?.map((command) => ({ ...command, ran: false })) ?? lists[0];
}

/** Damage in a play of the dummy's that is pinned on no line. Any command may have done it. */
const isStray = (finding: LineFinding, trials: readonly TrialResult[]): boolean =>
  finding.file === undefined &&
  finding.check !== NOT_TESTED &&
  isDamage(finding) &&
  trials.some((trial) => trial.id === finding.trial && isDummy(trial));

function explainUnplayed(trials: readonly TrialResult[]): string {
  const own = trials.filter(isDummy);
  if (own.length === 0) return 'The dummy did not play in this match, and an agent chooses its own commands.';
  if (own.some(({ state }) => state === 'running')) return 'No trial that plays it has ended yet.';
  return own.every(isJudged) ? 'No card of this match played it.' : 'No trial that plays it was judged to its end.';
}

function markBlamed({ findings, line, endLine }: Site): Ruling {
  const sorted = findings.toSorted((a, b) => rankMark(markFinding(a)) - rankMark(markFinding(b)));
  const [worst] = sorted as [LineFinding];
  const mark = markFinding(worst);
  const { leadsTo } = worst;
  const where = leadsTo ? `At ${leadsTo.file}:${leadsTo.line}: ` : worst.line !== line && `At line ${worst.line}: `;
  // A warning must not hide that the line leaves the result open.
  const open = mark === 'warned' && sorted.find(({ status }) => status === 'untested');
  const isPart = leadsTo !== undefined || endLine > line;
  return { mark, why: `${(isPart && where) || ''}${worst.message}${open ? ' It counts as not tested.' : ''}` };
}

function toMarked(site: Site, { mark, why, run }: Ruling): Marked {
  const { file, line, endLine, text, covered, outer, findings } = site;
  const warnings = findings.filter((each) => markFinding(each) === 'warned');
  const isWaived = mark === 'warned' && warnings.every(({ waived }) => waived !== undefined);
  const command: MarkedCommand = {
    ...{ file, line, endLine, text: shorten(text, MAX_TEXT), mark, why: shorten(why, MAX_WHY) },
    ...(covered && { class: covered.class }),
    ...(covered?.hook && { hook: covered.hook }),
    ...(outer && { inner: true }),
    ...(isWaived && { waived: warnings[0]?.waived }),
    ...(run && run.standIns.length > 0 && { standIns: run.standIns }),
  };
  return { site, command, run };
}
