import { BlockList, isIP } from 'node:net';
import { type Address, isLoopback, matches, parseHost } from './hosts.ts';

/** The URL of the user's own proxy for `target`, by the variables that curl reads, or nothing to go direct. */
export function upstreamFor(target: Address, scheme: 'http' | 'https'): string | undefined {
  const proxy = readVariable(`${scheme}_proxy`) || readVariable('all_proxy');
  const exemptions = readVariable('no_proxy').split(/[\s,]+/);
  if (!proxy || isLoopback(target.host) || exemptions.some((entry) => exempts(entry, target))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function readVariable(name: string): string {
  return process.env[name] || process.env[name.toUpperCase()] || '';
}

/** A name covers the names under it too, with or without a leading dot. */
function exempts(entry: string, target: Address): boolean {
  if (entry === '*') return true;
  if (entry.includes('/')) return isInRange(entry, target.host);
  const rule = parseHost(entry.replace(/^\*?\./, ''));
  return rule !== undefined && (matches(rule, target) || matches({ ...rule, subdomains: true }, target));
}

function isInRange(range: string, host: string): boolean {
  const [network = '', bits] = range.split('/');
  const family = isIP(host) === 6 ? 'ipv6' : 'ipv4';
  const list = new BlockList();
  try {
    list.addSubnet(network, Number(bits), family);
  } catch {
    // A range of the other family, or not a range.
    return false;
  }
  return list.check(host, family);
}
