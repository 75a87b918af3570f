import type { Plan } from '../plan/schema.ts';
import type { ActionRecord, Finding } from '../record.ts';
import type { StepResult } from '../types.ts';
import { dropOrigin } from './expect.ts';
import { describeChecks } from './step.ts';

const shorten = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).replace(/\p{Cs}$/u, '')}…` : text;

/** Says only what the evidence shows. Code can't weigh the harm, so the severity is the middle one. */
export function draftFinding(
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
