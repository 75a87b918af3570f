import type { Records } from '../../evidence/record.ts';
import { type DemoNote, demoNoteOf } from '../../journeys/catalogue/note.ts';
import { readPlan, readRun } from '../../journeys/results.ts';
import { type Review, readReview } from '../../journeys/review/record.ts';
import type { PlanResult, RunResult } from '../../journeys/types.ts';

interface Extras {
  imported: boolean;
  /** It belongs to the demo shop. */
  demo: DemoNote | null;
}

export type JourneyPlanView = PlanResult & Extras;

export type JourneyView = RunResult & Extras & { review: Review | null };

const readExtras = (records: Records, id: string): Extras => ({
  imported: records.find(id).imported,
  demo: demoNoteOf(records, id),
});

export function journeyPlanView(records: Records, id: string): JourneyPlanView {
  return { ...readPlan(records, id), ...readExtras(records, id) };
}

export function journeyView(records: Records, id: string): JourneyView {
  const run = readRun(records, id);
  return { ...run, ...readExtras(records, id), review: run.evaluation?.finding ? readReview(records, id) : null };
}
