import { portableHash } from '../../evidence/portable.ts';
import { allOf, type BlobReader, lastOf } from '../../evidence/record.ts';
import { decode } from '../../evidence/text.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { Plan } from '../plan/schema.ts';
import type { ActionRecord, Finding, Opinion, PageState, RunEvent } from '../record.ts';
import type { Evaluation, Judgement, StepResult } from '../types.ts';
import { dropOrigin } from './expect.ts';
import { describeChecks, judgeStep } from './step.ts';

export const damaged = (problem: string): CrashtestError =>
  new CrashtestError('record-damaged', problem, { next: 'Run it again.' });

export function jsonBlob<T>(blob: BlobReader, hash: string | undefined, what: string): T {
  const bytes = blob(hash ?? '');
  if (!bytes) throw damaged(`The journey's ${what} is missing.`);
  return JSON.parse(decode(bytes)) as T;
}

/** Each step, with all that code can say of it. */
export function judgeSteps(plan: Plan, events: readonly RunEvent[], blob: BlobReader): StepResult[] {
  const acted = allOf(events, 'acted');
  return plan.steps.map((step) => {
    const { id, instruction, checkpoint } = step;
    const own = ({ stepId }: { stepId: string | null }): boolean => stepId === id;
    const about = { id, instruction, checkpoint, actions: acted.filter(own).map((action) => action.id) };
    const ended = allOf(events, 'step-ended').find(own);
    if (!ended)
      return { ...about, state: allOf(events, 'step-started').some(own) ? 'started' : 'not-reached', checks: [] };
    const evidence = acted.find((action) => action.id === ended.evidence && own(action));
    return {
      ...about,
      state: ended.how,
      ...judgeStep(step, ended, jsonBlob<PageState>(blob, evidence?.page, 'evidence')),
    };
  });
}

/** The checkpoints that were reached and that code has no way to judge. */
export const listOpenCheckpoints = (steps: readonly StepResult[]): StepResult[] =>
  steps.filter(
    ({ checkpoint, state, judgement }) => checkpoint && !judgement && (state === 'done' || state === 'stopped'),
  );

const UNJUDGED =
  'Code has nothing to check here, and no model judged it. Say what must be visible in `expect`, or use a model.';

/** An opinion is read only for the open checkpoints, so it can't touch what code decided. */
export function applyOpinion(steps: readonly StepResult[], opinion: Opinion | undefined): StepResult[] {
  const open = listOpenCheckpoints(steps);
  return steps.map((step) => {
    if (!open.includes(step)) return step;
    const given = opinion?.checkpoints.find(({ stepId }) => stepId === step.id);
    const judgement: Judgement = given
      ? { status: given.status, by: 'model', reason: given.reason, evidence: given.evidence }
      : { status: 'inconclusive', by: 'code', reason: UNJUDGED, evidence: step.actions.slice(-1) };
    return { ...step, judgement };
  });
}

const PRECEDENCE = [
  'code fail',
  'code blocked',
  'model fail',
  'model blocked',
  'code inconclusive',
  'model inconclusive',
];

/** The step that keeps the journey from passing. */
export function findDecidingStep(steps: readonly StepResult[]): StepResult | undefined {
  return PRECEDENCE.flatMap((rank) =>
    steps.filter(({ judgement }) => `${judgement?.by} ${judgement?.status}` === rank),
  )[0];
}

/** The verdict of a run that finished. */
export function judge(
  plan: Plan,
  events: readonly RunEvent[],
  blob: BlobReader,
): { steps: StepResult[]; evaluation: Evaluation } {
  const opinion = lastOf(events, 'opinion-given')?.opinion;
  const steps = applyOpinion(judgeSteps(plan, events, blob), opinion);
  const about = {
    criterionId: portableHash(plan.criterion).slice(0, 12),
    modelSummary: opinion?.summary,
    modelProblem: lastOf(events, 'opinion-missing')?.message,
  };
  const deciding = findDecidingStep(steps);
  if (deciding?.judgement) {
    const { status, by, reason, evidence } = deciding.judgement;
    const summary = `Step "${deciding.id}": ${reason}`.slice(0, 2000);
    const evaluation: Evaluation = { ...about, status, by, summary, evidence };
    if (status === 'fail') {
      evaluation.finding = opinion?.finding ?? draftFinding(plan, steps, deciding, allOf(events, 'acted'));
      evaluation.findingBy = opinion?.finding ? 'model' : 'code';
    }
    return { steps, evaluation };
  }
  const checkpoints = steps.filter(({ checkpoint }) => checkpoint);
  const passes = checkpoints.flatMap(({ judgement }) => judgement ?? []);
  if (passes.length < checkpoints.length)
    throw damaged('The journey ended before a checkpoint, for no recorded reason.');
  const evaluation: Evaluation = {
    ...about,
    status: 'pass',
    by: passes.some(({ by }) => by === 'model') ? 'model' : 'code',
    summary: passes.length === 1 ? 'The checkpoint holds.' : `All ${passes.length} checkpoints hold.`,
    evidence: [...new Set(passes.flatMap(({ evidence }) => evidence))],
  };
  return { steps, evaluation };
}

const shorten = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).replace(/\p{Cs}$/u, '')}…` : text;

/** Says only what the evidence shows. Code can't weigh the harm, so the severity is the middle one. */
function draftFinding(
  plan: Plan,
  steps: readonly StepResult[],
  failed: StepResult,
  actions: readonly ActionRecord[],
): Finding {
  const at = steps.indexOf(failed);
  const evidence = failed.judgement?.evidence ?? [];
  const seen = actions.find(({ id }) => id === evidence[0])?.observation ?? { url: '', text: '' };
  const [first = '', ...rest] = steps.slice(0, at + 1).map(({ instruction }) => instruction);
  return {
    title: shorten(
      `Not met at ${dropOrigin(seen.url).replace(/\?[^#]*/, '')}: ${plan.criterion.replace(/\s+/g, ' ')}`,
      240,
    ),
    severity: 'medium',
    confidence: 1,
    expectedResult: shorten(
      plan.steps[at]?.expectedVisibleResult ?? `After "${failed.instruction}": ${describeChecks(failed.checks)}.`,
      2000,
    ),
    actualResult: shorten(`${failed.judgement?.reason} The page reads: "${shorten(seen.text, 600)}"`, 2000),
    reproductionSteps: [`Open ${actions[0]?.observation.url ?? plan.url}. ${first}`, ...rest].map((step) =>
      shorten(step, 1000),
    ),
    evidenceReferences: evidence,
    lastSuccessfulStep: steps[at - 1]?.id ?? null,
    suggestedNextTest: 'Replay this journey once the page has been changed.',
  };
}
