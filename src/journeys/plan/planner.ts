import * as z from 'zod';
import type { Store } from '../../evidence/store.ts';
import { ask, quoted } from '../asking.ts';
import { checkTarget } from '../browser/target.ts';
import type { JourneyModel, PlanResult } from '../types.ts';
import { checkHostname, mistakeIn, parseValue } from './check.ts';
import { type PlanOptions, storePlan } from './propose.ts';
import { checkSteps, inputSchema, planSchema, stepSchema } from './schema.ts';

const BRIEF = `Write a browser test plan for one acceptance criterion. A person will review it. Another model will then do one step at a time, seeing only that step, and code will judge the page after each.

- Use the fewest steps that reach the criterion from the starting URL, which is already open. A run has 40 actions.
- Put any test data in the instruction, and make it plainly made up. Write a listed secret only as <secret:NAME>.
- Mark as a checkpoint each step whose result the criterion is about.
- Give a checkpoint "expect" entries wherever the criterion states exact text, a control, a value or an address. You have not seen the site, so never guess its wording: a wrong guess would be reported as a defect. Leave "expect" out where the criterion gives nothing exact, and a separate judge will read the evidence.
- If the criterion is a matter of taste, don't invent a measure for it.
- List what must be available under "preconditions". Use "blockedWhen" for text that shows that one is not.
- Say in "stopRule" how far a step may go. Code enforces only "stopWhen", so use that too where the limit is exact text or an address.
- Never pay, place an order, enter card details or leave the host.`;

/** The planner has not seen the site, so it writes no actions. It can't set the URL or name a secret either. */
const draftSchema = z.strictObject({
  objective: planSchema.shape.objective,
  preconditions: planSchema.shape.preconditions.unwrap(),
  steps: z
    .array(stepSchema.omit({ actions: true }))
    .min(1)
    .max(20)
    .superRefine(checkSteps),
});

export async function planWithModel(
  store: Store,
  value: unknown,
  options: PlanOptions & { model: JourneyModel; signal?: AbortSignal | undefined },
): Promise<PlanResult> {
  const { model, allowLocal = false, signal = new AbortController().signal } = options;
  const input = parseValue(inputSchema, value);
  checkTarget(input.url, allowLocal);
  checkHostname(input, input.url);
  const schema = draftSchema.superRefine((draft, context) => {
    const mistake = mistakeIn({ version: 1, ...input, ...draft });
    if (mistake) context.addIssue({ code: 'custom', path: mistake.path, message: mistake.problem });
  });
  const prompt = `${BRIEF}\n\n${quoted('The request', input)}`;
  const [draft, asked] = await ask(model, { phase: 'planner', schema, prompt, signal });
  return storePlan(store, { version: 1, ...input, ...draft }, { author: 'model', simulated: model.simulated }, [asked]);
}
