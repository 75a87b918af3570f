import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { playMatch } from '../../arena/match/match.ts';
import { resumeMatch } from '../../arena/match/resume.ts';
import { readMatch } from '../../arena/results/match.ts';
import { planRun, runMatch } from '../../arena/run.ts';
import type { Store } from '../../evidence/store.ts';
import { matchView } from '../../reports/views/match.ts';
import { listTerminalFlags } from '../../reports/views/resume.ts';
import { stepsView, trialView } from '../../reports/views/trial.ts';
import { requestCancel } from '../../system/cancel-request.ts';
import { findEndedTrials } from '../ended-trials.ts';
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

const resuming = match.pick({ maxTokens: true });
const confirming = match
  .pick({ script: true, trials: true, maxTokens: true })
  .extend({ agent: z.string().min(1).max(200).optional() });

/** Nor can a page set going what a match's own flags gave. */
function refuseTerminalFlags(store: Store, id: string, command: string): void {
  const flags = listTerminalFlags(store, id);
  if (flags.length === 0) return;
  const problem = `The match was started with ${flags.join(', ')}, which only a terminal may use.`;
  throw new HttpError(403, 'terminal-only', problem, `Run \`${command}\`.`);
}

export function matchRoutes(app: FastifyInstance, { store, work }: Context): void {
  app.post('/api/matches', async (request, reply) => {
    const { snapshots, ...wanted } = parse(match, request.body);
    const options = { ...wanted, home: store.home, signal: work.signal };
    const id = await work.start(async (onProgress) =>
      playMatch(checkShown(await planRun({ ...options, onProgress }), snapshots)),
    );
    return reply.status(202).send({ id });
  });
  const ended = findEndedTrials(store);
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
  app.post('/api/matches/:id/resume', async (request, reply) => {
    const id = findId(store, request, 'match');
    const settings = { ...parse(resuming, request.body), home: store.home, signal: work.signal };
    if (!readMatch(store, id, await ended.of(id)).resumable) {
      const problem = "The match is running, has every result, was imported or is a repair's round.";
      throw new HttpError(409, 'not-resumable', problem, 'Look at it again, or start a new one.');
    }
    refuseTerminalFlags(store, id, `crashtest run --resume ${id}`);
    await work.start((onProgress) => resumeMatch(id, { ...settings, onProgress }, { play: playMatch }, planRun));
    return reply.status(202).send({ id });
  });
  app.post('/api/trials/:id/confirm', async (request, reply) => {
    const trial = store.find(findId(store, request, 'trial'));
    const { agent, ...wanted } = parse(confirming, request.body);
    if (trial.parent)
      refuseTerminalFlags(store, trial.parent, `crashtest confirm ${trial.id} --agent ${agent ?? 'codex'}`);
    const options = { ...wanted, source: trial.id, confirms: trial.id, agents: agent ? [agent] : [] };
    const id = await work.start((onProgress) =>
      runMatch({ ...options, home: store.home, signal: work.signal, onProgress }),
    );
    return reply.status(202).send({ id });
  });
  app.get('/api/trials/:id', (request) => trialView(store, findId(store, request, 'trial')));
  app.get('/api/trials/:id/steps', (request) =>
    stepsView(store, findId(store, request, 'trial'), parse(z.object({ page: number, step: number }), request.query)),
  );
}
