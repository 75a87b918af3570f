import { isIP } from 'node:net';
import { CrashtestError } from '../errors.ts';

export interface Address {
  /** As `canonicalHost` gives it. */
  host: string;
  port: number;
}

/** What may be reached. Without a port, every port of the host may be. */
export interface HostRule {
  host: string;
  /** Matches the names under `host`, at any depth, instead of `host` itself. */
  subdomains: boolean;
  port: number | undefined;
}

const HOST_AND_PORT = /^(\*\.)?(\[[\da-f:.]+\]|[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*\.?)(?::(\d+))?$/iu;

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'ws:': 80, 'wss:': 443 };

/** Reads `host`, `host:port` or `*.example.com`, as `--allow-host` takes them, or says what is wrong. */
export function checkHost(text: string): HostRule {
  const rule = parseHost(text);
  if (!rule) {
    throw new CrashtestError('bad-host', `${JSON.stringify(text)} is not a host to allow.`, {
      next: 'Write it like example.com, example.com:8443 or *.example.com, with no scheme or path.',
    });
  }
  if (rule.port === undefined && isLoopback(rule.host)) {
    throw new CrashtestError('bad-host', `${JSON.stringify(text)} is this machine, so it needs a port.`, {
      next: `Write it like ${formatAddress({ host: rule.host, port: 8080 })}.`,
    });
  }
  return rule;
}

export function parseHost(text: string): HostRule | undefined {
  const [, wildcard, name = '', digits] = HOST_AND_PORT.exec(isIP(text) === 6 ? `[${text}]` : text) ?? [];
  const host = canonicalHost(name);
  const port = digits === undefined ? undefined : Number(digits);
  if (!host || (wildcard && isIP(host)) || (port !== undefined && (port < 1 || port > 65535))) return undefined;
  return { host, subdomains: wildcard !== undefined, port };
}

/** An endpoint opens its own port only. */
export function endpointRule(endpoint: string): HostRule {
  const address = addressOf(endpoint);
  if (!address) {
    // The URL isn't repeated, since it may hold a password.
    throw new CrashtestError('bad-endpoint', "The model's endpoint is not an http:// or https:// URL.", {
      next: "Check --base-url and the agent's own base URL variable.",
    });
  }
  return { ...address, subdomains: false };
}

/** The server that an HTTP or WebSocket URL names. */
export function addressOf(text: string): Address | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const [host, usual] = url ? [canonicalHost(url.hostname), DEFAULT_PORTS[url.protocol]] : [];
  return host && usual ? { host, port: url?.port ? Number(url.port) : usual } : undefined;
}

/** One spelling for each host of a URL: lower case, punycode, no final dot and no brackets. */
export function canonicalHost(name: string): string | undefined {
  if (!URL.canParse(`http://${name}`)) return undefined;
  return new URL(`http://${name}`).hostname.replace(/^\[|\]$|\.$/g, '');
}

export function matches(rule: HostRule, { host, port }: Address): boolean {
  if (rule.port !== undefined && rule.port !== port) return false;
  return rule.subdomains ? host.endsWith(`.${rule.host}`) : host === rule.host;
}

/** Takes a canonical host, or a URL's `hostname`. */
export function isLoopback(host: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(host) || (isIP(host) === 4 && host.startsWith('127.'));
}

export function formatAddress({ host, port }: Address): string {
  return isIP(host) === 6 ? `[${host}]:${port}` : `${host}:${port}`;
}
