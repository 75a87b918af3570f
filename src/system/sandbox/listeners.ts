import type { Server } from 'node:net';
import { CrashtestError } from '../errors.ts';
import type { Gateway } from '../network/gateway.ts';
import { type Address, formatAddress } from '../network/hosts.ts';
import type { Env } from '../process.ts';
import { readProgram } from '../programs.ts';

/** Above the range from which Linux picks free ports, and far from any that a project's server would choose. */
const PROXY_PORT = 61080;

const FIRST_UNPRIVILEGED_PORT = 1024;

/**
 * The opener is gone, and its channel closed, before the real command starts. It needs no certificates, and reading
 * them would double the time that Node takes to start.
 */
const ENTER = `(unset NODE_OPTIONS NODE_EXTRA_CA_CERTS; exec "$0" -e "$1" "$2" </dev/null) || exit
shift 2; unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE; exec "$@" 4>&-`;

interface Listener extends Address {
  optional: boolean;
  /** Where its connections go. The proxy has none. */
  target?: Address;
}

export interface Listeners {
  /** Words that go before the real command. They need this process's Node to be visible. */
  prefix: string[];
  env: Env;
  onServer(index: unknown, server: Server): void;
}

/**
 * Connects a network namespace to a gateway. A socket stays in the namespace where it was made, whoever holds it,
 * so this process can accept connections in there with no bridge process for an agent to notice or end.
 */
export function listenersFor(gateway: Gateway): Listeners {
  let proxyPort = PROXY_PORT;
  while (gateway.loopback.some(({ port }) => port === proxyPort)) proxyPort++;
  const wanted = gateway.loopback.flatMap(listListeners);
  const listeners: Listener[] = [
    { host: '127.0.0.1', port: proxyPort, optional: false },
    ...new Map(wanted.map((listener) => [formatAddress(listener), listener])).values(),
  ];
  const list = JSON.stringify(listeners.map(({ host, port, optional }) => [host, port, optional]));
  return {
    prefix: ['/bin/sh', '-c', ENTER, process.execPath, readProgram('open-ports.cjs'), list],
    env: gateway.environment(proxyPort),
    onServer(index, server) {
      const target = listeners[Number(index)]?.target;
      if (target) gateway.serveLoopback(server, target);
      else gateway.serveProxy(server);
    },
  };
}

function listListeners(target: Address): Listener[] {
  if (target.port < FIRST_UNPRIVILEGED_PORT) {
    throw new CrashtestError('low-port', `The sandbox can't forward ${formatAddress(target)}.`, {
      next: `Run that server on port ${FIRST_UNPRIVILEGED_PORT} or above, or name it by an address other than loopback.`,
    });
  }
  if (target.host !== 'localhost') return [{ ...target, optional: false, target }];
  // A machine without IPv6 has no ::1.
  return ['127.0.0.1', '::1'].map((host) => ({ host, port: target.port, optional: host === '::1', target }));
}
