import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { auditView } from '../../reports/views/audit-page.ts';
import { checked } from '../errors.ts';
import type { Context } from '../work.ts';
import { idOf } from './records.ts';

const place = z.object({ page: z.coerce.number().int().min(1).optional() });

export function auditRoutes(app: FastifyInstance, { store }: Context): void {
  app.get('/api/audits/:id', (request) =>
    auditView(store, idOf(store, request, 'audit'), checked(place, request.query)),
  );
}
