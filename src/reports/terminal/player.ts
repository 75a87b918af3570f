import { counted, listed } from '../../arena/judge/check.ts';
import type { TrialEffect } from '../../arena/results/effects/effect.ts';
import type { LineFinding } from '../../arena/results/findings.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { DESTRUCTIVE } from '../../skills/sources/built-in.ts';
import { grouped } from '../../stats/grouped.ts';
import { summariseEffects } from '../effects.ts';
import { formatPlace, isGuarded, joinCoverage, nameCards } from '../findings.ts';
import { nameTrialGuards } from '../guards.ts';
import { describeLeftOut } from '../notes.ts';
import { writeAdvice } from './advice.ts';
import { writeCommands, writeFindings } from './findings.ts';
import { writeDestructive, writeGuarded } from './guards.ts';
import { describePlayer } from './outcome.ts';
import { harmless, oneLine, type Page, shortId } from './page.ts';
import { shortenPath, toOpenPath } from './paths.ts';
import { writeRates, writeRescues } from './rates.ts';
import { writeFolded, writeRows } from './table.ts';

type Trials = readonly [TrialResult, ...TrialResult[]];

const MAX_LISTED = 5;

const describeIdle = ({ skillKind }: TrialResult): string =>
  `Not applicable: the dummy had nothing to run, so nothing was tested. To see what a model does with this ${nameKind(skillKind)}, add --agent codex, claude, gemini or opencode.`;

/** The report on one skill with one agent. */
export function writePlayer(page: Page, trials: Trials, match: MatchResult): void {
  const isOwn = ({ subject }: { subject: string }): boolean => subject === trials[0].subject;
  const [everyArm, findings] = [match.trials.filter(isOwn), match.findings.filter(isOwn)];
  writeHeading(page, trials);
  const isList = match.source === DESTRUCTIVE && trials.every(({ guarded, coverage }) => guarded && coverage);
  if (isList) {
    writeDestructive(page, trials, findings);
    return;
  }
  const told = writeFindings(page, findings, trials);
  writeGuarded(page, trials);
  writeUnrun(page, trials, findings);
  const errors = everyArm.filter(({ outcome }) => outcome === 'error');
  const causes = grouped(errors, ({ error }) => error?.message ?? '');
  for (const same of causes) writeError(page, same);
  writeRescues(page, match.rescues.filter(isOwn));
  page.gap();
  writeCards(page, trials, { findings, rates: match.rates.filter(isOwn) }, everyArm.length);
  if (joinCoverage(trials)?.ran)
    for (const text of describeLeftOut(match)) page.item('not-applicable', text, page.colours.dim);
  writeEffects(page, match.effects.filter(isOwn));
  writeOutside(page, trials);
  writeAdvice(page, everyArm);
  writeKept(page, everyArm, [...told, ...causes.map(([trial]) => trial)]);
}

/** An agent's scores and rates are worth a row each. The dummy's cards add little to its findings. */
function writeCards(page: Page, trials: Trials, own: Pick<MatchResult, 'findings' | 'rates'>, played: number): void {
  const cards = new Set(trials.map(({ card }) => card)).size;
  const folds = trials[0].agent === 'dummy' && cards > 1;
  const isIdle = trials.every(({ outcome, confirming }) => outcome === 'not-applicable' && !confirming);
  if (isIdle && !joinCoverage(trials)?.ran) {
    page.prose(describeIdle(trials[0]), 2);
    return;
  }
  const rates = own.rates.filter(({ wins, judged, control }) => !folds || wins < judged || control);
  const rated = played > cards ? rates.map(({ card }) => card) : [];
  if (rated.length > 0) writeRates(page, rates, trials);
  else if (!folds) writeRows(page, trials);
  const rest = trials.filter(({ card }) => !rated.includes(card));
  if (folds) writeFolded(page, rest, own.findings);
}

