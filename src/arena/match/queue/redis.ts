import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { attempt, CrashtestError, codeOf, messageOf } from '../../../system/errors.ts';

export const QUEUE_NAME = 'crashtest';

const ANSWER_SECONDS = 10;

export interface Connection {
  redis: Redis;
  /** The server's host, port and database. Its URL may hold a password, and is never shown or stored. */
  name: string;
}

/** Fails at once if the server can't be used. Once connected, it waits out any outage, and says so. */
export async function connect(url: string, onNotice: (message: string) => void): Promise<Connection> {
  const { href, hostname, port, pathname } = parseQueue(url);
  const name = `${hostname}:${port || 6379}${pathname.replace(/^\/0*$/, '')}`;
  let state: 'new' | 'up' | 'down' = 'new';
  let trouble: unknown;
  // ioredis turns TLS on only for `rediss://` in lower case, as `href` has it.
  const redis = new Redis(href, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (times) => (state === 'new' ? null : Math.min(times * 200, 2000)),
  });
  redis.on('error', (error) => {
    trouble = error;
  });
  redis.on('reconnecting', () => {
    if (state === 'up') onNotice(`Lost the queue at ${name}. Waiting for it to come back.`);
    state = 'down';
  });
  redis.on('ready', () => {
    if (state === 'down') onNotice(`The queue at ${name} is back.`);
    state = 'up';
  });
  // ioredis would wait for ever on a server that takes the connection and then says nothing.
  const silence = sleep(ANSWER_SECONDS * 1000, `it did not answer within ${ANSWER_SECONDS} s`, { ref: false });
  const failure = await Promise.race([redis.connect().catch((error: unknown) => error), silence]);
  trouble ??= failure;
  if (!trouble) return { redis, name };
  redis.disconnect();
  const why = (codeOf(trouble) ?? messageOf(trouble)).replace(/\.$/, '');
  throw new CrashtestError('queue-unreachable', `Could not use the queue at ${name}: ${why}.`, {
    next: 'Check that the server is running, and the password in the URL.',
  });
}

function parseQueue(url: string): URL {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (
    parsed?.hostname &&
    /^rediss?:$/.test(parsed.protocol) &&
    /^\/?\d*$/.test(parsed.pathname) &&
    hasWholeLogin(parsed)
  )
    return parsed;
  throw new CrashtestError('bad-queue', '--queue is not the URL of a Redis or Valkey server.', {
    next: 'Write it like redis://host:6379, or rediss://user:password@host:6380/2 for TLS and a database. In a password, write % / ? # as %25 %2F %3F %23.',
  });
}

/** A bare `?` or `#` in a password would make its start the host and port. A bare `%` can't be decoded. */
function hasWholeLogin({ username, password, search, hash }: URL): boolean {
  if (!attempt(() => decodeURIComponent(`${username}:${password}`))) return false;
  return !`${search}${hash}`.includes('@');
}
