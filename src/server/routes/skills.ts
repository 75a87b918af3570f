import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import type { MatchOpened } from '../../arena/record/match.ts';
import { readMatch } from '../../arena/results/match.ts';
import { lineView } from '../../reports/views/skill/line.ts';
import { skillsView, skillView } from '../../reports/views/skill/skill.ts';
import { findEndedTrials } from '../ended-trials.ts';
import { parse } from '../errors.ts';
import type { Context } from '../work.ts';
import { findId } from './records.ts';

const file = z.object({ skill: z.coerce.number().int().min(0).optional(), file: z.string().max(4096).optional() });
const line = file.extend({ line: z.coerce.number().int().min(1) });

export function skillRoutes(app: FastifyInstance, { store }: Context): void {
  const ended = findEndedTrials(store);
  app.get('/api/matches/:id/skills', async (request) => {
    const id = findId(store, request, 'match');
    return skillsView(store, id, await ended.of(id));
  });
  app.get('/api/matches/:id/skill', async (request) => {
    const id = findId(store, request, 'match');
    return skillView(store, id, parse(file, request.query), await ended.of(id));
  });
  app.get('/api/matches/:id/line', async (request) => {
    const id = findId(store, request, 'match');
    const query = parse(line, request.query);
    const confirms = store.feed
      .openings<Partial<MatchOpened>>('match')
      .filter(({ body }) => body.whole?.options.confirms === id)
      .map((confirm) => readMatch(store, confirm.id));
    return lineView(store, id, query, { read: await ended.of(id), confirms });
  });
}
