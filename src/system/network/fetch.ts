import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Connections } from './connections.ts';
import { type Address, addressOf, formatAddress } from './hosts.ts';
import { listenOnLoopback } from './loopback.ts';
import { upstreamFor } from './upstream.ts';

/** The user's proxy did not pass a request on. The message never holds its address, which may have a password. */
export class ProxyError extends Error {
  readonly next = 'Check HTTPS_PROXY and HTTP_PROXY, or name the host in NO_PROXY.';
}

/** How `createProxy` reports trouble with the next proxy. */
const TROUBLE: Record<number, string> = {
  593: 'was not found',
  594: 'refused the connection',
  597: 'did not accept the login',
};

/**
 * The `fetch` for every request of our own. Node's ignores the proxy variables, so this takes the same way out as an
 * agent's requests. A redirect is never followed, since a key in a header would follow it too.
 */
export async function fetchAsUser(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const url = new URL(input instanceof Request ? input.url : input);
  const target = addressOf(url.href);
  if (!target || !upstreamFor(target, url.protocol === 'https:' ? 'https' : 'http')) {
    return fetch(input, { ...init, redirect: 'manual' });
  }
  const { createProxy } = await import('./proxy.ts');
  const connections = new Connections();
  try {
    const { server, port } = await listenOnLoopback();
    const admit = (asked: Address): boolean => formatAddress(asked) === formatAddress(target);
    connections.accept(server, createProxy(connections, admit));
    return await sendThrough(port, target, new Request(input, init), init?.signal ?? undefined);
  } finally {
    connections.close();
  }
}

/** The reply is read whole, so that no connection outlives the call. */
async function sendThrough(port: number, target: Address, request: Request, signal?: AbortSignal): Promise<Response> {
  const { url, method } = request;
  const body = Buffer.from(await request.arrayBuffer());
  const headers = { ...Object.fromEntries(request.headers), host: new URL(url).host, connection: 'close' };
  const options = { method, headers, signal };
  const secure = url.startsWith('https:');
  const outgoing = secure
    ? httpsRequest(url, { ...options, ...{ socket: await openTunnel(port, target, signal) } })
    : httpRequest({ ...options, host: '127.0.0.1', port, path: url });
  const [incoming] = (await once(outgoing.end(body), 'response')) as [IncomingMessage];
  // From here on, an error shows in the body.
  outgoing.on('error', () => {});
  const { statusCode: status = 0, headersDistinct } = incoming;
  if (!secure && (status === 407 || status >= 590)) throw proxyError(status === 407 ? 597 : status, target);
  const bytes = await buffer(incoming).catch(() => {
    signal?.throwIfAborted();
    // The code by which callers know the same failure of Node's own `fetch`.
    throw Object.assign(new Error('The connection closed in the middle of the reply.'), { code: 'UND_ERR_SOCKET' });
  });
  const received = Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')]);
  return new Response(bytes.length > 0 ? bytes : null, { status, headers: Object.fromEntries(received) });
}

async function openTunnel(port: number, target: Address, signal?: AbortSignal): Promise<Socket> {
  const asking = httpRequest({ host: '127.0.0.1', port, method: 'CONNECT', path: formatAddress(target), signal });
  const [{ statusCode = 0 }, socket] = (await once(asking.end(), 'connect')) as [IncomingMessage, Socket];
  if (statusCode === 200) return socket;
  socket.destroy();
  throw proxyError(statusCode, target);
}

function proxyError(status: number, { host }: Address): ProxyError {
  return new ProxyError(`The proxy for ${host} ${TROUBLE[status] ?? 'did not pass the request on'}.`);
}
