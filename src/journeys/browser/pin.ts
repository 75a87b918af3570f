import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { CrashtestError, codeOf, messageOf } from '../../system/errors.ts';
import { isLocal, localRefusal } from './target.ts';

export type Resolver = (name: string) => Promise<string[]>;

const askSystem: Resolver = async (name) => {
  // Browsers answer for these names themselves, and not every system does.
  if (/(^|\.)localhost$/.test(name)) return ['127.0.0.1', '::1'];
  return (await lookup(name, { all: true })).map(({ address }) => address);
};

/** Looks a host up once and checks every answer. The result gives only those, so a later answer can't lead elsewhere. */
export async function pin(host: string, allowLocal: boolean, resolve: Resolver = askSystem): Promise<LookupFunction> {
  const unknown = (cause: unknown): never => {
    throw new CrashtestError('unknown-host', `Could not look up ${host}: ${codeOf(cause) ?? messageOf(cause)}.`, {
      next: 'Check the URL and your connection.',
      cause,
    });
  };
  const addresses = isIP(host) ? [host] : await resolve(host).catch(unknown);
  const first = addresses[0] ?? unknown('it has no address');
  const local = allowLocal ? undefined : addresses.find(isLocal);
  if (local) throw localRefusal(`${host} leads to ${local}, a local or private address.`);
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_name, { all }, done) => process.nextTick(() => (all ? done(null, answers) : done(null, first, isIP(first))));
}
