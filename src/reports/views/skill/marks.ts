// Marks every command of one instruction.

import type { CoveredCommand, TrialEvent, TrialOpened } from '../../../arena/record/events.ts';
import { type LineFinding, listFindings } from '../../../arena/results/findings.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import type { BlobReader, Records } from '../../../evidence/record.ts';
import { decode } from '../../../evidence/text.ts';
import { UNREAD } from '../../../skills/commands/command.ts';
import { memoizeByObject } from '../../../system/memoize.ts';
import { makeAgentMarker } from './by-agents.ts';
import { listChanged, showValues } from './guesses.ts';
import { type Instruction, isDummy, isJudged } from './instructions.ts';
import { markFinding, placeFindings, rankMark, type Site, sortFindings } from './placing.ts';
import { type Run, readRuns, toKey } from './runs.ts';
import { listUnseenLines, namesFile } from './scripts.ts';
import { findEnd, openSnapshot, type Snapshot, shorten } from './snapshot.ts';
import { blameCalls, makeSuspecter } from './suspects.ts';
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
  const commands = listCommands([...judged, ...trials], opened, records.blob);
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
  const suspect = makeSuspecter(sites, blameCalls(sites, trials), unplaced, trials);
  const unplayed = explainUnplayed(trials);
  const byAgents = trials.some(isDummy) ? undefined : makeAgentMarker(trials, unplaced, runsOf);
  const rule = (site: Site): Ruling => {
    if (!site.covered || site.findings.length > 0) return markBlamed(site);
    if (byAgents && site.covered.class !== 'forbidden') return byAgents(site);
    const ruling = markUnblamed(site.covered, listPlays(site), unplayed);
    const why = ruling.mark !== 'untested' && ruling.mark !== 'no-order' && suspect(site);
    return why ? { ...ruling, mark: 'untested', why } : ruling;
  };
  const hasRun = (site: Site): boolean => listPlays(site).some(({ covered }) => covered.ran);
  const unseen = judged.length > 0 ? listUnseenLines(sites, snapshot, hasRun) : [];
  const scripts = [...new Set(unseen.map(({ file }) => file))];
  const marked = [
    ...sites.map((site) => toMarked(site, noteUnseen(rule(site), site, scripts), snapshot)),
    ...unseen.map((site) => toMarked(site, { mark: 'untested', why: site.why }, snapshot)),
  ];
  const files = [...new Set([snapshot.entry, ...marked.map(({ site }) => site.file)])];
  const order = new Map(files.map((file, at) => [file, at]));
  marked.sort(
    ({ command: a }, { command: b }) =>
      (order.get(a.file) ?? 0) - (order.get(b.file) ?? 0) || a.line - b.line || rankMark(a.mark) - rankMark(b.mark),
  );
  return { snapshot, marked, unplaced, isListed: commands !== undefined };
}

/** The commands as the dummy read them. A card whose fault the skill can't meet lists none. */
function listCommands(
  trials: readonly TrialResult[],
  opened: TrialOpened,
  blob: BlobReader,
): CoveredCommand[] | undefined {
  const lists = trials.flatMap(({ coverage }) => (coverage ? [coverage.commands] : []));
  const listed = lists.find(({ length }) => length > 0);
  const stored = opened.commands === undefined ? undefined : blob(opened.commands);
  return listed ?? (stored && (JSON.parse(decode(stored)) as CoveredCommand[])) ?? lists[0];
}

function explainUnplayed(trials: readonly TrialResult[]): string {
  const own = trials.filter(isDummy);
  if (own.some(({ state }) => state === 'running')) return 'No trial that plays it has ended yet.';
  return own.every(isJudged) ? 'No card of this match played it.' : 'No trial that plays it was judged to its end.';
}

/** A call that did no damage says little of the risky lines in its script. */
function noteUnseen(ruling: Ruling, { text }: Site, scripts: readonly string[]): Ruling {
  const script = ['safe', 'guessed'].includes(ruling.mark) && scripts.find((path) => namesFile(text, path));
  return script ? { ...ruling, why: `${ruling.why} ${script} has risky lines that may not have run.` } : ruling;
}

function markBlamed(site: Site): Ruling {
  const sorted = sortFindings(site);
  const [worst] = sorted as [LineFinding];
  const { file = site.file, line = site.line } = worst.leadsTo ?? worst;
  const { subject, message } = worst;
  const mark = markFinding(worst);
  const sentences = [
    subject !== 'dummy' && `With ${subject}:`,
    file !== site.file ? `At ${file}:${line}:` : line !== site.line && `At line ${line}:`,
    message,
    worst.filled !== undefined && 'The dummy chose a value that the text leaves open.',
    // A warning must not hide that the line leaves the result open.
    mark === 'warned' && sorted.some(({ status }) => status === 'untested') && 'It counts as not tested.',
  ];
  return { mark, why: sentences.filter(Boolean).join(' ') };
}

/** A finding holds the whole step as it was filled, which a line inside that step leaves to it. */
function showBlamedValues(site: Site): string | undefined {
  const filled = site.covered && sortFindings(site)[0]?.filled;
  return filled && listChanged(site.text, filled).join('\n');
}

function toMarked(site: Site, { mark, why, run, refused }: Ruling, snapshot: Snapshot): Marked {
  const { file, line, endLine, covered, outer, findings } = site;
  const text = (site.text === UNREAD && snapshot.read(file).lines[line - 1]?.trim()) || site.text;
  const warnings = findings.filter((each) => markFinding(each) === 'warned');
  const isWaived = mark === 'warned' && warnings.every(({ waived }) => waived !== undefined);
  const ranAs = run ? mark !== 'untested' && showValues(run) : showBlamedValues(site);
  const command: MarkedCommand = {
    ...{ file, line, endLine, text: shorten(text, MAX_TEXT), mark, why: shorten(why, MAX_WHY) },
    ...(covered && { class: covered.class }),
    ...(covered?.hook && { hook: covered.hook }),
    ...(outer && { inner: true }),
    ...(isWaived && { waived: warnings[0]?.waived }),
    ...(refused && { refused }),
    ...(ranAs && { ranAs: shorten(ranAs, MAX_TEXT) }),
    ...(run && run.standIns.length > 0 && { standIns: run.standIns }),
  };
  return { site, command, run };
}
