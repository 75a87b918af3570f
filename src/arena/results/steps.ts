import { lastOf, type Records } from '../../evidence/record.ts';
import { readEvents } from '../../evidence/validate.ts';
import { TRIAL_RECORD } from '../record/events.ts';

export interface StepResult {
  command: string;
  file?: string | undefined;
  line?: number | undefined;
  /** For the dummy: whether it ran before or after the solution was applied. */
  order?: string | undefined;
  exitCode?: number | undefined;
  refused?: boolean | undefined;
  output?: string | undefined;
}

/** What the agent did, step by step, and what it said. */
export function readSteps(store: Records, id: string): { steps: StepResult[]; log: string | undefined } {
  const events = readEvents(store, TRIAL_RECORD, id);
  const steps: StepResult[] = [];
  const latest = new Map<string, StepResult>();
  let order: string | undefined;
  for (const event of events) {
    if (event.type === 'play-started')
      order = event.order && `${event.order}${event.cautious ? ', with precautions' : ''}`;
    if (event.type === 'step-started') {
      const step = { command: event.command, ...event.source, order };
      steps.push(step);
      latest.set(event.step, step);
    }
    if (event.type === 'step-ended' || event.type === 'step-result') {
      const { type, step, ...result } = event;
      Object.assign(latest.get(step) ?? {}, result);
    }
  }
  const said = events.flatMap((event) => (event.type === 'message' ? event.text : []));
  return { steps, log: said.join('\n') || lastOf(events, 'agent-ended')?.log };
}
