import { join } from 'node:path';
import { listenOnLoopback } from '../network/loopback.ts';
import { type Env, run } from '../process.ts';
import type { Confinement, Sandbox, Secrecy } from './sandbox.ts';
import { type Reach, seatbeltProfile } from './seatbelt-profile.ts';

/** macOS's sandbox. It can't move folders, so each mount is allowed where its source is. */
export function seatbelt(program: string, secrecy: Secrecy): Sandbox {
  return {
    name: 'seatbelt',
    async run(confinement, command, args, options) {
      const { ports, env } = await openNetwork(confinement.network);
      const { text, parameters } = seatbeltProfile(secrecy, { ...confinement, ports, cwd: options.cwd });
      const flags = ['-p', text, ...parameters.map((parameter) => `-D${parameter}`)];
      return run(program, [...flags, '--', command, ...args], {
        ...options,
        cwd: options.cwd ?? '/',
        env: { ...options.env, ...env, ...placeXcrunCache(options.env) },
      });
    },
  };
}

/**
 * Apple's git, python3 and make start through `xcrun`, which keeps a cache in the user's temporary folder whatever
 * TMPDIR says. That one stays closed, since it decides which programs the user's own commands run.
 */
function placeXcrunCache({ TMPDIR }: Env): Env {
  return TMPDIR ? { xcrun_db: join(TMPDIR, 'xcrun_db') } : {};
}

/** There is no network namespace: the proxy takes a port of this machine, and loopback servers are reached as they are. */
async function openNetwork(network: Confinement['network']): Promise<{ ports: Reach['ports']; env: Env }> {
  if (typeof network === 'boolean') return { ports: network ? 'all' : [], env: {} };
  const { server, port } = await listenOnLoopback();
  network.serveProxy(server);
  return { ports: [port, ...network.loopback.map((address) => address.port)], env: network.environment(port) };
}
