import * as z from 'zod';
import type { Store } from '../../evidence/store.ts';
import { ask, quoteForPrompt } from '../asking.ts';
import { checkTarget } from '../browser/target.ts';
import type { JourneyModel, PlanResult } from '../types.ts';
import { checkHostname, mistakeIn, parseValue } from './check.ts';
import { type PlanOptions, storePlan } from './propose.ts';
import { expectationSchema, inputSchema, planSchema, stepSchema, type WrittenPlan } from './schema.ts';

const BRIEF = `Write a browser test plan for one acceptance criterion. A person will review it. Another model will then do one step at a time, seeing only that step, and code will judge the page after each.

- Use the fewest steps that reach the criterion from the starting URL, which is already open. A run has 40 actions.
- Put any test data in the instruction, and make it plainly made up. Write a listed secret only as <secret:NAME>.
- Mark as a checkpoint each step whose result the criterion is about.
- Give a checkpoint conditions of the kind "expect" wherever the criterion states exact text, a control, a value or an address. You have not seen the site, so never guess its wording: a wrong guess would be reported as a defect. Give none where the criterion gives nothing exact, and a separate judge will read the evidence.
- If the criterion is a matter of taste, don't invent a measure for it.
- List what must be available under "preconditions". Use a "blockedWhen" condition for text that shows that one is not.
- Say in "stopRule" how far a step may go. Code enforces only "stopWhen" conditions, so add one where the limit is exact text or an address.
- Never pay, place an order, enter card details or leave the host.`;

const KINDS = ['expect', 'blockedWhen', 'stopWhen'] as const;

/** The planner has not seen how the page is laid out, and Anthropic allows no further optional key. */
const { within: _, ...unplaced } = expectationSchema.shape;

const condition = z.strictObject({
  kind: z.enum(KINDS).describe(KINDS.map((kind) => `${kind}: ${stepSchema.shape[kind].description}`).join(' ')),
  ...unplaced,
});

/** One list stands for a step's three, which would each repeat every optional field: more than Anthropic allows. */
const draftStep = stepSchema
  .omit({ actions: true, pays: true, expect: true, blockedWhen: true, stopWhen: true })
  .extend({ conditions: z.array(condition).optional() });

function toWrittenStep({ conditions = [], ...step }: z.output<typeof draftStep>): z.input<typeof stepSchema> {
  const lists = KINDS.flatMap((wanted) => {
    const list = conditions.flatMap(({ kind, ...expectation }) => (kind === wanted ? [expectation] : []));
    return list.length > 0 ? [[wanted, list]] : [];
  });
  return { ...step, ...Object.fromEntries(lists) };
}

/** The planner has not seen the site, so it writes no actions. It can't set the URL or name a secret either. */
export const draftSchema = z.strictObject({
  objective: planSchema.shape.objective,
  preconditions: planSchema.shape.preconditions.unwrap(),
  steps: z.array(draftStep).min(1).max(20),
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
  const toWritten = (draft: z.output<typeof draftSchema>): WrittenPlan => ({
    ...input,
    ...draft,
    steps: draft.steps.map(toWrittenStep),
  });
  const schema = draftSchema.superRefine((draft, context) => {
    const { data, error } = planSchema.safeParse(toWritten(draft));
    for (const { path, message } of error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
    const mistake = data && mistakeIn(data);
    if (mistake) context.addIssue({ code: 'custom', path: mistake.path, message: mistake.problem });
  });
  const prompt = `${BRIEF}\n\n${quoteForPrompt('The request', input)}`;
  const [draft, asked] = await ask(model, { phase: 'planner', schema, prompt, signal });
  return storePlan(store, planSchema.parse(toWritten(draft)), { author: 'model', simulated: model.simulated }, [asked]);
}
