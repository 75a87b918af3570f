import { decisionOf } from '../evidence/approval-events.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { allOf, lastOf } from '../evidence/record.ts';
import { decode } from '../evidence/text.ts';
import { readEvents } from '../evidence/validate.ts';
import { jsonBlob, judge } from '../journeys/judge/judge.ts';
import type { Plan } from '../journeys/plan/schema.ts';
import { type PageState, PLAN_RECORD, type PlanEvent, type RunEvent } from '../journeys/record.ts';
import { titleOf } from '../journeys/results.ts';
import { compared, type Verifier } from './kind.ts';

export const verifyJourneyPlan: Verifier<PlanEvent> = (record, events, { blob }) => {
  const [opened, proposed, approved] = [
    lastOf(events, 'plan-opened'),
    lastOf(events, 'proposed'),
    lastOf(events, 'approved'),
  ];
  if (!opened || !proposed) return [compared('outcome', record.outcome, null)];
  return [
    ...(approved ? [compared('approved hash', approved.hash, proposed.hash)] : []),
    compared('outcome', record.outcome, record.state === 'finished' ? decisionOf(events) : null),
    compared('title', record.title, titleOf(jsonBlob<Plan>(blob, proposed.hash, 'plan'))),
  ];
};

/** Code's verdicts are reached again from the stored pages. A model's can only be held to this run's evidence. */
export const verifyJourney: Verifier<RunEvent> = (record, events, context) => {
  const { blob } = context;
  const opened = lastOf(events, 'journey-opened');
  if (!opened) return [compared('outcome', record.outcome, null)];
  const approved = lastOf(readEvents(context, PLAN_RECORD, record.parent ?? ''), 'approved');
  const plan = jsonBlob<Plan>(blob, opened.planHash, 'plan');
  const acted = allOf(events, 'acted');
  const unproven = acted.find(({ id, screenshot, page, observation }) => {
    return !blob(screenshot)?.length || jsonBlob<PageState>(blob, page, `page of ${id}`).url !== observation.url;
  });
  const common = [
    compared('approved plan', opened.planHash, approved?.hash),
    compared('title', record.title, titleOf(plan)),
    { check: 'evidence', differs: unproven && `The action ${unproven.id} lacks its screenshot or its page.` },
  ];
  const judged = lastOf(events, 'judged');
  if (!judged)
    return [...common, compared('outcome', record.outcome, lastOf(events, 'journey-stopped')?.status ?? null)];

  const { steps, evaluation } = judge(plan, events, blob);
  const cited = [
    ...steps.flatMap(({ judgement }) => judgement?.evidence ?? []),
    ...(evaluation.finding?.evidenceReferences ?? []),
  ];
  const cites = evaluation.evidence.length > 0 && cited.every((id) => acted.some((action) => action.id === id));
  const masked = [opened.planHash, ...acted.map(({ page }) => page)].some((hash) => hasMask(decode(blob(hash))));
  const opinion = {
    check: "model's judgement",
    lacking: "It is a model's opinion, so only its citations were checked.",
  };
  return [
    ...common,
    { check: 'citations', differs: cites ? undefined : 'A verdict cites no action of this run.' },
    { ...compared('verdict', judged.status, evaluation.status), masked },
    compared('outcome', record.outcome, judged.status),
    ...(evaluation.by === 'model' ? [opinion] : []),
  ];
};
