import ipaddr from 'ipaddr.js';
import { CrashtestError } from '../../system/errors.ts';
import { type Address, addressOf } from '../../system/network/hosts.ts';

const MAX_URL_LENGTH = 2048;
const LOCAL_NAME = /(^|\.)(localhost|local|internal|home\.arpa)$/;
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** The one host and port that a journey at `url` may reach. It asks no DNS server. */
export function checkTarget(url: string, allowLocal: boolean): Address {
  // The URL isn't repeated, since it may hold a password.
  const refuse = (problem: string, next: string): CrashtestError => new CrashtestError('bad-url', problem, { next });
  if (url.length > MAX_URL_LENGTH)
    throw refuse(`The URL is over ${MAX_URL_LENGTH} characters long.`, 'Use a shorter one.');
  const target = addressOf(url);
  if (!target || !/^https?:$/.test(new URL(url).protocol)) {
    throw refuse('The URL is not an http:// or https:// address.', 'Write it like https://staging.example.com/.');
  }
  const { username, password } = new URL(url);
  if (username || password) throw refuse('The URL holds a user name or password.', 'Remove it, and use a saved login.');
  if (!allowLocal && isLocal(target.host)) throw localRefusal(`${target.host} is a local or private address.`);
  return target;
}

export function localRefusal(problem: string): CrashtestError {
  return new CrashtestError('local-address', problem, { next: 'If that is the app to test, add --allow-local.' });
}

/** Whether a name or address lies off the public internet. A URL parser must have read it first, to settle its spelling. */
export function isLocal(host: string): boolean {
  if (!ipaddr.isValid(host)) return LOCAL_NAME.test(host) || !host.includes('.');
  const address = ipaddr.process(host);
  if (address.kind() === 'ipv4') return address.range() !== 'unicast';
  // On an IPv6-only network, every IPv4 server has such an address.
  if (address.match(NAT64)) return isLocal(address.toByteArray().slice(12).join('.'));
  return !address.match(GLOBAL_IPV6) || address.range() !== 'unicast';
}

/** Whether loading `url` stays on the target. What a page holds in its own memory does. */
export function staysOn(target: Address, url: string): boolean {
  if (/^(about|data|blob):/.test(url)) return true;
  const address = addressOf(url);
  return address?.host === target.host && address.port === target.port;
}
