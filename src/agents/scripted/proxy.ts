import type { Machine } from '../../system/machine/machine.ts';
import { addressOf, isLoopback } from '../../system/network/hosts.ts';
import type { Env } from '../../system/process.ts';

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
