import type { Env } from '../../system/process.ts';

/**
 * Variables that keep requests for `url` away from the user's proxy, which can't reach this machine's loopback.
 * Only for a run with no sandbox: in one, the machine sets the proxy variables.
 */
export function bypassProxy(url: string): Env {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, '');
  if (!/^(localhost|127(\.\d+){3}|::1)$/.test(host)) return {};
  const hosts = [process.env.no_proxy || process.env.NO_PROXY, host].filter(Boolean).join(',');
  return { NO_PROXY: hosts, no_proxy: hosts };
}
