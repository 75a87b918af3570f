import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as z from 'zod';
import type { Store } from '../../evidence/store.ts';
import { searchHistory } from '../../reports/views/history.ts';
import { scoreboard } from '../../reports/views/scoreboard.ts';
import { packageVersion } from '../../system/paths.ts';
import { RIGS } from '../../verify/rigs.ts';
import { HttpError, parse } from '../errors.ts';
import type { Context } from '../work.ts';

const history = z.object({ search: z.string().max(200).optional(), page: z.coerce.number().int().min(1).optional() });
const board = z.object({ skill: z.string().optional(), snapshot: z.string().optional() });

/** The whole id of the record that a route names. */
export function findId(store: Store, { params }: FastifyRequest, kind?: string): string {
  const record = store.find((params as { id: string }).id);
  if (!kind || record.kind === kind) return record.id;
  throw new HttpError(
    404,
    'wrong-kind',
    `${record.id} is a ${record.kind}, not a ${kind}.`,
    'Find it on the scoreboard.',
  );
}

export function recordRoutes(app: FastifyInstance, { store }: Context): void {
  app.get('/api/records', (request) => {
    const { search, page } = parse(history, request.query);
    return searchHistory(store, search, page);
  });
  app.get('/api/records/:id', (request) => store.find(findId(store, request)));
  app.get('/api/records/:id/bundle', async (request, reply) => {
    const id = findId(store, request);
    const { exportBundle, serialise } = await import('../../evidence/bundle/export.ts');
    const bytes = Buffer.from(serialise(await exportBundle(store, id, { rigs: RIGS, madeBy: packageVersion() })));
    return reply
      .type('application/json')
      .header('content-disposition', `attachment; filename="crashtest-${id}.json"`)
      .send(bytes);
  });
  app.get('/api/scoreboard', (request) => scoreboard(store, parse(board, request.query)));
}
