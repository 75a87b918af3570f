import { existsSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import cookie from '@fastify/cookie';
import files from '@fastify/static';
import Fastify from 'fastify';
import { Store } from '../evidence/store.ts';
import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';
import { packageRoot } from '../system/paths.ts';
import { answerErrors, describe, HttpError } from './errors.ts';
import { guard } from './guard.ts';
import { auditRoutes } from './routes/audits.ts';
import { eventRoutes } from './routes/events.ts';
import { fixRoutes } from './routes/fixes.ts';
import { lobbyRoutes } from './routes/lobby.ts';
import { matchRoutes } from './routes/matches.ts';
import { recordRoutes } from './routes/records.ts';
import { repairRoutes } from './routes/repairs.ts';
import { screeningRoutes } from './routes/screening.ts';
import { type Context, Work } from './work.ts';

export interface Arcade {
  /** With the token. */
  url: string;
  /** Each as `METHOD /path`. */
  routes: string[];
  /** Cancels the matches that it started. */
  close(): Promise<void>;
}

export interface ArcadeOptions {
  /** By default the usual port, or any free one if that is taken. */
  port?: number | undefined;
  model?: Context['model'] | undefined;
  /** For trouble that belongs to no request. */
  onFailure(message: string): void;
}

const USUAL_PORT = 7878;
const MAX_BODY_BYTES = 2 * 1024 * 1024;

/** Each rig adds its group of routes here. */
const ROUTES = [
  eventRoutes,
  recordRoutes,
  lobbyRoutes,
  matchRoutes,
  repairRoutes,
  auditRoutes,
  screeningRoutes,
  fixRoutes,
];

export async function startArcade({ port, model = {}, onFailure }: ArcadeOptions): Promise<Arcade> {
  const web = join(packageRoot(), 'dist', 'web');
  if (!existsSync(join(web, 'index.html'))) {
    throw new CrashtestError('not-built', 'The Arcade has not been built.', {
      file: web,
      next: 'Run `npm run build`.',
    });
  }
  const store = new Store();
  const work = new Work((error) => onFailure(store.redactor.text(describe(error).message)));
  const app = Fastify({ bodyLimit: MAX_BODY_BYTES, forceCloseConnections: true, exposeHeadRoutes: false });
  const routes: string[] = [];
  app.addHook('onRoute', ({ method, url }) => void (url.startsWith('/api/') && routes.push(`${method} ${url}`)));
  app.removeContentTypeParser('text/plain');
  answerErrors(app, store.redactor);
  await app.register(cookie);
  const token = guard(app, store.home);
  await app.register(files, { root: web, cacheControl: false });
  for (const add of ROUTES) add(app, { store, work, model });
  // Every screen has its own address, and the page works out which.
  app.setNotFoundHandler((request, reply) => {
    if (request.method === 'GET' && !/^\/(api|assets)\//.test(request.url)) return reply.sendFile('index.html');
    throw new HttpError(404, 'no-route', 'There is nothing at this address.', 'See docs/arcade-api.md.');
  });

  const close = async (): Promise<void> => {
    await work.stop();
    await app.close();
    store.close();
  };
  const listen = (wanted: number): Promise<string> => app.listen({ host: '127.0.0.1', port: wanted });
  try {
    await listen(port ?? USUAL_PORT).catch((error: unknown) =>
      port === undefined ? listen(0) : Promise.reject(error),
    );
  } catch (cause) {
    await close();
    const why = codeOf(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
    throw new CrashtestError('port-unusable', `Could not listen on port ${port}: ${why}.`, {
      next: 'Choose another with --port.',
      cause,
    });
  }
  return { url: `http://127.0.0.1:${(app.server.address() as AddressInfo).port}/?token=${token}`, routes, close };
}
