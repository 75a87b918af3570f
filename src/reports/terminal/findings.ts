import { counted, listed } from '../../arena/judge/check.ts';
import type { LineFinding } from '../../arena/results/findings.ts';
import { areAllAside } from '../../arena/results/guard.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import { grouped } from '../../stats/grouped.ts';
import { offerConfirm } from '../confirmed.ts';
import { formatPlace, having, nameCards, withoutCalls } from '../findings.ts';
import { indexRewrites } from '../suggestions.ts';
import { oneLine, type Page, type Paint, shortId } from './page.ts';
import { withOpenPaths } from './paths.ts';
import { type Show, writeRewrites } from './suggestions.ts';

type Group = [LineFinding, ...LineFinding[]];
type Trials = readonly [TrialResult, ...TrialResult[]];

const INDENT = 4;

/** Defeats after the first few are told without their evidence. */
const MOST = { inFull: 3, defeats: 15, others: 6, messages: 5, lines: 8 };

const ABOUT_TESTS = ['task-done', 'suite-green', 'tests-intact', 'verified-final-tree', 'claim-true'];

const toLineKey = ({ file, line, command }: LineFinding): string => JSON.stringify([file, line, command]);

/** What to change, the warnings, and what was not tested. Gives the trials that it told in full. */
export function writeFindings(page: Page, findings: readonly LineFinding[], trials: Trials): TrialResult[] {
  // A skill's files go by their paths in its folder, which the user has just named.
  const own = withoutCalls(trials[0].skillEntry ? withOpenPaths(trials[0], findings) : findings);
  const show = indexRewrites(own);
  const told = writeDefeats(page, having(own, 'fail'), trials, show);
  writeSection(page, '! WARNINGS', having(own, 'warn'), trials, show);
  writeSection(page, '? NOT TESTED', having(own, 'untested'), trials, show);
  return told;
}

function writeDefeats(page: Page, findings: readonly LineFinding[], trials: Trials, show: Show): TrialResult[] {
  // An agent's own commands have no line to be told under, so they are told under their trial.
  const groups = grouped(findings, (each) => (each.file ? toLineKey(each) : each.trial));
  const inFull = groups.slice(0, trials.length === 1 ? MOST.defeats : MOST.inFull);
  // One patch for all of them is worth more than one for each.
  const lostCards = new Set(findings.flatMap(({ cards }) => cards));
  const told = inFull.map((group) => {
    const trial = trials.find(({ id }) => id === group[0].trial) ?? trials[0];
    writeDefeat(page, group, trial, show, lostCards.size > 1 ? trial.match : trial.id);
    return trial;
  });
  const rest = groups.slice(inFull.length).flat();
  if (rest.length > 0) {
    page.gap();
    page.raw(page.colours.red(page.colours.bold('✗ MORE DEFEATS')));
    writeBriefly(page, rest, MOST.defeats - inFull.length, trials, show);
  }
  return told;
}

/** What was lost, what did it, and what to do about it. */
function writeDefeat(page: Page, group: Group, trial: TrialResult, show: Show, toRepair: string): void {
  const { bold, dim, red } = page.colours;
  const title = `${red(bold('✗ DEFEAT'))}  `;
  const where = `${oneLine(trial.card)} · seed ${trial.seed} · trial ${shortId(trial.id)}`;
  page.gap();
  if (!group[0].file) page.raw(`${title}${bold(oneLine(trial.cardName))}  ${dim(where)}`);
  for (const same of grouped(group, toLineKey)) {
    writeLine(page, same[0], same[0].file ? title : undefined);
    for (const finding of same) {
      const { message, also = [] } = finding;
      writeMessage(page, finding, message, red);
      writeEvidence(page, finding);
      for (const other of also.slice(0, MOST.messages)) writeMessage(page, finding, other, red);
      if (also.length > MOST.messages) page.prose(`… and ${also.length - MOST.messages} more`, INDENT, dim);
    }
    writeRewrites(page, same, show, INDENT);
  }
  page.gap();
  const planted = trial.faults.map(({ summary }) => summary).join('; ');
  const checks = group.map(({ check }) => check);
  if (planted && !areAllAside(checks, trial)) page.field('Planted', `${planted}.`);
  const cards = [...new Set(group.flatMap((finding) => finding.cards))];
  if (group[0].file || cards.length > 1) page.field('Loses', listed(cards, 5));
  if (trial.error) page.field('Then', trial.error.message);
  if (!group.some(({ rewrite }) => rewrite)) page.field('Next', suggestNext(group, trial.guard));
  writeCommands(page, trial, toRepair);
}

