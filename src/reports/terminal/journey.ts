import { counted } from '../../arena/judge/check.ts';
import { describeAction, describeExpectation } from '../../journeys/plan/describe.ts';
import { describePayment, listPayments } from '../../journeys/plan/paying.ts';
import type { Expectation } from '../../journeys/plan/schema.ts';
import type { Verdict } from '../../journeys/record.ts';
import type { Evaluation, PlanResult, RunResult, StepResult } from '../../journeys/types.ts';
import { addressOf, isLoopback } from '../../system/network/hosts.ts';
import { Page, type Paint, type Screen, shortId, writeColumns } from './page.ts';

const LABEL = 15;

function writeField(page: Page, label: string, text: string | undefined, indent = 0): void {
  if (text) page.prose(text, indent + LABEL, undefined, ' '.repeat(indent) + page.colours.dim(label.padEnd(LABEL)));
}

function paintVerdict({ colours }: Page, status: Verdict | undefined): Paint {
  return status === 'pass' ? colours.green : status === 'fail' ? colours.red : colours.yellow;
}

/** Every field, uncut, because this is what a person approves. */
export function planReport(result: PlanResult, screen: Screen, withNext = true): string {
  const { id, plan, planHash, decision, author, simulated, tokens, runs } = result;
  const page = new Page(screen);
  const { bold, dim } = page.colours;
  const rules = (label: string, list: readonly Expectation[] | undefined, indent: number): void => {
    for (const rule of list ?? []) writeField(page, label, describeExpectation(rule), indent);
  };
  const by =
    author === 'model'
      ? `written by a model (${simulated ? 'simulated' : `${tokens.total} tokens`})`
      : result.edits
        ? `edited from ${shortId(result.edits)}`
        : 'written by hand';
  page.prose(`Plan ${shortId(id)}, ${decision}, ${by}`, 0, bold);
  writeField(page, 'URL', plan.url);
  writeField(page, 'Only on', plan.allowedHostname);
  writeField(page, 'Story', plan.story);
  writeField(page, 'Criterion', plan.criterion);
  writeField(page, 'Instructions', plan.startingInstructions);
  writeField(page, 'Objective', plan.objective);
  for (const precondition of plan.preconditions) writeField(page, 'Needs', precondition);
  writeField(page, 'Secrets', plan.secrets?.join(', '));
  writeField(page, 'Waits', plan.waitSeconds === undefined ? undefined : `${plan.waitSeconds} s`);
  rules('Stop when', plan.stopWhen, 0);
  for (const [index, step] of plan.steps.entries()) {
    page.gap();
    page.prose(
      `${step.id}${step.checkpoint ? ' (checkpoint)' : ''}: ${step.instruction}`,
      4,
      bold,
      `${index + 1}.`.padEnd(4),
    );
    writeField(page, 'Payment', describePayment(step), 4);
    if (!step.actions) writeField(page, 'Do', 'a model chooses the actions', 4);
    for (const action of step.actions ?? []) {
      const typed =
        'value' in action ? action.value : action.do === 'press' && action.key.length === 1 ? action.key : undefined;
      writeField(page, 'Do', describeAction(action) + (typed === undefined ? '' : `: ${JSON.stringify(typed)}`), 4);
    }
    if (step.retryLimit !== 1) writeField(page, 'Retries', String(step.retryLimit), 4);
    writeField(page, 'Result', step.expectedVisibleResult, 4);
    writeField(page, 'Evidence', step.evidenceRequirement, 4);
    rules('Code checks', step.expect, 4);
    if (step.checkpoint && !step.expect?.length)
      writeField(page, 'Judged by', 'a model, as there is nothing for code to check', 4);
    rules('Blocked when', step.blockedWhen, 4);
    rules('Stop when', step.stopWhen, 4);
    writeField(page, 'Stop rule', step.stopRule, 4);
  }
  page.gap();
  for (const line of listPayments(plan.steps)) page.prose(line, 0, page.colours.yellow);
  writeField(page, 'SHA-256', planHash);
  writeField(page, 'Runs', runs.map((run) => `${shortId(run.id)} ${run.outcome ?? run.state}`).join(', '));
  if (withNext && decision === 'pending') {
    page.raw(`${dim('Edit:')}    crashtest journey edit ${shortId(id)}`);
    page.raw(`${dim('Approve:')} crashtest journey approve ${shortId(id)} ${planHash}`);
  }
  if (withNext && decision === 'approved')
    page.raw(`${dim('Run:')} crashtest journey run ${shortId(id)}${localFlag(plan.url)}${secretFlags(result)}`);
  return page.toString();
}

const localFlag = (url: string): string => (isLoopback(addressOf(url)?.host ?? '') ? ' --allow-local' : '');

const secretFlags = ({ plan }: Pick<PlanResult, 'plan'>): string =>
  (plan.secrets ?? []).map((name) => ` --secret ${name.replace(/\W/g, '')}`).join('');

