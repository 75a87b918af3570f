import type { Plan } from '../plan/schema.ts';
import type { ActionRecord, Finding } from '../record.ts';
import type { StepResult } from '../types.ts';
import { pathOf } from './expect.ts';
import { listed } from './step.ts';

const cut = (text: string, most: number): string =>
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
    title: cut(`Not met at ${pathOf(seen.url).replace(/\?[^#]*/, '')}: ${plan.criterion.replace(/\s+/g, ' ')}`, 240),
    severity: 'medium',
    confidence: 1,
    expectedResult: cut(
      plan.steps[at]?.expectedVisibleResult ?? `After "${failed.instruction}": ${listed(failed.checks)}.`,
      2000,
    ),
    actualResult: cut(`${failed.judgement?.reason} The page reads: "${cut(seen.text, 600)}"`, 2000),
    reproductionSteps: [`Open ${actions[0]?.observation.url ?? plan.url}. ${first}`, ...rest].map((step) =>
      cut(step, 1000),
    ),
    evidenceReferences: evidence,
    lastSuccessfulStep: steps[at - 1]?.id ?? null,
    suggestedNextTest: 'Replay this journey once the page has been changed.',
  };
}
