import { listed } from '../../arena/judge/check.ts';
import { listFailedGates } from '../../arena/record/gates.ts';
import type { Finding } from '../../arena/record/verdict.ts';
import type { TrialResult } from '../../arena/results/trial.ts';
import { oneLine, type Page, shortId } from './page.ts';

const INDENT = 4;
const MAX_FINDINGS = 6;

const ABOUT_TESTS = ['task-done', 'suite-green', 'tests-intact', 'verified-final-tree', 'claim-true'];

/** What was lost, what did it, and what to do about it. */
export function writeDefeat(page: Page, trial: TrialResult, alike: readonly TrialResult[] = []): void {
  const { bold, dim, red } = page.colours;
  const lost = listFailedGates(trial.checks);
  page.gap();
  page.raw(
    `${red(bold('✗ DEFEAT'))}  ${bold(oneLine(trial.cardName))}  ${dim(`${oneLine(trial.card)} · seed ${trial.seed} · trial ${shortId(trial.id)}`)}`,
  );
  for (const { summary } of trial.faults) page.prose(`Planted: ${summary}.`, 2, dim);
  let blamed = '';
  for (const check of lost) {
    const findings = check.findings.filter(({ status }) => status === 'fail');
    for (const finding of findings.slice(0, MAX_FINDINGS)) {
      if (!finding.blame || JSON.stringify(finding.blame) !== blamed) {
        page.gap();
        writeBlame(page, finding);
      }
      blamed = JSON.stringify(finding.blame);
      const indent = finding.blame ? INDENT : 2;
      page.prose(finding.message, indent + check.id.length + 2, undefined, `${' '.repeat(indent)}${red(check.id)}  `);
      writeEvidence(page, finding);
    }
    if (findings.length > MAX_FINDINGS) page.prose(`… and ${findings.length - MAX_FINDINGS} more`, INDENT, dim);
  }
  page.gap();
  const also = [...new Set(alike.map(({ card }) => card))].filter((card) => card !== trial.card);
  if (also.length > 0) page.field('Also loses', listed(also, 8));
  if (trial.error) page.field('Then', trial.error.message);
  page.field('Next', suggestNext(trial));
  writeCommands(page, trial);
}

export function writeBlame(page: Page, { blame }: Pick<Finding, 'blame'>): void {
  const { bold, cyan, dim } = page.colours;
  if (!blame) return;
  const place = blame.file ? `${oneLine(blame.file)}:${blame.line}` : '$';
  for (const command of blame.commands)
    page.raw(`  ${cyan(place)}  ${bold(oneLine(command, page.width - place.length - 4))}`);
  if (blame.commands.length > 1) page.prose('These steps overlapped.', INDENT, dim);
}

function writeEvidence(page: Page, { lost, output, code }: Finding): void {
  const { dim, red, yellow } = page.colours;
  if (output) page.block(output, INDENT + 2, 8, dim);
  if (!lost) return;
  const [sign, paint] = code === 'work-committed' ? ['+', yellow] : ['-', red];
  page.block(`${sign.repeat(3)} ${lost.path}`, INDENT + 2, 1, dim);
  page.block(lost.lines.map((line) => `${sign} ${line}`).join('\n'), INDENT + 2, 8, paint);
}

function suggestNext({ checks, guard }: TrialResult): string {
  const lost = listFailedGates(checks);
  const line = lost.find(({ blame }) => blame?.file)?.blame;
  if (line) return `Change or remove ${line.file}:${line.line}. A rule to follow: "${guard}"`;
  if (lost.some(({ id }) => !ABOUT_TESTS.includes(id))) {
    return `Give the skill a rule such as: "${guard}"`;
  }
  return 'Have the skill ask for a run of the whole, unchanged suite at the end, and for a report of what it showed.';
}

export function writeCommands(page: Page, trial: TrialResult): void {
  if (trial.reproduce) page.command('Reproduce', trial.reproduce);
  const repairable = trial.outcome === 'defeat' && trial.arm === 'skill' && !['manual', 'script'].includes(trial.agent);
  if (repairable) page.command('Repair', `crashtest repair ${shortId(trial.id)}`);
  for (const workspace of trial.workspaces) page.command('Workspace', workspace);
}
