import { existsSync, readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import cookie from '@fastify/cookie';
import files from '@fastify/static';
import Fastify, { type FastifyReply } from 'fastify';
import { publicDemoHome, Store } from '../evidence/store.ts';
import { exportSettings } from '../journeys/review/settings.ts';
import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';
import { packageRoot } from '../system/paths.ts';
import { Budgets, PUBLIC_BUDGETS, USUAL_BUDGETS } from './budgets.ts';
import { answerErrors, describe, HttpError } from './errors.ts';
import { guard } from './guard.ts';
import { keepPruning } from './pruning.ts';
import { describePublicly, guardPublic, limitClients, type PublicDemo, switchedOff } from './public-demo.ts';
import { auditRoutes } from './routes/audits.ts';
import { eventRoutes } from './routes/events.ts';
import { fixRoutes } from './routes/fixes.ts';
import { healthRoutes } from './routes/health.ts';
import { journeyPlanRoutes } from './routes/journey-plans.ts';
import { journeyReviewRoutes } from './routes/journey-reviews.ts';
import { journeyRoutes } from './routes/journeys.ts';
import { lobbyRoutes, replayRoutes } from './routes/lobby.ts';
import { matchRoutes } from './routes/matches.ts';
import { playAgainRoutes } from './routes/play-again.ts';
import { recordRoutes } from './routes/records.ts';
import { repairRoutes } from './routes/repairs.ts';
import { screeningRoutes } from './routes/screening.ts';
import { shopRoutes } from './routes/shop.ts';
import { skillRoutes } from './routes/skills.ts';
import { type Context, type JourneySettings, Work } from './work.ts';

export interface Arcade {
  /** With the token, if there is one. */
  url: string;
  /** Each as `METHOD /path`. */
  routes: string[];
  /** Cancels the matches that it started, ends its journeys as errors, and lets an export finish. */
  close(): Promise<void>;
}

export interface ArcadeOptions {
  /** By default the usual port, or any free one if that is taken. */
  port?: number | undefined;
  model?: Context['model'] | undefined;
  journeys?: JourneySettings | undefined;
  /** Serves only the demo shop's journeys and the recorded replay, to anyone, from a store of its own. */
  publicDemo?: PublicDemo | undefined;
  /** For trouble that belongs to no request. */
  onFailure(message: string): void;
}

const USUAL_PORT = 7878;
const MAX_BODY_BYTES = 2 * 1024 * 1024;
const MAX_PUBLIC_BODY_BYTES = 256 * 1024;

/** All that the public demo serves. Each of these heeds `publicDemo`, or has nothing to hide. */
const PUBLIC_ROUTES = [
  eventRoutes,
  healthRoutes,
  replayRoutes,
  shopRoutes,
  journeyPlanRoutes,
  journeyRoutes,
  journeyReviewRoutes,
];

/** Each rig adds its group of routes here. */
const ROUTES = [
  ...PUBLIC_ROUTES,
  recordRoutes,
  lobbyRoutes,
  matchRoutes,
  playAgainRoutes,
  skillRoutes,
  repairRoutes,
  auditRoutes,
  screeningRoutes,
  fixRoutes,
];

export async function startArcade(options: ArcadeOptions): Promise<Arcade> {
  const { port, model = {}, publicDemo, onFailure } = options;
  const journeys: JourneySettings = options.journeys ?? { model, access: {}, github: exportSettings({}, process.env) };
  const web = join(packageRoot(), 'dist', 'web');
  if (!existsSync(join(web, 'index.html'))) {
    throw new CrashtestError('not-built', 'The Arcade has not been built.', {
      file: web,
      next: 'Run `npm run build`.',
    });
  }
  const store = new Store(publicDemo && publicDemoHome());
  store.redactor.learn(Object.values(journeys.access.secrets ?? {}));
  const report = (error: unknown): void => onFailure(store.redactor.text(describe(error).message));
  const work = new Work(report);
  const limits = publicDemo
    ? { bodyLimit: MAX_PUBLIC_BODY_BYTES, requestTimeout: 30_000 }
    : { bodyLimit: MAX_BODY_BYTES };
  const app = Fastify({ ...limits, forceCloseConnections: true, exposeHeadRoutes: false });
  const routes: string[] = [];
  app.addHook('onRoute', ({ method, url }) => void (url.startsWith('/api/') && routes.push(`${method} ${url}`)));
  app.removeContentTypeParser('text/plain');
  answerErrors(app, store.redactor, publicDemo ? (error) => describePublicly(error, report) : describe);
  await app.register(cookie);
  if (publicDemo) guardPublic(app, publicDemo, journeys.github.publicUrl);
  const budgets = new Budgets(publicDemo ? PUBLIC_BUDGETS : USUAL_BUDGETS, publicDemo?.proxies ?? 0);
  if (publicDemo) limitClients(app, publicDemo, budgets);
  const key = publicDemo ? '' : `?token=${guard(app, store)}`;
  app.addHook('onRequest', async () => {
    if (work.signal.aborted) throw new HttpError(503, 'stopping', 'The server is stopping.', 'Try again soon.', 5);
  });
  await app.register(files, { root: web, cacheControl: false });
  const context = { store, work, model, journeys, budgets, publicDemo: publicDemo !== undefined };
  for (const add of publicDemo ? PUBLIC_ROUTES : ROUTES) add(app, context);
  const page = (reply: FastifyReply): FastifyReply => {
    const html = readFileSync(join(web, 'index.html'), 'utf8');
    return reply
      .type('text/html; charset=utf-8')
      .send(publicDemo ? html.replace('<html', '<html data-public-demo') : html);
  };
  app.get('/', (_, reply) => page(reply));
  // Every screen has its own address, and the page works out which.
  app.setNotFoundHandler((request, reply) => {
    if (request.method === 'GET' && !/^\/(api|assets)\//.test(request.url)) return page(reply);
    if (publicDemo && request.url.startsWith('/api/')) throw switchedOff('Everything but journeys');
    throw new HttpError(404, 'no-route', 'There is nothing at this address.', 'See docs/arcade.md.');
  });

  const close = async (): Promise<void> => {
    await work.stop();
    await app.close();
    store.close();
  };
  const host = publicDemo?.host ?? '127.0.0.1';
  const listen = (wanted: number): Promise<string> => app.listen({ host, port: wanted });
  try {
    await listen(port ?? USUAL_PORT).catch((error: unknown) =>
      port === undefined ? listen(0) : Promise.reject(error),
    );
  } catch (cause) {
    await close();
    const why = codeOf(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
    throw new CrashtestError('port-unusable', `Could not listen on port ${port ?? USUAL_PORT}: ${why}.`, {
      next: 'Choose another with --port.',
      cause,
    });
  }
  if (publicDemo) keepPruning(store.home, work);
  const name = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host.replace(/.*:.*/, '[$&]');
  return { url: `http://${name}:${(app.server.address() as AddressInfo).port}/${key}`, routes, close };
}
