import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { applyRepair, whyUnwritable } from '../../arena/repair/apply.ts';
import { approveRepair, rejectRepair } from '../../arena/repair/approve.ts';
import { proposeRepair, reviseRepair } from '../../arena/repair/propose.ts';
import { planRun } from '../../arena/run.ts';
import { repairView } from '../../reports/views/repair.ts';
import { parse } from '../errors.ts';
import type { Context } from '../work.ts';
import { findId } from './records.ts';

const proposal = z.strictObject({ id: z.string(), skill: z.string().optional(), model: z.boolean().default(false) });
const revision = z.strictObject({ files: z.record(z.string(), z.string()) });
const approval = z.strictObject({ patchHash: z.string().max(200) });

export function repairRoutes(app: FastifyInstance, { store, work, model }: Context): void {
  const { signal } = work;
  const playing = { signal, planner: planRun };
  app.post('/api/repairs', (request) => {
    const wanted = parse(proposal, request.body);
    return proposeRepair(store, wanted.id, { ...model, skill: wanted.skill, noModel: !wanted.model, ...playing });
  });
  app.get('/api/repairs/:id', (request) => {
    const view = repairView(store, findId(store, request, 'repair'));
    return { ...view, writable: !view.imported && !whyUnwritable(view) };
  });
  app.post('/api/repairs/:id/revise', (request) =>
    reviseRepair(store, findId(store, request, 'repair'), parse(revision, request.body).files, playing),
  );
  app.post('/api/repairs/:id/approve', async (request, reply) => {
    const [id, { patchHash }] = [findId(store, request, 'repair'), parse(approval, request.body)];
    const match = await work.start((onProgress) =>
      approveRepair(store, id, patchHash, { confirm: async () => 'arcade', signal, onProgress, planner: planRun }),
    );
    return reply.status(202).send({ id, match });
  });
  app.post('/api/repairs/:id/reject', (request) => rejectRepair(store, findId(store, request, 'repair')));
  app.post('/api/repairs/:id/apply', (request) => applyRepair(store, findId(store, request, 'repair')));
}
