import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Store } from '../evidence/store.ts';
import { SHOP_FOLDER } from '../journeys/shop/modes.ts';
import { attempt } from '../system/errors.ts';
import { HttpError } from './errors.ts';

export const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const COOKIE_SECONDS = 30 * 24 * 3600;

const newSecret = (): string => randomBytes(24).toString('base64url');

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

const matches = (given: unknown, secret: string): boolean =>
  typeof given === 'string' && timingSafeEqual(digest(given), digest(secret));

/** The cookie's value outlives the server, so that an open tab goes on working after a restart. */
function loadSession({ home, database }: Store): string {
  const file = join(home, 'arcade-session');
  const known = attempt(() => readFileSync(file, 'utf8').trim()) ?? '';
  if (known.length >= 32) return known;
  const session = newSecret();
  // In a read-only store, it lasts only as long as this server.
  if (!database.writeBar) writeFileSync(file, session, { mode: 0o600 });
  return session;
}

/** Lets in only this machine's user, from the Arcade's own pages. Gives the token for this start's URL. */
export function guard(app: FastifyInstance, store: Store): string {
  const [token, session] = [newSecret(), loadSession(store)];
  app.addHook('onRequest', async (request, reply) => {
    reply.headers(HEADERS);
    const port = request.socket.localPort;
    refuseForeign(request, [`127.0.0.1:${port}`, `localhost:${port}`]);
    // Browsers share cookies between ports.
    const name = `arcade-${port}`;
    const url = new URL(`http://localhost/${request.url.replace(/^[/\\]+/, '')}`);
    const known = matches(request.cookies[name], session);
    const offered = url.searchParams.get('token');
    if (offered !== null && !url.pathname.startsWith('/api/') && (known || matches(offered, token))) {
      url.searchParams.delete('token');
      reply.setCookie(name, session, { httpOnly: true, sameSite: 'strict', path: '/', maxAge: COOKIE_SECONDS });
      return reply.redirect(url.pathname.replace(/^\/+/, '/') + url.search, 303);
    }
    if (known || matches(request.headers.authorization, `Bearer ${token}`)) return undefined;
    // A downloaded test has no token. The route that matched decides, so no spelling of a path reaches another.
    if (request.routeOptions.url?.startsWith(SHOP_FOLDER)) return undefined;
    throw new HttpError(401, 'no-token', 'This needs its token.', 'Open the address that `crashtest arcade` printed.');
  });
  return token;
}

export function refuseForeign({ headers }: FastifyRequest, hosts: readonly string[], schemes = ['http']): void {
  const next = 'Open the address that `crashtest arcade` printed.';
  // Another name that points at this machine would make a stranger's page same-origin.
  if (!hosts.includes(headers.host ?? ''))
    throw new HttpError(403, 'foreign-host', 'The Arcade answers only to its own address.', next);
  // A page on another port of this machine is same-site, and so gets the cookie sent.
  const embedded =
    /^(same|cross)-site$/.test(String(headers['sec-fetch-site'])) && headers['sec-fetch-dest'] !== 'document';
  const own = schemes.map((scheme) => `${scheme}://${headers.host}`);
  if (embedded || (headers.origin !== undefined && !own.includes(headers.origin))) {
    throw new HttpError(403, 'foreign-origin', 'The Arcade answers only to its own pages.', next);
  }
}