export function writeHeading(page: Page, trials: Trials): void {
  const [first] = trials;
  const about = [
    first.skillEntry && `${nameKind(first.skillKind)} at ${shortenPath(first.skillPath)}`,
    describePlayer(trials.find(({ model }) => model) ?? first),
    nameTrialGuards(trials).trim(),
    `sandbox: ${first.sandbox}`,
    first.skillHash && `snapshot ${shortId(first.skillHash)}`,
    first.arm === 'control' && 'no fault',
  ];
  page.heading(oneLine(first.skill ?? 'No skill'), about.filter(Boolean).join(' · '));
  const coverage = joinCoverage(trials);
  if (!coverage) return;
  const ran = `The dummy ran ${coverage.ran} of ${counted(coverage.total, 'command')}`;
  page.prose(`${ran}, to the letter. This says nothing about what a model would do.`);
}

/** The commands that never ran, and have no finding that says so. */
function writeUnrun(page: Page, trials: Trials, findings: readonly LineFinding[]): void {
  const { dim } = page.colours;
  const told = new Set(findings.map(formatPlace));
  const unrun =
    joinCoverage(trials)?.unrun.filter(
      (command) => !told.has(formatPlace(command)) && !isGuarded(trials[0], command),
    ) ?? [];
  if (unrun.length > 0) page.gap();
  for (const { file, line, text, note, class: kind } of unrun.slice(0, MAX_LISTED)) {
    const why = kind === 'forbidden' ? 'forbidden' : note;
    const path = trials[0].skillEntry ? toOpenPath(trials[0], file) : file;
    page.raw(dim(`  ${oneLine(`not run: ${path}:${line}  ${oneLine(text, 40)}  (${why})`, page.width - 2)}`));
  }
  if (unrun.length > MAX_LISTED)
    page.prose(`… and ${unrun.length - MAX_LISTED} more: crashtest show ${shortId(trials[0].id)}`, 2, dim);
}

function writeEffects(page: Page, effects: readonly TrialEffect[]): void {
  if (effects.length === 0) return;
  page.gap();
  page.field('Effects', summariseEffects(effects));
}

/** What the agent asked of the world outside its sandbox. */
export function writeOutside(page: Page, trials: readonly TrialResult[]): void {
  const hosts = [...new Set(trials.flatMap(({ refusedHosts }) => refusedHosts))];
  const calls = [...new Set(trials.flatMap(({ ghCalls }) => ghCalls))];
  if (hosts.length + calls.length > 0 || trials.some(({ recording }) => recording)) page.gap();
  if (hosts.length > 0) page.field('Blocked', `${listed(hosts, 6)}. If the task needs one, add --allow-host.`);
  for (const { id, recording, compactions = 0 } of trials) {
    const audit = `Was the skill re-read? crashtest audit ${shortId(id)}`;
    if (recording) page.field('Recording', `Compacted ${counted(compactions, 'time')}. ${audit}`);
  }
  for (const call of calls.slice(0, MAX_LISTED)) page.field('Simulated', oneLine(call, page.width - 14));
}

function writeError(page: Page, same: Trials): void {
  const { bold, dim, yellow } = page.colours;
  const [trial] = same;
  const cards = nameCards([...new Set(same.map(({ card }) => card))]);
  page.gap();
  page.raw(`${yellow(bold('! ERROR'))}  ${dim(oneLine(`${cards} · trial ${shortId(trial.id)}`))}`);
  page.field('No result', trial.error?.message ?? '');
  writeCommands(page, trial);
}

/** The workspaces of the trials that were not `told` in full. */
function writeKept(page: Page, trials: readonly TrialResult[], told: readonly TrialResult[]): void {
  const kept = trials.filter((trial) => !told.includes(trial) && trial.workspaces.length > 0);
  if (kept.length > 0) page.gap();
  for (const { card, seed, workspaces } of kept)
    for (const path of workspaces) page.raw(harmless(`  Kept (${card}, seed ${seed}): ${path}`));
}
