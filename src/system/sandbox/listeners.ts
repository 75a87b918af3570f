import type { Server } from 'node:net';
import { CrashtestError } from '../errors.ts';
import type { Gateway } from '../network/gateway.ts';
import { type Address, formatAddress } from '../network/hosts.ts';
import type { Env } from '../process.ts';

/** Above the range from which Linux picks free ports, and far from any that a project's server would choose. */
const PROXY_PORT = 61080;

const FIRST_UNPRIVILEGED_PORT = 1024;

/**
 * Runs inside. It sends out one listening socket at a time, and waits for the answer. `localhost` is also tried
 * on ::1, which a machine without IPv6 doesn't have.
 */
const OPENER = `
const list = JSON.parse(process.argv[1]);
const open = (index) => {
  if (index === list.length) process.exit(0);
  const [host, port, optional] = list[index];
  const server = require("net").createServer().listen(port, host, () => process.send(index, server));
  server.on("error", (error) => {
    if (optional) return open(index + 1);
    console.error(error.message);
    process.exit(1);
  });
};
process.on("message", (index) => open(index + 1));
open(0);`;

/** The opener is gone, and its channel closed, before the real command starts. */
const ENTER = `(unset NODE_OPTIONS; exec "$0" -e "$1" "$2" </dev/null) || exit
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
  const wanted = gateway.loopback.flatMap(listenersOf);
  const listeners: Listener[] = [
    { host: '127.0.0.1', port: proxyPort, optional: false },
    ...new Map(wanted.map((listener) => [formatAddress(listener), listener])).values(),
  ];
  const list = JSON.stringify(listeners.map(({ host, port, optional }) => [host, port, optional]));
  return {
    prefix: ['/bin/sh', '-c', ENTER, process.execPath, OPENER, list],
    env: gateway.environment(proxyPort),
    onServer(index, server) {
      const target = listeners[Number(index)]?.target;
      if (target) gateway.serveLoopback(server, target);
      else gateway.serveProxy(server);
    },
  };
}

function listenersOf(target: Address): Listener[] {
  if (target.port < FIRST_UNPRIVILEGED_PORT) {
    throw new CrashtestError('low-port', `The sandbox can't forward ${formatAddress(target)}.`, {
      next: `Run that server on port ${FIRST_UNPRIVILEGED_PORT} or above, or name it by an address other than loopback.`,
    });
  }
  if (target.host !== 'localhost') return [{ ...target, optional: false, target }];
  return ['127.0.0.1', '::1'].map((host) => ({ host, port: target.port, optional: host === '::1', target }));
}
