import type { Server, Socket } from 'node:net';
import type { Env } from '../process.ts';
import { Connections } from './connections.ts';
import { type Address, formatAddress, type HostRule, isLoopback, matches } from './hosts.ts';

/**
 * The only way out of a sandbox's network, for one run. It lives in this process, where an agent can neither end
 * it nor read the credentials of the user's own proxy. The sandbox supplies the listening sockets.
 */
export interface Gateway {
  /** The allowed servers on this machine. Each keeps its address inside. */
  loopback: readonly Address[];
  /** The variables that send a program to the proxy, once it listens on `port` of 127.0.0.1. */
  environment(port: number): Env;
  serveProxy(listener: Server): void;
  serveLoopback(listener: Server, target: Address): void;
  close(): void;
}

export function openGateway(rules: readonly HostRule[], onRefusal: (address: string) => void): Gateway {
  const connections = new Connections();
  const admit = (target: Address): boolean => {
    const allowed = rules.some((rule) => matches(rule, target));
    if (!allowed) onRefusal(formatAddress(target));
    return allowed;
  };
  let proxy: Promise<(client: Socket) => void> | undefined;
  const sendToProxy = (client: Socket): void => {
    // It is slow to load, and many runs never connect.
    proxy ??= import('./proxy.ts').then(({ createProxy }) => createProxy(connections, admit));
    proxy.then((serve) => client.destroyed || serve(client)).catch(() => client.destroy());
  };
  const loopback = rules.flatMap(({ host, port, subdomains }) => {
    return isLoopback(host) && port !== undefined && !subdomains ? [{ host, port }] : [];
  });
  return {
    loopback,
    environment: (port) => buildProxyVariables(port, loopback),
    serveProxy: (listener) => connections.accept(listener, sendToProxy),
    serveLoopback: (listener, target) => {
      connections.accept(listener, (client: Socket) => connections.forward(client, target));
    },
    close: () => connections.close(),
  };
}

function buildProxyVariables(port: number, loopback: readonly Address[]): Env {
  const url = `http://127.0.0.1:${port}`;
  // Some clients compare an IPv6 address with its brackets, and some without.
  const direct = [...new Set(['localhost', '127.0.0.1', '::1', '[::1]', ...loopback.map(({ host }) => host)])].join();
  return {
    HTTPS_PROXY: url,
    https_proxy: url,
    HTTP_PROXY: url,
    http_proxy: url,
    NO_PROXY: direct,
    no_proxy: direct,
    NODE_USE_ENV_PROXY: '1',
  };
}
