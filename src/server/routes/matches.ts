import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { playMatch } from '../../arena/match/match.ts';
import { planRun } from '../../arena/run.ts';
import { matchView } from '../../reports/views/match.ts';
import { stepsView, trialView } from '../../reports/views/trial.ts';
import { requestCancel } from '../../system/cancel-request.ts';
import { EndedTrials } from '../ended-trials.ts';
import { HttpError, parse } from '../errors.ts';
import type { Context } from '../work.ts';
import { checkShown, filling, source } from './lobby.ts';
import { findId } from './records.ts';

const names = z.array(z.string().min(1).max(4096)).max(1000).optional();
const number = z.coerce.number().int().min(0).optional();

/** Commands, endpoints and isolation come only from flags, so a page can't give them. */
const match = z.strictObject({
  source,
  ...filling,
  skills: names,
  snapshots: z.array(z.string().max(64)).optional(),
  cards: names,
  decks: names,
  agents: names,
  script: z.string().max(200).optional(),
  trials: z.int().min(1).max(1000).optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 48)
    .optional(),
  baseline: z.boolean().optional(),
  control: z.boolean().optional(),
  maxTokens: z.int().min(1).optional(),
});

export function matchRoutes(app: FastifyInstance, { store, work }: Context): void {
  app.post('/api/matches', async (request, reply) => {
    const { snapshots, ...wanted } = parse(match, request.body);
    const options = { ...wanted, home: store.home, signal: work.signal };
    const id = await work.start(async (onProgress) =>
      playMatch(checkShown(await planRun({ ...options, onProgress }), snapshots)),
    );
    return reply.status(202).send({ id });
  });
  const ended = new EndedTrials(store);
  app.get('/api/matches/:id', async (request) => {
    const id = findId(store, request, 'match');
    return matchView(store, id, await ended.of(id));
  });
  app.post('/api/matches/:id/cancel', (request, reply) => {
    const { id, state, imported } = store.find(findId(store, request, 'match'));
    if (state !== 'running' || imported)
      throw new HttpError(409, 'not-running', 'The match is no longer running.', 'Its trials are kept.');
    requestCancel(store.home, id);
    return reply.status(202).send({ id });
  });
  app.get('/api/trials/:id', (request) => trialView(store, findId(store, request, 'trial')));
  app.get('/api/trials/:id/steps', (request) =>
    stepsView(store, findId(store, request, 'trial'), parse(z.object({ page: number, step: number }), request.query)),
  );
}
