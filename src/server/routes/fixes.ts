import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { readFix } from '../../firewall/state.ts';
import { recordApproval, recordRejection } from '../../firewall/steps/approve.ts';
import { fixView, summariseFix } from '../../reports/views/fix.ts';
import { HttpError, parse } from '../errors.ts';
import type { Context } from '../work.ts';
import { findId } from './records.ts';

const decision = z.strictObject({ patchHash: z.string().max(200) });
const rejection = decision.extend({ reason: z.string().max(2000).optional() });

const MAX_LISTED = 100;

/** These read and write only the store. Nothing in the Arcade touches the repository of a fix. */
export function fixRoutes(app: FastifyInstance, { store }: Context): void {
  app.get('/api/fixes', () => {
    const records = store.list().filter(({ kind, state }) => kind === 'fix' && state !== 'interrupted');
    return { fixes: records.slice(0, MAX_LISTED).map((info) => ({ ...info, ...summariseFix(store, info.id) })) };
  });
  app.get('/api/fixes/:id', (request) => {
    const { id, kind } = store.find(findId(store, request));
    return fixView(store, kind === 'fix-patch' ? id : findId(store, request, 'fix'));
  });
  app.post('/api/fixes/:id/approve', (request) => {
    const [id, { patchHash }] = [findId(store, request, 'fix'), parse(decision, request.body)];
    recordApproval(store, readFix(store, id), patchHash, 'arcade');
    return fixView(store, id);
  });
  app.post('/api/fixes/:id/reject', (request) => {
    const [id, { patchHash, reason }] = [findId(store, request, 'fix'), parse(rejection, request.body)];
    const fix = readFix(store, id);
    if (fix.patch?.hash !== patchHash) {
      throw new HttpError(409, 'wrong-hash', 'That is not the patch that waits.', 'Read the newer one.');
    }
    recordRejection(store, fix, reason?.trim() || undefined);
    return fixView(store, id);
  });
}
