import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { applyRepair, whyUnwritable } from '../../arena/repair/apply.ts';
import { approveRepair, rejectRepair } from '../../arena/repair/approve.ts';
import { proposeRepair, reviseRepair } from '../../arena/repair/propose.ts';
import { readOpening } from '../../arena/repair/results.ts';
import { planRun } from '../../arena/run.ts';
import type { Store } from '../../evidence/store.ts';
import { listPatchedFiles, type RepairView, repairView } from '../../reports/views/repair.ts';
import { parse } from '../errors.ts';
import type { Context } from '../work.ts';
import { findId } from './records.ts';

const proposal = z.strictObject({ id: z.string(), skill: z.string().optional(), model: z.boolean().default(false) });
const revision = z.strictObject({ files: z.record(z.string(), z.string()) });
const approval = z.strictObject({ patchHash: z.string().max(200) });

/** A skill's newer patch may come from any of its defeats, or go on top of this one. */
function findWaiting(store: Store, { status, state, skillPath, imported }: RepairView): string | undefined {
  if (imported || status === 'pending' || state === 'running') return undefined;
  const waiting = store.list().filter((each) => each.kind === 'repair' && each.state === 'pending' && !each.imported);
  return waiting.find(({ id }) => readOpening(store, id).skill.path === skillPath)?.id;
}

export function repairRoutes(app: FastifyInstance, { store, work, model }: Context): void {
  const { signal } = work;
  const playing = { signal, planner: planRun };
  app.post('/api/repairs', (request) => {
    const wanted = parse(proposal, request.body);
    return proposeRepair(store, wanted.id, { ...model, skill: wanted.skill, noModel: !wanted.model, ...playing });
  });
  app.get('/api/repairs/:id', (request) => {
    const view = repairView(store, findId(store, request, 'repair'));
    const successor = findWaiting(store, view) ?? view.successor;
    return { ...view, successor, writable: !view.imported && !whyUnwritable(view) };
  });
  app.get('/api/repairs/:id/files', (request) => ({
    files: listPatchedFiles(store, findId(store, request, 'repair')),
  }));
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
