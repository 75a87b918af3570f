import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openBrowser, pin } from '../../src/journeys/browser/browser.ts';
import { checkTarget, staysOn } from '../../src/journeys/browser/target.ts';

const codeFor = (url, allowLocal = false) => {
  try {
    return checkTarget(url, allowLocal) && 'ok';
  } catch (error) {
    return error.code;
  }
};

// The address rules are pure: nothing here is looked up or connected to.
test.each([
  ...['localhost', 'LOCALHOST.', 'app.localhost', 'printer.local', 'db.internal', 'intranet', 'nas.home.arpa'],
  ...['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '0177.0.0.1', '①②⑦.0.0.1', '%31%32%37.0.0.1', '0', '10.1.2.3.'],
  ...['172.16.0.1', '192.168.1.1', '169.254.1.1', '100.64.0.1', '224.0.0.1', '255.255.255.255', '198.18.0.1'],
  ...[
    '[::]',
    '[::1]',
    '[::ffff:127.0.0.1]',
    '[::ffff:a00:1]',
    '[::127.0.0.1]',
    '[64:ff9b::10.0.0.1]',
    '[2002:a00:1::]',
  ],
  ...['[fe80::1]', '[fd00::1]', '[fec0::1]', '[ff02::1]'],
])('%s is refused unless local addresses are allowed', (host) => {
  expect([codeFor(`http://${host}/`), codeFor(`http://${host}/`, true)]).toEqual(['local-address', 'ok']);
});

test('public addresses pass, and other schemes and credentials never do', () => {
  for (const host of ['example.com', 'local.example.com', '172.32.0.1', '[2a00::1]', '[64:ff9b::172.32.0.1]'])
    expect(codeFor(`https://${host}/`), host).toBe('ok');
  const long = `https://example.com/${'a'.repeat(2048)}`;
  for (const url of ['example.com', 'file:///tmp/a', 'ws://example.com', 'https://me:pw@example.com', '', long])
    expect(codeFor(url, true), url).toBe('bad-url');
});

test('every spelling of an IPv4 address gets the same answer', () => {
  const byte = fc.nat(255);
  const first = fc.oneof(fc.constantFrom(0, 10, 100, 127, 169, 172, 192), byte);
  const property = fc.property(first, byte, byte, byte, (...bytes) => {
    const [dotted, whole] = [bytes.join('.'), bytes.reduce((sum, each) => sum * 256 + each)];
    const octal = bytes.map((each) => `0${each.toString(8)}`).join('.');
    for (const host of [whole, `0x${whole.toString(16)}`, octal, `[::ffff:${dotted}]`, `[64:ff9b::${dotted}]`])
      expect(codeFor(`http://${host}/`)).toBe(codeFor(`http://${dotted}/`));
  });
  fc.assert(property, { seed: 10, numRuns: 300 });
});

test('only the exact host and port are the target', () => {
  const target = checkTarget('https://Shop.Example.com/a', false);
  for (const url of ['https://shop.example.com.:443/b', 'wss://shop.example.com/', 'data:,a'])
    expect(staysOn(target, url)).toBe(true);
  for (const url of [
    'http://shop.example.com',
    'https://shop.example.com:444',
    'https://a.shop.example.com',
    'file:///a',
  ])
    expect(staysOn(target, url)).toBe(false);
});

test('a name is refused if any of its addresses is private, or if it has none', async () => {
  const answering = (...addresses) => pin('shop.example.com', false, async () => addresses);
  await expect(answering('172.32.0.1', '::ffff:10.0.0.1')).rejects.toMatchObject({ code: 'local-address' });
  await expect(answering()).rejects.toMatchObject({ code: 'unknown-host' });
});

async function serve(answer) {
  const seen = { connections: 0, upgrades: 0 };
  const server = createServer(answer).listen(0, '127.0.0.1');
  server.on('connection', () => seen.connections++);
  server.on('upgrade', (_, socket) => ++seen.upgrades && socket.destroy());
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, port: server.address().port };
}

async function visit(path) {
  const other = await serve((_, response) => response.end('other'));
  const app = await serve(({ url }, response) => {
    if (url === '/away') response.writeHead(302, { location: `http://127.0.0.1:${other.port}/?token=1` });
    else if (url === '/file') response.writeHead(200, { 'content-disposition': 'attachment' });
    else response.writeHead(200, { 'content-type': 'text/html' });
    response.end(`<a href="/away">away</a> <a href="/file">file</a> <a href="/away" target="_blank">tab</a>`);
  });
  const lookups = [];
  const resolve = async (name) => (lookups.push(name) === 1 ? ['127.0.0.1'] : []);
  const url = `http://shop.test:${app.port}${path}`;
  const browser = await openBrowser({ url, allowLocal: true, resolve });
  onTestFinished(browser.close);
  await browser.page.goto(url);
  return { ...browser, app, other, lookups };
}

test('a page reaches its own pinned host and no other server, and may not be sent away', async () => {
  const { page, breach, refused, app, other, lookups } = await visit('/');
  const udp = createSocket('udp4').on('message', () => other.seen.connections++);
  await once(udp.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void udp.close());
  await page.evaluate(
    async ([port, udpPort]) => {
      const settled = (thing) => new Promise((done) => Object.assign(thing, { onerror: done, onload: done }));
      const frame = Object.assign(document.createElement('iframe'), { src: `http://localhost:${port}/` });
      const peer = new RTCPeerConnection({ iceServers: [{ urls: `stun:127.0.0.1:${udpPort}` }] });
      peer.createDataChannel('data');
      await Promise.allSettled([
        fetch(`http://shop.test:${port}/`, { mode: 'no-cors' }),
        fetch('/away', { mode: 'no-cors' }),
        settled(document.body.appendChild(frame)),
        settled(new WebSocket(`ws://127.0.0.1:${port}/`)),
        settled(new WebSocket(`ws://${location.host}/`)),
        new Promise((done) => peer.addEventListener('icecandidate', done) ?? peer.setLocalDescription()),
      ]);
    },
    [other.port, udp.address().port],
  );
  expect(refused().sort()).toEqual(['127.0.0.1', 'localhost', 'shop.test'].map((host) => `${host}:${other.port}`));
  expect([breach(), app.seen.upgrades, page.viewportSize()]).toEqual([undefined, 1, { width: 1440, height: 900 }]);

  await page.getByText('away').click();
  await expect
    .poll(breach, { timeout: 30_000 })
    .toBe(`The page tried to leave shop.test:${app.port} for 127.0.0.1:${other.port}.`);
  expect([other.seen.connections, lookups]).toEqual([0, ['shop.test']]);
});

test.each([
  ['tab', 'pop-up'],
  ['file', 'download'],
])('following the link "%s" is a breach: a %s', async (link, word) => {
  const { page, breach, other } = await visit('/');
  await page.getByText(link).click();
  await expect.poll(breach, { timeout: 30_000 }).toContain(word);
  expect(other.seen.connections).toBe(0);
});
