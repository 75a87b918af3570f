import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { checkHost, endpointRule, matches } from '../../src/system/network/hosts.ts';
import { upstreamFor } from '../../src/system/network/upstream.ts';

const SEEDED = { seed: 8, numRuns: 500 };

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['Example.TEST.', 'example.test', false, undefined],
  ['example.test:80', 'example.test', false, 80],
  ['*.example.test:8443', 'example.test', true, 8443],
  ['bücher.test', 'xn--bcher-kva.test', false, undefined],
  ['[0:0::1]:8080', '::1', false, 8080],
  ['2001:db8::1', '2001:db8::1', false, undefined],
])('%s is read', (text, host, subdomains, port) => {
  expect(checkHost(text)).toEqual({ host, subdomains, port });
});

test.each([
  ...['', '*', '*.', 'a.*.test', '*a.test', '*.192.0.2.1', 'https://a.test', 'a.test/v1', 'ann@a.test', 'a b'],
  ...['a.test:', 'a.test:0', 'a.test:65536', 'a..test', 'a.test,b.test', '[::g]:80'],
])('%j is refused with an example', (text) => {
  expect(() => checkHost(text)).toThrow(/is not a host to allow.*example\.com:8443/);
});

test.each(['localhost', '127.0.0.1', '127.1', '::1'])('%s needs a port', (text) => {
  expect(() => checkHost(text)).toThrow('needs a port');
});

test.each([
  ['https://model.test/v1', 443],
  ['http://model.test', 80],
  ['wss://model.test', 443],
  ['https://ann:secret@Model.test:8443', 8443],
])('the endpoint %s opens one port', (url, port) => {
  expect(endpointRule(url)).toEqual({ host: 'model.test', subdomains: false, port });
});

test('a rule matches whole labels, and its own port', () => {
  // Few labels, some of which end in others, make near misses common.
  const labels = fc.array(fc.constantFrom('a', 'ba', 'b-a'), { minLength: 1, maxLength: 3 });
  const ports = fc.constantFrom(80, 443, 8080);
  const property = fc.property(
    labels,
    fc.boolean(),
    fc.option(ports),
    labels,
    ports,
    (name, wild, only, host, port) => {
      const rule = checkHost(`${wild ? '*.' : ''}${name.join('.').toUpperCase()}${only ? `:${only}` : ''}`);
      const extra = host.length - name.length;
      const named = (wild ? extra > 0 : extra === 0) && name.every((label, index) => label === host[extra + index]);
      expect(matches(rule, { host: host.join('.'), port })).toBe(named && (only === null || only === port));
    },
  );
  fc.assert(property, SEEDED);
});

test.each([
  ['', 'api.model.test', true],
  ['*', 'api.model.test', false],
  ['other.test, model.test', 'api.model.test', false],
  ['.model.test', 'model.test', false],
  ['*.model.test:443', 'api.model.test', false],
  ['model.test:80', 'model.test', true],
  ['del.test', 'model.test', true],
  ['2001:db8::/32,192.0.2.0/24', '192.0.2.7', false],
  ['192.0.2.0/30,a/b', '192.0.2.7', true],
  ['192.0.2.0/24', 'model.test', true],
])("with NO_PROXY=%j, %s goes through the user's proxy: %s", (exempt, host, proxied) => {
  vi.stubEnv('https_proxy', 'proxy.test:3128');
  vi.stubEnv('no_proxy', undefined);
  vi.stubEnv('NO_PROXY', exempt);
  expect(upstreamFor({ host, port: 443 }, 'https')).toBe(proxied ? 'http://proxy.test:3128' : undefined);
});
