import { createServer, Agent as HttpAgent, type Server } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { LookupFunction, Socket } from 'node:net';
import { Server as ProxyServer, RequestError } from 'proxy-chain';
import type { Connections } from './connections.ts';
import { type Address, canonicalHost, formatAddress } from './hosts.ts';
import { upstreamFor } from './upstream.ts';

/**
 * An HTTP proxy that answers 403 unless `admit` agrees. It listens nowhere: give each client to the result.
 * With `lookup`, it always connects directly, since the user's own proxy would look the name up again.
 */
export function createProxy(
  connections: Connections,
  admit: (target: Address) => boolean,
  lookup?: LookupFunction,
): (client: Socket) => void {
  // Unlike Node's global agents, these keep no idle connection.
  const agents = { httpAgent: new HttpAgent({ lookup }), httpsAgent: new HttpsAgent({ lookup }) };
  const proxy = new ProxyServer({
    prepareRequestFunction({ hostname, port, isHttp }) {
      const target = { host: canonicalHost(hostname) ?? hostname, port };
      if (!admit(target)) throw new RequestError(`${formatAddress(target)} is not allowed on this network.\n`, 403);
      const upstreamProxyUrl = lookup ? undefined : upstreamFor(target, isHttp ? 'http' : 'https');
      if (upstreamProxyUrl) return { ...agents, upstreamProxyUrl };
      return isHttp ? agents : { customConnectServer: tunnelTo(target, connections, lookup) };
    },
  });
  for (const event of ['tunnelConnectResponded', 'tunnelConnectFailed']) {
    proxy.on(event, ({ socket }: { socket: Socket }) => connections.keep(socket));
  }
  return (client) => proxy.server.emit('connection', client);
}

/** The library's own tunnel only half closes its far end, so a silent server would keep this process alive. */
function tunnelTo(target: Address, connections: Connections, lookup: LookupFunction | undefined): Server {
  return createServer()
    .removeAllListeners('connection')
    .on('connection', (client: Socket) => connections.forward(client, target, lookup));
}
