import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { CASES } from '../../journeys/catalogue/cases.ts';
import { demoNoteOf } from '../../journeys/catalogue/note.ts';
import { writePlaywrightTest } from '../../journeys/playwright.ts';
import { PLAN_KIND, RUN_KIND } from '../../journeys/record.ts';
import { readRun } from '../../journeys/results.ts';
import { startReplay, startRun } from '../../journeys/run/run.ts';
import { SHOP_MODES } from '../../journeys/shop/modes.ts';
import { journeyView } from '../../reports/views/journey.ts';
import type { JourneyLobby } from '../../reports/views/journey-lobby.ts';
import { HttpError, parse } from '../errors.ts';
import { JourneyRuns } from '../journey-runs.ts';
import { switchedOff } from '../public-demo.ts';
import type { Context } from '../work.ts';
import { openModel } from './journey-plans.ts';
import { findId } from './records.ts';

const RECENT = 12;

const starting = z.strictObject({ model: z.boolean().default(false), shop: z.enum(SHOP_MODES).optional() });

export function journeyRoutes(app: FastifyInstance, context: Context): void {
  const { store, budgets, publicDemo, journeys } = context;
  const runs = new JourneyRuns(context);

  app.get('/api/journeys', (): JourneyLobby => {
    // One visitor's words are never listed to another.
    const records = publicDemo ? [] : store.list();
    return {
      cases: CASES.map(({ id, title, story, criterion, mode, expected }) => ({
        id,
        title,
        story,
        criterion,
        mode,
        expected,
      })),
      model: journeys.model !== undefined,
      secrets: Object.keys(journeys.access.secrets ?? {}),
      repos: journeys.github.repos,
      canExport: journeys.github.token !== undefined,
      runs: records.filter(({ kind }) => kind === RUN_KIND).slice(0, RECENT),
      plans: records.filter(({ kind, state }) => kind === PLAN_KIND && state === 'pending').slice(0, RECENT),
    };
  });

  const start = async (request: FastifyRequest, kind: string, begin: typeof startRun): Promise<{ id: string }> => {
    const [from, { model: wanted, shop }] = [findId(store, request, kind), parse(starting, request.body)];
    const note = demoNoteOf(store, from);
    if (!note && publicDemo) throw switchedOff('Any site but the demo shop');
    if (!note && shop) throw new HttpError(400, 'not-a-demo', 'This plan is not for the demo shop.', 'Leave out shop.');
    const model = wanted ? await openModel(context) : undefined;
    const demo = note && { ...note, shop: shop ?? note.shop };
    return {
      id: await runs.start(budgets.client(request), demo, (options) => begin(store, from, { ...options, model })),
    };
  };
  app.post('/api/journey-plans/:id/run', async (request, reply) =>
    reply.status(202).send(await start(request, PLAN_KIND, startRun)),
  );
  app.post('/api/journeys/:id/replay', async (request, reply) =>
    reply.status(202).send(await start(request, RUN_KIND, startReplay)),
  );
  app.get('/api/journeys/:id', (request) => journeyView(store, findId(store, request, RUN_KIND)));
  app.post('/api/journeys/:id/cancel', (request, reply) => {
    const id = findId(store, request, RUN_KIND);
    runs.cancel(id);
    return reply.status(202).send({ id });
  });
  app.get('/api/journeys/:id/playwright', (request, reply) => {
    const id = findId(store, request, RUN_KIND);
    const source = writePlaywrightTest(store, id);
    return reply
      .type('text/plain; charset=utf-8')
      .header('content-disposition', `attachment; filename="journey-${id}.spec.ts"`)
      .send(source);
  });

  // A page asks for all of a run's screenshots at once, and reading the run hashes every one of them.
  let known = { id: '', hashes: new Set<string>() };
  app.get('/api/journeys/:id/screenshots/:hash', (request, reply) => {
    const [id, { hash }] = [findId(store, request, RUN_KIND), request.params as { hash: string }];
    if (known.id !== id || !known.hashes.has(hash)) {
      known = { id, hashes: new Set(readRun(store, id).actions.map(({ screenshot }) => screenshot)) };
    }
    const bytes = known.hashes.has(hash) && store.blob(hash);
    if (!bytes) throw new HttpError(404, 'unknown-screenshot', 'This run has no such screenshot.', 'Open its report.');
    return reply.type('image/png').header('cache-control', 'private, max-age=86400').send(Buffer.from(bytes));
  });
}
