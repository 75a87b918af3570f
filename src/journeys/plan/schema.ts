import * as z from 'zod';
import { ROLES } from './roles.ts';

const text = (most: number, least = 1): z.ZodString => z.string().trim().min(least).max(most);

/** Never a number, which YAML would have changed: 80.00 to 80, and 0117 to 117. */
const typed = (most: number): z.ZodString => z.string().max(most);

export const SECRET = /<secret:([A-Za-z_]\w*)>/g;

const role = z.enum(ROLES);

const nth = z.int().min(1).max(1000).optional();

const within = z.strictObject({
  role,
  name: text(1000).optional().describe('The whole accessible name.'),
  text: text(1000).optional().describe('Part of its visible text.'),
});

const target = z.strictObject({
  role: role.optional(),
  name: z.string().trim().max(1000).optional().describe('The whole accessible name. Needs a role.'),
  text: text(1000).optional().describe("Visible text: part of the element's if there is a role, else all of it."),
  within: within.optional().describe('The row, list item or other element that holds the target.'),
  nth: nth.describe('Which one, counted from 1, if several match.'),
});

function checkTarget({ role, name, text }: Target, context: z.RefinementCtx): void {
  if (role || (text && name === undefined)) return;
  context.addIssue({ code: 'custom', message: name ? 'needs a role, to go with name' : 'needs a role or a text' });
}

export const expectationSchema = z
  .strictObject({
    text: typed(1000).optional().describe('Visible text: in the element if there is a role, else in the page.'),
    role: role.optional(),
    name: text(1000).optional().describe('The whole accessible name. Needs a role.'),
    value: typed(1000).optional().describe("A field's whole value. Needs a role."),
    checked: z.boolean().optional(),
    disabled: z.boolean().optional(),
    within: within.optional().describe('The row, list item or other element to look in.'),
    count: z.int().min(0).max(5000).optional().describe('Exactly how many elements match, or how often a text shows.'),
    nth: nth.describe('Only this one, counted from 1, of the elements with the role and name. Needs a role.'),
    url: text(2048).optional().describe("Part of the address's path, query or fragment. Stands alone."),
    absent: z.boolean().optional().describe('True if this must not be there.'),
  })
  .superRefine(({ absent, role, text, url, within, count, ...ofElement }, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
    if (!role && Object.keys(ofElement).length > 0)
      refuse('needs a role, to go with name, value, checked, disabled or nth');
    else if (count !== undefined && (absent || ofElement.nth)) refuse("has a count, which can't go with absent or nth");
    else if (text?.trim() === '') refuse('has an empty text, which every page holds');
    else if (!role && !text && !url) refuse('needs a text, a role or a url');
    else if (url && (role || text || within || count !== undefined))
      refuse('has a url, which must be an expectation of its own');
  });

/** What any model can ask for, from the accessibility tree. */
export const NAMED_ACTIONS = [
  z
    .strictObject({ do: z.enum(['click', 'dblclick', 'check', 'uncheck', 'hover']), ...target.shape })
    .superRefine(checkTarget),
  z.strictObject({ do: z.enum(['fill', 'select']), ...target.shape, value: typed(4000) }).superRefine(checkTarget),
  z.strictObject({ do: z.literal('press'), key: text(40).describe('Such as Enter, Tab or Shift+Tab.') }),
  z.strictObject({ do: z.literal('goto'), url: text(2048).describe('A path on the approved host.') }),
  z.strictObject({ do: z.literal('reload') }),
  z.strictObject({ do: z.literal('wait') }),
] as const;

const point = { x: z.number(), y: z.number() };

export const actionSchema = z.discriminatedUnion('do', [
  ...NAMED_ACTIONS,
  z.strictObject({
    do: z.enum(['click-at', 'double-click-at']),
    ...point,
    on: z.string().max(1000).optional().describe('The label of what must be under the pointer.'),
  }),
  z.strictObject({ do: z.literal('move'), ...point }),
  z.strictObject({ do: z.literal('scroll'), ...point, right: z.number().default(0), down: z.number().default(0) }),
  z.strictObject({ do: z.literal('drag'), path: z.array(z.strictObject(point)).min(2).max(30) }),
  z.strictObject({ do: z.literal('type'), value: typed(4000) }),
]);

const expectations = z.array(expectationSchema).max(20);

export const stepSchema = z.strictObject({
  id: text(80),
  instruction: text(1000),
  expectedVisibleResult: text(1000).optional(),
  evidenceRequirement: text(1000).optional(),
  stopRule: text(1000).optional(),
  checkpoint: z.boolean().default(false).describe('Whether the verdict rests on this step.'),
  pays: z.boolean().optional().describe('True if its written actions may pay. False if they only look as if they do.'),
  retryLimit: z.int().min(0).max(2).default(1).describe('How often a failed action may be tried again.'),
  actions: z.array(actionSchema).max(40).optional().describe('Left out, a model acts. Empty, the step only looks.'),
  expect: expectations.optional().describe('All must hold after the step. Without any, a model judges a checkpoint.'),
  blockedWhen: expectations.optional().describe('If any holds after the step, a prerequisite is unavailable.'),
  stopWhen: expectations.optional().describe('Once any holds, the step takes no further action.'),
});

/** What the user gives the planner. */
export const inputSchema = z.strictObject({
  url: text(2048),
  allowedHostname: text(253).optional().describe('If given, no run may use a URL with another hostname.'),
  story: text(8000, 10),
  criterion: text(12_000, 10),
  startingInstructions: text(4000).optional(),
  secrets: z
    .array(z.string().regex(/^[A-Za-z_]\w{0,79}$/, 'must be the name of an environment variable'))
    .max(20)
    .optional()
    .describe('Names that may be typed as <secret:NAME>.'),
});

function checkSteps(steps: readonly Pick<Step, 'id' | 'checkpoint'>[], context: z.RefinementCtx): void {
  for (const [index, { id }] of steps.entries()) {
    if (steps.findIndex((step) => step.id === id) === index) continue;
    context.addIssue({ code: 'custom', path: [index, 'id'], message: 'is the id of an earlier step too' });
  }
  if (!steps.some(({ checkpoint }) => checkpoint)) {
    context.addIssue({ code: 'custom', message: 'needs a step with `checkpoint: true`' });
  }
}

export const planSchema = z.strictObject({
  version: z.literal(1).default(1),
  ...inputSchema.shape,
  objective: text(2000),
  preconditions: z.array(text(1000)).min(1).max(20).default(['The site is reachable.']),
  stopWhen: expectations.optional().describe('Once any holds, the whole run takes no further action.'),
  waitSeconds: z
    .number()
    .min(0.1)
    .max(30)
    .optional()
    .describe('How long to wait for an element or expectation. By default 3.'),
  steps: z.array(stepSchema).min(1).max(20).superRefine(checkSteps),
});

export type Expectation = z.output<typeof expectationSchema>;
export type Action = z.output<typeof actionSchema>;
export type Target = z.output<typeof target>;
export type TargetedAction = z.output<(typeof NAMED_ACTIONS)[0 | 1]>;
export type Step = z.output<typeof stepSchema>;
export type JourneyInput = z.output<typeof inputSchema>;
export type Plan = z.output<typeof planSchema>;
/** A plan as it is written, before defaults. */
export type WrittenPlan = z.input<typeof planSchema>;