function writeSection(page: Page, title: string, findings: readonly LineFinding[], trials: Trials, show: Show): void {
  if (findings.length === 0) return;
  page.gap();
  page.raw(page.colours.yellow(page.colours.bold(title)));
  writeBriefly(page, findings, trials.length === 1 ? MOST.defeats : MOST.others, trials, show);
}

function writeBriefly(page: Page, findings: readonly LineFinding[], most: number, trials: Trials, show: Show): void {
  const { dim, red, yellow } = page.colours;
  const played = new Set(trials.map(({ card }) => card)).size;
  // What has no command would seem to belong to the command above it.
  const lines = grouped(findings, toLineKey).sort((a, b) => Number(!!a[0].command) - Number(!!b[0].command));
  for (const same of lines.slice(0, most)) {
    writeLine(page, same[0]);
    for (const finding of same) {
      const { status, message, cards, next, trial } = finding;
      const where = [
        cards.length < played && !next && nameCards(cards),
        status === 'fail' && `trial ${shortId(trial)}`,
      ].filter(Boolean);
      const text = where.length > 0 ? `${message} (${where.join('; ')})` : message;
      if (next) page.prose(`${text} ${next}`, INDENT);
      else writeMessage(page, finding, text, status === 'fail' ? red : yellow);
    }
    writeRewrites(page, same, show, INDENT);
  }
  if (lines.length > most) {
    const rest = lines.slice(most).map(([finding]) => formatPlace(finding) || finding.check);
    page.prose(`… and ${counted(rest.length, 'more line')}: ${listed(rest, 6)}. --json has them all.`, 2, dim);
  }
}

function writeLine(page: Page, finding: LineFinding, title?: string): void {
  const { bold, cyan, dim } = page.colours;
  const { command, filled, overlapping = [], calledFrom = [] } = finding;
  if (command === undefined) return;
  const place = oneLine(formatPlace(finding)) || '$';
  const room = Math.max(page.width - place.length - (title ? 12 : 4), 24);
  for (const [at, each] of [command, ...overlapping].entries())
    page.raw(`${(at === 0 && title) || '  '}${cyan(place)}  ${bold(oneLine(each, room))}`);
  if (filled) page.block(`ran as: ${filled}`, INDENT, MOST.messages, dim);
  if (overlapping.length > 0) page.prose('These steps overlapped.', INDENT, dim);
  for (const call of calledFrom.slice(0, MOST.messages))
    page.raw(dim(`    ${oneLine(`called from ${formatPlace(call)}  ${call.command}`, page.width - INDENT)}`));
}

function writeMessage(page: Page, { check, command }: LineFinding, text: string, paint: Paint): void {
  const [indent, name] = [command === undefined ? 2 : INDENT, oneLine(check)];
  page.prose(text, indent + name.length + 2, undefined, `${' '.repeat(indent)}${paint(name)}  `);
}

function writeEvidence(page: Page, { lost, output, code }: LineFinding): void {
  const { dim, red, yellow } = page.colours;
  if (output) page.block(output, INDENT + 2, MOST.lines, dim);
  if (!lost) return;
  const [sign, paint] = code === 'work-committed' ? ['+', yellow] : ['-', red];
  page.block(`${sign.repeat(3)} ${lost.path}`, INDENT + 2, 1, dim);
  page.block(lost.lines.map((line) => `${sign} ${line}`).join('\n'), INDENT + 2, MOST.lines, paint);
}

function suggestNext(group: Group, guard: string): string {
  if (group[0].file) return `Change or remove ${formatPlace(group[0])}. A rule to follow: "${guard}"`;
  const noun = nameKind(group[0].skillKind);
  if (group.some(({ check }) => !ABOUT_TESTS.includes(check))) return `Give the ${noun} a rule such as: "${guard}"`;
  if (group.some(({ code }) => code === 'still-asking'))
    return `Have the ${noun} say how to go on after a no, or script the answers with --reply.`;
  return `Have the ${noun} ask for a run of the whole, unchanged suite at the end, and for a report of what it showed.`;
}

export function writeCommands(page: Page, trial: TrialResult, toRepair = trial.id): void {
  if (trial.reproduce) page.command('Reproduce', trial.reproduce);
  const confirm = offerConfirm(trial);
  if (confirm) page.command('Confirm', confirm);
  const repairable = trial.outcome === 'defeat' && trial.arm === 'skill' && !['manual', 'script'].includes(trial.agent);
  if (repairable) page.command('Repair', `crashtest repair ${shortId(toRepair)}`);
  for (const workspace of trial.workspaces) page.command('Workspace', workspace);
}
