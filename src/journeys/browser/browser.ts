import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import type { Browser, Page, Request } from 'playwright-core';
import { CrashtestError, codeOf, messageOf } from '../../system/errors.ts';
import { Connections } from '../../system/network/connections.ts';
import { type Address, addressOf, formatAddress } from '../../system/network/hosts.ts';
import { listenOnLoopback } from '../../system/network/loopback.ts';
import { createProxy } from '../../system/network/proxy.ts';
import { VIEWPORT } from '../limits.ts';
import type { Login } from '../types.ts';
import { launchChromium } from './chromium.ts';
import { checkTarget, isLocal, localRefusal, staysOn } from './target.ts';

export type Resolver = (name: string) => Promise<string[]>;

const MAX_REFUSED = 50;

export interface BrowserOptions {
  url: string;
  allowLocal?: boolean | undefined;
  /** Cookies and local storage, as Playwright saves them. */
  login?: Login | undefined;
  /** Aborting closes the browser. */
  signal?: AbortSignal | undefined;
  resolve?: Resolver | undefined;
}

export interface GuardedBrowser {
  /** Blank at first. */
  page: Page;
  /** Why the run must end: the page left its host, opened a pop-up or began a download. */
  breach(): string | undefined;
  /** The other servers that the page asked for, and did not reach. */
  refused(): string[];
  close(): Promise<void>;
}

/**
 * A new browser that reaches only the URL's host and port. A proxy is the boundary, because it also sees redirects,
 * WebSockets and workers. The page's events only say what was tried.
 */
export async function openBrowser(options: BrowserOptions): Promise<GuardedBrowser> {
  const { url, allowLocal = false, login, signal, resolve } = options;
  const target = checkTarget(url, allowLocal);
  const lookup = await pin(target.host, allowLocal, resolve);
  signal?.throwIfAborted();
  const connections = new Connections();
  const { server, port } = await listenOnLoopback();
  const admit = ({ host, port }: Address): boolean => host === target.host && port === target.port;
  connections.accept(server, createProxy(connections, admit, lookup));
  let browser: Browser | undefined;
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    signal?.removeEventListener('abort', close);
    connections.close();
    // A browser that crashed is closed already.
    closing ??= browser?.close().catch(() => {});
    return closing ?? Promise.resolve();
  };
  try {
    browser = await launchChromium(port);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', close);
    const context = await browser.newContext({
      viewport: VIEWPORT,
      serviceWorkers: 'block',
      acceptDownloads: false,
      ...(login && { storageState: login }),
    });
    const page = await context.newPage();
    return { page, close, ...watch(page, target) };
  } catch (error) {
    await close();
    throw error;
  }
}

function watch(page: Page, target: Address): Pick<GuardedBrowser, 'breach' | 'refused'> {
  let breach: string | undefined;
  const refused = new Set<string>();
  const refuse = (url: string): void => {
    if (!staysOn(target, url) && refused.size < MAX_REFUSED) refused.add(describeServer(url));
  };
  const leaves = (request: Request): boolean =>
    !staysOn(target, request.url()) && request.isNavigationRequest() && request.frame() === page.mainFrame();
  page.on('request', (request) => {
    if (!leaves(request)) return refuse(request.url());
    breach ??= `The page tried to leave ${formatAddress(target)} for ${describeServer(request.url())}.`;
  });
  page.on('websocket', (socket) => refuse(socket.url()));
  page.on('download', () => {
    breach ??= 'The page began a download.';
  });
  page.context().on('page', (popUp) => {
    breach ??= 'The page opened a pop-up.';
    popUp.close().catch(() => {});
  });
  return { breach: () => breach, refused: () => [...refused] };
}

/** The rest of a URL may hold a token. */
function describeServer(url: string): string {
  const address = addressOf(url);
  return address ? formatAddress(address) : `a ${url.split(':')[0]}: address`;
}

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
