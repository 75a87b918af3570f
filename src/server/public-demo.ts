import type { FastifyInstance } from 'fastify';
import { PUBLIC_LIMITS } from '../journeys/limits.ts';
import type { JourneyModel } from '../journeys/types.ts';
import { CrashtestError, codeOf } from '../system/errors.ts';
import { type Budgets, identifyClient, Shares } from './budgets.ts';
import { describe, HttpError } from './errors.ts';
import { HEADERS, refuseForeign } from './guard.ts';

export interface PublicDemo {
  /** The address to listen on. */
  host: string;
  /** How many proxies of the operator's own stand in front. */
  proxies: number;
}

const CONNECTIONS = { each: 100, overall: 4000 };

/** Longer than a model may take over a plan. A browser opens a silent event stream again by itself. */
const IDLE_MS = 150_000;

export const switchedOff = (what: string): HttpError =>
  new HttpError(403, 'public-demo', `${what} is switched off in the public demo.`, 'Run `crashtest arcade` yourself.');

/** With no token, a record's whole id is what lets someone see it. */
export function guardPublic(app: FastifyInstance, { host }: PublicDemo, publicUrl: string | undefined): void {
  const outside = publicUrl ? [new URL(publicUrl).host] : [];
  const anyName = !publicUrl && host !== '127.0.0.1';
  app.addHook('onRequest', async (request, reply) => {
    reply.headers(HEADERS);
    const route = request.routeOptions.url;
    // A host's health check comes under a name of its own.
    if (route === '/api/health') return;
    const own = ['127.0.0.1', 'localhost'].map((name) => `${name}:${request.socket.localPort}`);
    refuseForeign(request, anyName ? [request.headers.host ?? ''] : [...own, ...outside], ['http', 'https']);
    const { id } = request.params as { id?: string };
    const named = route === '/api/events' ? ((request.query as { record?: unknown }).record ?? '') : id;
    if (named !== undefined && !/^[0-9a-f]{16}$/.test(String(named))) throw unknownRecordError();
  });
}

/** Keeps one client from taking the server's connections or time. */
export function limitClients(app: FastifyInstance, { proxies }: PublicDemo, budgets: Budgets): void {
  app.server.setTimeout(IDLE_MS);
  // A proxy's connections carry everyone's requests.
  const connections = new Shares(proxies > 0 ? { ...CONNECTIONS, each: CONNECTIONS.overall } : CONNECTIONS);
  app.server.on('connection', (socket) => {
    const share = connections.take(identifyClient(socket.remoteAddress ?? '', '', 0));
    if (typeof share === 'string') socket.destroy();
    else socket.once('close', share);
  });
  app.addHook('onRequest', async (request) => {
    if (request.routeOptions.url !== '/api/health') budgets.spend(budgets.client(request), 'requests', () => {});
  });
}

function unknownRecordError(): HttpError {
  const problem = `The demo has no record with that whole id. It keeps a plan and its runs for ${PUBLIC_LIMITS.keptHours} hours at most.`;
  return new HttpError(404, 'unknown-record', problem, 'Start from a demo case.');
}

/** What these would say is about the operator's machine or model account. */
const PRIVATE = /^(internal|store-|record-damaged|model-|no-model|no-browser|browser-failed|bad-base-url)/;

export function describePublicly(error: unknown, onFailure: (error: unknown) => void): ReturnType<typeof describe> {
  const described = describe(error);
  if (described.code === 'unknown-record') return describe(unknownRecordError());
  if (!PRIVATE.test(described.code)) return described;
  onFailure(error);
  return { status: 500, code: described.code, message: "The demo's server could not do that. Try again later." };
}

/** A run stores why its model failed, and visitors read the run. So only the operator is told the reason. */
export function hideModelErrors(model: JourneyModel, onFailure: (error: unknown) => void): JourneyModel {
  const hide = (error: unknown): never => {
    const code = codeOf(error) ?? '';
    // What was wrong with an answer is no secret, and the retry needs it.
    if (!PRIVATE.test(code) || code === 'model-invalid-output') throw error;
    onFailure(error);
    throw new CrashtestError(code, "The demo's model gave no usable answer.", { next: 'Try again later.' });
  };
  const { computer } = model;
  const converse: JourneyModel['computer'] =
    computer &&
    (() => {
      const conversation = computer();
      return { turn: (input) => conversation.turn(input).catch(hide) };
    });
  return { simulated: model.simulated, ask: (question) => model.ask(question).catch(hide), computer: converse };
}
