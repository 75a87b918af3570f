import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FastifyInstance } from 'fastify';
import { HttpError } from '../errors.ts';
import type { Context } from '../work.ts';

/** It tests only that storage is writable: it starts no browser and asks no model. */
export function healthRoutes(app: FastifyInstance, { store }: Context): void {
  app.get('/api/health', () => {
    try {
      const probe = join(store.home, `health-${process.pid}`);
      store.atOnce(() => writeFileSync(probe, 'ok'));
      rmSync(probe);
    } catch {
      throw new HttpError(503, 'unhealthy', 'The store cannot be written to.', 'Check its disk.');
    }
    return { status: 'ok' };
  });
}
