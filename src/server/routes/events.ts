import { finished, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import type { Store } from '../../evidence/store.ts';
import { attempt } from '../../system/errors.ts';
import { Shares } from '../budgets.ts';
import { HttpError, parse } from '../errors.ts';
import type { Context } from '../work.ts';

const POLL_MS = 120;
const BATCH = 500;
const RECOVER_MS = 3000;
const PUBLIC_STREAMS = { each: 5, overall: 200 };

const BUSY = {
  each: `You are watching ${PUBLIC_STREAMS.each} runs already.`,
  overall: 'Too many visitors are watching.',
};

const query = z.object({ after: z.coerce.number().int().min(0).optional(), record: z.string().optional() });

/** The stream reads the store, so it carries only what is stored, whichever process stored it. */
export function eventRoutes(app: FastifyInstance, { store, work, budgets, publicDemo }: Context): void {
  const streams = publicDemo ? new Shares(PUBLIC_STREAMS) : undefined;
  app.get('/api/events', (request, reply) => {
    const resumed = request.headers['last-event-id'];
    const wanted = parse(query, { ...(request.query as object), ...(resumed && { after: resumed }) });
    const record = wanted.record && store.find(wanted.record).id;
    const share = streams?.take(budgets.client(request));
    if (typeof share === 'string') throw new HttpError(429, 'busy', BUSY[share], 'Read the record itself.', 5);
    const gone = new AbortController();
    // Unlike a listener for `close`, this also hears of a client that has left already.
    finished(reply.raw, () => {
      share?.();
      gone.abort();
    });
    const after = Math.min(wanted.after ?? (record ? 0 : Number.POSITIVE_INFINITY), store.feed.end());
    const isOver = (): boolean => gone.signal.aborted || work.signal.aborted;
    return reply.type('text/event-stream').send(Readable.from(follow(store, after, record, isOver)));
  });

  // A command that is killed stores nothing more, and its match would seem to run for ever.
  // The next request reports whatever is wrong with the store.
  const timer = setInterval(() => attempt(() => store.recover()), RECOVER_MS).unref();
  work.signal.addEventListener('abort', () => clearInterval(timer));
}

async function* follow(
  store: Store,
  after: number,
  record: string | undefined,
  isOver: () => boolean,
): AsyncGenerator<string> {
  yield `retry: 1000\nid: ${after}\nevent: ready\ndata: {}\n\n`;
  for (let last = after; !isOver(); ) {
    const events = store.feed.since(last, BATCH);
    last = events.at(-1)?.position ?? last;
    const frames = events.flatMap(({ position, body, ...event }) => {
      if (record && event.record !== record && event.parent !== record) return [];
      return `id: ${position}\ndata: ${JSON.stringify({ ...event, type: body.type, ...(record && { body }) })}\n\n`;
    });
    if (frames.length > 0) yield frames.join('');
    await sleep(events.length === BATCH ? 0 : POLL_MS);
  }
}
