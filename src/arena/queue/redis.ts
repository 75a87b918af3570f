import { Redis } from 'ioredis';
import { CrashtestError, codeOf, messageOf } from '../../system/errors.ts';

export const QUEUE_NAME = 'crashtest';

export interface Connection {
  redis: Redis;
  /** The server's host and port. Its URL may hold a password, and is never shown or stored. */
  name: string;
}

/** Fails at once if the server can't be used. Once connected, it waits out any outage, and says so. */
export async function connect(url: string, onNotice: (message: string) => void): Promise<Connection> {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed?.hostname || !/^rediss?:$/.test(parsed.protocol) || !/^\/?\d*$/.test(parsed.pathname)) {
    throw new CrashtestError('bad-queue', '--queue is not the URL of a Redis or Valkey server.', {
      next: 'Write it like redis://host:6379, or rediss://user:password@host:6380/2 for TLS and a database.',
    });
  }
  const name = `${parsed.hostname}:${parsed.port || 6379}`;
  let state: 'new' | 'up' | 'down' = 'new';
  let trouble: unknown;
  const redis = new Redis(url, {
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
  await redis.connect().catch((error: unknown) => {
    trouble ??= error;
  });
  if (!trouble) return { redis, name };
  redis.disconnect();
  const why = (codeOf(trouble) ?? messageOf(trouble)).replace(/\.$/, '');
  throw new CrashtestError('queue-unreachable', `Could not use the queue at ${name}: ${why}.`, {
    next: 'Check that the server is running, and the password in the URL.',
  });
}
