import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { findCase, scriptedPlan } from '../../journeys/catalogue/cases.ts';
import { type DemoNote, demoNoteOf, noteDemo } from '../../journeys/catalogue/note.ts';
import { checkModel, createModel } from '../../journeys/model.ts';
import { parsePlanYaml } from '../../journeys/plan/file.ts';
import { planWithModel } from '../../journeys/plan/planner.ts';
import { approvePlan, editPlan, proposePlan, rejectPlan } from '../../journeys/plan/propose.ts';
import { inputSchema } from '../../journeys/plan/schema.ts';
import { PLAN_KIND } from '../../journeys/record.ts';
import { SHOP_URL } from '../../journeys/shop/modes.ts';
import type { JourneyModel, PlanResult } from '../../journeys/types.ts';
import { type JourneyPlanView, journeyPlanView } from '../../reports/views/journey.ts';
import { HttpError, parse } from '../errors.ts';
import { hideModelErrors, switchedOff } from '../public-demo.ts';
import type { Context } from '../work.ts';
import { findId } from './records.ts';

const written = z.strictObject({ plan: z.looseObject({}).optional(), yaml: z.string().optional() });
const proposal = written.extend({ case: z.string().max(80).optional(), input: z.looseObject({}).optional() });

export async function openModel({ journeys, store, work, publicDemo }: Context): Promise<JourneyModel> {
  if (!journeys.model) throw switchedOff('Asking a model');
  await checkModel(journeys.model, store.redactor);
  const model = createModel(journeys.model, store.redactor);
  return publicDemo ? hideModelErrors(model, work.onFailure) : model;
}

function readPlanBody({ plan, yaml }: z.infer<typeof written>): object {
  if (plan && yaml === undefined) return plan;
  if (!plan && yaml !== undefined) return parsePlanYaml(yaml);
  throw new HttpError(400, 'bad-request', 'Give either plan or yaml.', 'See docs/arcade.md.');
}

/** A run would ignore these, and nobody should approve what will not happen. */
function confineToShop(value: { url?: unknown; allowedHostname?: unknown; secrets?: unknown }): object {
  const { url = SHOP_URL, allowedHostname, secrets } = value;
  if (url === SHOP_URL && allowedHostname === undefined && secrets === undefined) return { ...value, url };
  const next = `Keep the url ${SHOP_URL}, and give no allowedHostname or secrets.`;
  throw new HttpError(403, 'shop-only', 'A demo plan runs only in the demo shop.', next);
}

export function journeyPlanRoutes(app: FastifyInstance, context: Context): void {
  const { store, work, budgets, publicDemo, journeys } = context;
  const { allowLocal } = journeys.access;
  const noted = ({ id }: PlanResult, note: DemoNote | null): JourneyPlanView => {
    if (note && !demoNoteOf(store, id)) noteDemo(store, id, note);
    return journeyPlanView(store, id);
  };

  app.post('/api/journey-plans', async (request) => {
    const { case: name, input, ...own } = parse(proposal, request.body);
    const demo = name === undefined ? undefined : findCase(name);
    if (!demo && publicDemo) throw switchedOff('Any site but the demo shop');
    const isWritten = Object.keys(own).length > 0;
    if (input && isWritten) throw new HttpError(400, 'bad-request', 'Give either input or a plan.', 'Leave one out.');
    const scripted = demo !== undefined && !input && !isWritten;
    const given = scripted ? scriptedPlan(demo, SHOP_URL) : (input ?? readPlanBody(own));
    const value = demo ? confineToShop(given) : given;
    const model = input && (await openModel(context));
    const plan = await budgets.spend(budgets.client(request), 'plans', () =>
      model
        ? work.finish(planWithModel(store, parse(inputSchema, value), { model, allowLocal, signal: work.signal }))
        : proposePlan(store, value, { allowLocal }),
    );
    return noted(plan, demo ? { case: demo.id, shop: demo.mode, scripted } : null);
  });
  app.get('/api/journey-plans/:id', (request) => journeyPlanView(store, findId(store, request, PLAN_KIND)));
  app.post('/api/journey-plans/:id/edit', (request) => {
    const [id, value] = [findId(store, request, PLAN_KIND), readPlanBody(parse(written, request.body))];
    const note = demoNoteOf(store, id);
    const edit = (): PlanResult => editPlan(store, id, note ? confineToShop(value) : value, { allowLocal });
    return noted(budgets.spend(budgets.client(request), 'edits', edit), note);
  });
  app.post('/api/journey-plans/:id/approve', (request) => {
    const { planHash } = parse(z.strictObject({ planHash: z.string().max(200) }), request.body);
    return noted(approvePlan(store, findId(store, request, PLAN_KIND), planHash, 'arcade'), null);
  });
  app.post('/api/journey-plans/:id/reject', (request) =>
    noted(rejectPlan(store, findId(store, request, PLAN_KIND)), null),
  );
}
