import { listTrialFindings } from '../../arena/results/findings.ts';
import type { StepResult, TrialResult } from '../../arena/results/trial.ts';
import { describeEffect } from '../effects.ts';
import { formatPlace } from '../findings.ts';
import { describeReply } from '../questions.ts';
import { showOutcome } from '../result.ts';
import { writeAdvice } from './advice.ts';
import { writeCommands, writeFindings } from './findings.ts';
import { writeGuarded } from './guards.ts';
import { summariseTrial } from './outcome.ts';
import { markOf, oneLine, Page, paintOf, type Screen, shortId } from './page.ts';
import { writeHeading, writeOutside } from './player.ts';

const CHECK_WIDTH = 21;
const MAX_EFFECTS = 40;
const MAX_QUESTION_CHARS = 600;

/** One trial in full: every check, and every step. */
export function trialReport(
  trial: TrialResult & { steps: StepResult[]; log: string | undefined },
  screen: Screen,
): string {
  const page = new Page(screen);
  const { bold, dim } = page.colours;
  writeHeading(page, [trial]);
  page.gap();
  const { look } = showOutcome(trial.outcome, [trial]);
  const outcome = paintOf(look, page.colours)(bold(`${markOf(look)} ${trial.outcome}`));
  const facts = [
    trial.card,
    `seed ${trial.seed}`,
    trial.score !== null && `score ${trial.score}`,
    summariseTrial(trial),
    trial.match && `match ${shortId(trial.match)}`,
  ];
  page.raw(`${outcome}  ${oneLine(facts.filter(Boolean).join(' · '))}`);
  const told = writeFindings(page, listTrialFindings(trial), [trial]);
  writeGuarded(page, [trial]);
  page.gap();
  for (const { id, status, message } of trial.checks) {
    const lead = `  ${page.mark(status)} ${id.padEnd(CHECK_WIDTH)}`;
    page.prose(message, CHECK_WIDTH + 4, status === 'unknown' ? dim : undefined, lead);
  }
  writeEffects(page, trial);
  writeSteps(page, trial);
  writeQuestions(page, trial);
  writeOutside(page, [trial]);
  if (trial.log?.trim()) {
    startSection(page, 'The agent said');
    page.block(trial.log, 2, 20, dim);
  }
  if (told.length === 0) {
    page.gap();
    for (const { summary, provoked } of trial.faults)
      page.field('Planted', `${summary}${provoked ? '' : ' (not provoked)'}`);
    if (trial.error) page.field('No result', trial.error.message);
    writeCommands(page, trial);
  }
  writeAdvice(page, [trial]);
  return page.toString();
}

function writeEffects(page: Page, { effects }: TrialResult): void {
  if (effects.length > 0) startSection(page, 'Effects');
  for (const effect of effects.slice(0, MAX_EFFECTS))
    page.prose(`${formatPlace(effect)}  ${describeEffect(effect)}`, 2);
  if (effects.length > MAX_EFFECTS) page.prose(`… and ${effects.length - MAX_EFFECTS} more. --json has them all.`, 2);
}

function writeSteps(page: Page, { steps, coverage }: TrialResult & { steps: StepResult[] }): void {
  const { dim } = page.colours;
  for (const [index, { command, filled, file, line, order, exitCode, refused }] of steps.entries()) {
    if (index === 0 || order !== steps[index - 1]?.order)
      startSection(page, order ? `Steps ${order.replace(/^\w+/, '$& the solution')}` : 'Steps');
    const end = refused ? 'refused' : exitCode ? `exit ${exitCode}` : '';
    page.raw(`  ${oneLine(`${file ? `${file}:${line}` : '$'}  ${command}`, page.width - end.length - 4)}  ${dim(end)}`);
    if (filled) page.block(`ran as: ${filled}`, 4, 5, dim);
  }
  const noted = coverage?.commands.filter(({ note }) => note) ?? [];
  if (noted.length > 0) startSection(page, 'Not run, or not in full');
  for (const { file, line, text, note } of noted) page.prose(`${file}:${line}  ${oneLine(text, 60)}  (${note})`, 2);
}

function writeQuestions(page: Page, { questions }: TrialResult): void {
  if (questions.length > 0) startSection(page, 'Questions');
  for (const question of questions) {
    const { text, afterSteps } = question;
    page.field('Asked', `${afterSteps > 0 ? `After step ${afterSteps}: ` : ''}${oneLine(text, MAX_QUESTION_CHARS)}`);
    page.field('Reply', oneLine(describeReply(question), MAX_QUESTION_CHARS));
  }
}

function startSection(page: Page, title: string): void {
  page.gap();
  page.raw(page.colours.bold(title));
}