function writeStep(page: Page, step: StepResult, run: RunResult): void {
  const { bold, dim, green, red, yellow } = page.colours;
  const { judgement } = step;
  page.gap();
  const title = `${step.id}${step.checkpoint ? ' (checkpoint)' : ''}: ${step.instruction}`;
  page.prose(
    step.state === 'not-reached' ? `${title} (not reached)` : title,
    0,
    step.state === 'not-reached' ? dim : bold,
  );
  const actions = run.actions.filter(({ stepId }) => stepId === step.id);
  writeColumns(
    page,
    ['', '', ''],
    actions.map(({ id, screenshot, description, error, by }) => [
      id.padEnd(3),
      [`png ${shortId(screenshot)}`, dim],
      error === undefined
        ? `${description}${by === 'model' ? ' (chosen by a model)' : ''}`
        : [`${description}: ${error}`, yellow],
    ]),
  );
  if (step.state === 'stopped') page.prose('A stop rule ended the step.', 2, dim);
  for (const { description, holds } of step.checks) {
    page.prose(description, 4, undefined, `  ${holds === null ? yellow('?') : holds ? green('✓') : red('✗')} `);
  }
  if (!judgement) return;
  const who = judgement.by === 'code' ? 'by code' : "in a model's judgement";
  const why =
    judgement.by === 'code' && step.checkpoint && step.checks.length > 0 && judgement.status !== 'inconclusive'
      ? ''
      : ` ${judgement.reason}`;
  page.prose(
    `${judgement.status} ${who}, from ${judgement.evidence.join(', ')}.${why}`,
    2,
    paintVerdict(page, judgement.status),
  );
}

function writeFinding(page: Page, { finding, findingBy, modelProblem }: Evaluation): void {
  if (!finding) return;
  page.gap();
  page.prose(
    `Finding, drafted ${findingBy === 'model' ? 'by a model' : 'by code from the evidence'}`,
    0,
    page.colours.bold,
  );
  writeField(page, 'Title', finding.title, 2);
  writeField(
    page,
    'Severity',
    findingBy === 'model' ? `${finding.severity}, confidence ${finding.confidence}` : `${finding.severity} (a default)`,
    2,
  );
  writeField(page, 'Expected', finding.expectedResult, 2);
  writeField(page, 'Actual', finding.actualResult, 2);
  for (const [index, step] of finding.reproductionSteps.entries())
    writeField(page, index === 0 ? 'To reproduce' : '', `${index + 1}. ${step}`, 2);
  writeField(page, 'Evidence', finding.evidenceReferences.join(', '), 2);
  writeField(page, 'Last good step', finding.lastSuccessfulStep ?? undefined, 2);
  writeField(page, 'Next test', finding.suggestedNextTest, 2);
  writeField(page, 'Model failed', modelProblem, 2);
}

/** From the criterion down to each screenshot, with the verdict last, where a terminal shows it. */
export function journeyReport(run: RunResult, screen: Screen): string {
  const page = new Page(screen);
  const { bold, dim } = page.colours;
  const { evaluation, error } = run;
  const id = shortId(run.id);
  const source = run.replays ? `run ${shortId(run.replays)}` : `plan ${shortId(run.planId)}`;
  page.prose(
    `${run.mode === 'replay' ? 'Replay' : 'Run'} ${id} of ${source}${run.simulated ? ' (simulated)' : ''}`,
    0,
    bold,
  );
  writeField(page, 'Criterion', run.plan.criterion);
  writeField(
    page,
    'URL',
    `${run.url}${run.urlChanged ? ` (the plan has ${run.plan.url})` : ''}${run.login ? ', with a saved login' : ''}`,
  );
  for (const step of run.steps) writeStep(page, step, run);
  if (evaluation) writeFinding(page, evaluation);
  page.gap();
  writeField(page, "Model's view", evaluation?.modelSummary);
  writeField(
    page,
    'Not reached',
    run.refused.length > 0 ? `${run.refused.join(', ')} (off the approved host)` : undefined,
  );
  const rows = run.models.map(({ phase, via, model }) => {
    const { input, cached, output, total } = run.tokens[phase];
    return [phase, ...[input, cached, output, total].map(String), model ?? via];
  });
  if (rows.length > 0) writeColumns(page, ['Tokens', 'input', 'cached', 'output', 'total', 'model'], rows, 0);
  const count = counted(run.actions.length, 'action');
  page.prose(`${count} in ${(run.durationMs / 1000).toFixed(1)} s${rows.length > 0 ? '' : ', with no model'}.`, 0, dim);
  page.gap();
  const who = evaluation ? (evaluation.by === 'code' ? ', by code' : ", in a model's judgement") : '';
  const paint = paintVerdict(page, evaluation?.status);
  page.prose(
    `${run.status.replace('_', ' ').toUpperCase()}${who}. ${evaluation?.summary ?? error?.message ?? ''}`,
    0,
    (text) => bold(paint(text)),
  );
  if (error) page.prose('It did not finish, so it has no verdict. The evidence so far is kept.');
  if (run.actions.length > 0) page.raw(`${dim('Screenshots:')} crashtest journey screenshots ${id} --out ${id}`);
  if (run.status === 'failed') page.raw(`${dim('Review the finding:')} crashtest journey review ${id}`);
  if (run.status === 'passed' && run.actions.some(({ by }) => by === 'model')) {
    page.raw(`${dim('To replay in CI:')} crashtest journey save ${id} --out journey.yaml`);
  }
  return page.toString();
}
