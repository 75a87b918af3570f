import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { auditView } from '../../reports/views/audit-page.ts';
import { parse } from '../errors.ts';
import type { Context } from '../work.ts';
import { findId } from './records.ts';

const paging = z.object({ page: z.coerce.number().int().min(1).optional() });

export function auditRoutes(app: FastifyInstance, { store }: Context): void {
  app.get('/api/audits/:id', (request) =>
    auditView(store, findId(store, request, 'audit'), parse(paging, request.query)),
  );
}
