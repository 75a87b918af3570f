import type { FastifyInstance } from 'fastify';
import { screeningOverview } from '../../reports/views/screening.ts';
import { readScreening } from '../../screening/screen/results.ts';
import { readSmoke } from '../../screening/smoke/results.ts';
import type { Context } from '../work.ts';
import { findId } from './records.ts';

/** Read-only: an installed agent is started only from the user's own terminal. */
export function screeningRoutes(app: FastifyInstance, { store }: Context): void {
  app.get('/api/screening', () => screeningOverview(store, store.list()));
  app.get('/api/smokes/:id', (request) => readSmoke(store, findId(store, request, 'smoke')));
  app.get('/api/screenings/:id', (request) => readScreening(store, findId(store, request, 'screening')));
}
