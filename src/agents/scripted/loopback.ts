import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { messageOf } from '../../system/errors.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { addressOf, isLoopback } from '../../system/network/hosts.ts';
import { closeServer } from '../../system/network/loopback.ts';
import type { Env } from '../../system/process.ts';

/** Turns the JSON body of a model request into the server-sent events that answer it, or into one JSON value. */
export type Responder = (body: unknown, request: IncomingMessage) => readonly object[] | { json: unknown };

export interface Loopback {
  /** `http://127.0.0.1:<port>` */
  origin: string;
  /** Made up. Requests without it are refused, so that no other local process can advance a script. */
  key: string;
  close(): Promise<void>;
}

/** A stand-in for a model's server. The responder supplies the vendor's protocol. */
export async function serveLoopback(respond: Responder): Promise<Loopback> {
  const key = `sk-${randomBytes(18).toString('hex')}`;
  const server = createServer((request, response) => {
    if (!Object.values(request.headers).some((value) => value?.includes(key))) refuse(response, 401, 'Wrong key.');
    else if (request.method !== 'POST') refuse(response, 404, 'Not found.');
    else answer(respond, request, response).catch((error: unknown) => refuse(response, 400, messageOf(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    key,
    close: () => closeServer(server),
  };
}

async function answer(respond: Responder, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const events = respond(await json(request), request);
  if ('json' in events) {
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(events.json));
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const name = (event: object): string => ('type' in event ? `event: ${event.type}\n` : '');
  response.end(events.map((event) => `${name(event)}data: ${JSON.stringify(event)}\n\n`).join(''));
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { message } }));
}

/**
 * Variables that keep requests for `url` away from the user's proxy, which can't reach this machine's loopback.
 * There are none in a sandbox, where the machine sets the proxy variables.
 */
export function bypassProxy(machine: Machine, url: string | undefined): Env {
  const host = addressOf(url ?? '')?.host ?? '';
  if (machine.host.sandbox.name !== 'none' || !isLoopback(host)) return {};
  const hosts = [process.env.no_proxy || process.env.NO_PROXY, host].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}
