import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { eventually, machineWith, outputOf } from './support.ts';

const CURL = 'curl -sS';
/** Sends loopback to the proxy too, which NO_PROXY otherwise prevents. */
const VIA_PROXY = `${CURL} --noproxy ''`;
const STATUS = `-o /dev/null -w '%{http_code} %{http_connect}\\n' 2>/dev/null`;

beforeEach(() => {
  for (const name of Object.keys(process.env).filter((name) => /_proxy$/i.test(name))) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

async function listening(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {}))).listen(0, '127.0.0.1');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(close);
  await once(server, 'listening');
  const { port } = server.address();
  return { port, address: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, sockets, close };
}

const answering = (text) => listening(createServer((_, response) => response.end(`${text}\n`)));

/** A company's proxy. It answers for every host itself, so made-up names need no look-up. */
async function companyProxy() {
  const seen = [];
  const note = ({ method, url, headers }) => seen.push([method, url, headers['proxy-authorization']]);
  const server = createServer((request, response) => {
    note(request);
    response.end('forwarded\n');
  }).on('connect', (request, socket) => {
    note(request);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.once('data', () => socket.end('HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\ntunnelled\n'));
  });
  return { ...(await listening(server)), seen };
}

const reaching = (...endpoints) => ({ network: { endpoints } });

describe('on this machine', () => {
  test('the endpoint is reached at its own address, and another server is not reached at all', async () => {
    const [machine, model, other] = [await machineWith(), await answering('model'), await answering('other')];
    const script = `${CURL} ${model.url}; ${VIA_PROXY} ${model.url}; ${VIA_PROXY} -p ${model.url}
      ${CURL} ${other.url} 2>/dev/null; echo $?; ${VIA_PROXY} ${other.url} ${STATUS}; ${VIA_PROXY} -p ${other.url} ${STATUS}`;
    expect(await outputOf(machine, script, reaching(`${model.url}/v1`))).toBe(
      'model\nmodel\nmodel\n7\n403 000\n000 403\n',
    );
    expect(other.sockets).toEqual([]);
    expect([...machine.refusedHosts]).toEqual([other.address]);
  });

  test('an allowed host opens it, even when it repeats an endpoint', async () => {
    const [machine, model, other] = [await machineWith(), await answering('model'), await answering('other')];
    machine.host.allowHosts = [`localhost:${other.port}`, `localhost:${model.port}`];
    const script = `${CURL} http://localhost:${other.port} ${other.url} ${model.url}`;
    expect(await outputOf(machine, script, reaching(model.url))).toBe('other\nother\nmodel\n');
  });

  test("the project's own server works, on a port that is taken outside", async () => {
    const [machine, outside] = [await machineWith(), await answering('outside')];
    const program = `http.createServer((_, response) => response.end('own')).listen(${outside.port}, '127.0.0.1', () =>
      child_process.exec('${CURL} ${outside.url}', (_, output) => { console.log(output); process.exit(); }))`;
    expect((await machine.run('node', ['-e', program], reaching())).stdout.toString()).toBe('own\n');
  });

  test('a client may finish writing and go on reading', async () => {
    const echo = createTcpServer({ allowHalfOpen: true }, (socket) => {
      let size = 0;
      socket.on('data', (chunk) => (size += chunk.length)).on('end', () => socket.end(`${size}`));
    });
    const [machine, { port, url }] = [await machineWith(), await listening(echo)];
    const program = `net.connect(${port}, '127.0.0.1').end(Buffer.alloc(5e6)).pipe(process.stdout)`;
    expect((await machine.run('node', ['-e', program], reaching(url))).stdout.toString()).toBe('5000000');
  });

  test('an endpoint that is down fails the request, not the run', async () => {
    const [machine, model] = [await machineWith(), await answering('model')];
    model.close();
    const script = `${CURL} ${model.url} 2>/dev/null || echo failed; ${VIA_PROXY} -p ${model.url} 2>/dev/null || echo failed`;
    expect(await outputOf(machine, script, reaching(model.url))).toBe('failed\nfailed\n');
  });

  test('with no sandbox there is no limit', async () => {
    const [machine, other] = [await machineWith({ isolation: 'none' }), await answering('other')];
    expect(await outputOf(machine, `${CURL} ${other.url}`, reaching())).toBe('other\n');
  });

  test.each([
    ['http://localhost', 'low-port'],
    ['localhost:8080', 'bad-endpoint'],
  ])('the endpoint %s is refused before anything runs', async (endpoint, code) => {
    await expect((await machineWith()).shell('true', reaching(endpoint))).rejects.toMatchObject({ code });
  });
});

describe.each([
  ['forwarded', CURL],
  ['proxied', VIA_PROXY],
  ['tunnelled', `${VIA_PROXY} -p`],
])('a %s connection', (_, client) => {
  test('streams', async () => {
    const replies = [];
    const server = createServer((_, response) => response.write('first\n'));
    const model = await listening(server.on('request', (_, response) => replies.push(response)));
    const onLine = (line) => line === 'first' && replies[0].end('second\n');
    const output = await outputOf(await machineWith(), `${client} -N ${model.url}`, { ...reaching(model.url), onLine });
    expect(output).toBe('first\nsecond\n');
  });

  test('is closed by a cancel, even when the server never hangs up', async () => {
    const [machine, controller] = [await machineWith(), new AbortController()];
    const model = await listening(createTcpServer({ allowHalfOpen: true }));
    const before = openSockets();
    const running = machine.shell(`${client} ${model.url}`, { ...reaching(model.url), signal: controller.signal });
    await eventually(() => model.sockets).toHaveLength(1);
    controller.abort('cancelled');
    await expect(running).rejects.toBe('cancelled');
    // What is left is the server's own end.
    await eventually(() => openSockets().filter((socket) => !before.includes(socket))).toHaveLength(1);
  });
});

test.each([1, 1000])('a time-out of %i ms leaves no socket open', async (timeoutMs) => {
  const [machine, model] = [await machineWith(), await listening(createServer())];
  const before = openSockets();
  const result = await machine.shell(`${CURL} ${model.url}`, { ...reaching(model.url), timeoutMs });
  expect(result.timedOut).toBe(true);
  await eventually(() => openSockets().filter((socket) => !before.includes(socket))).toEqual([]);
});

function openSockets() {
  return readdirSync('/proc/self/fd').flatMap((fd) => {
    try {
      return readlinkSync(`/proc/self/fd/${fd}`).match(/^socket:.*/) ?? [];
    } catch {
      return [];
    }
  });
}

describe("behind the user's own proxy", () => {
  test('requests are chained to it, and its password stays outside', async () => {
    const [machine, company] = [await machineWith(), await companyProxy()];
    for (const name of ['HTTPS_PROXY', 'http_proxy', 'ALL_PROXY']) vi.stubEnv(name, `ann:s%40cret@${company.address}`);
    const options = reaching('http://model.test/v1');
    const script = `${CURL} http://model.test/v1; ${CURL} -p http://MODEL.test/v1`;
    expect(await outputOf(machine, script, options)).toBe('forwarded\ntunnelled\n');
    const login = `Basic ${btoa('ann:s@cret')}`;
    expect(company.seen.map(([method, url, sent]) => [method, url.toLowerCase(), sent])).toEqual([
      ['GET', 'http://model.test/v1', login],
      ['CONNECT', 'model.test:80', login],
    ]);
    const visible = await outputOf(machine, 'cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline', options);
    expect(visible).toContain('HTTPS_PROXY=http://127.0.0.1:');
    expect(visible).not.toMatch(/s%40cret|ALL_PROXY/);
  });

  test('only allowed names and ports get as far as it, and each refusal is recorded', async () => {
    const [machine, company] = [await machineWith(), await companyProxy()];
    vi.stubEnv('ALL_PROXY', company.url);
    machine.host.allowHosts = ['*.packages.test', 'docs.test:8080'];
    const allowed = ['model.test:443', 'eu.packages.test:81', 'docs.test:8080'];
    const refused = ['model.test:80', 'eu.model.test:443', 'packages.test:81', 'docs.test:80'];
    const script = [...allowed, ...refused].map((address) => `${CURL} -p http://${address} ${STATUS}`).join('\n');
    expect(await outputOf(machine, script, reaching('https://model.test'))).toBe(
      '200 200\n'.repeat(3) + '000 403\n'.repeat(4),
    );
    expect(company.seen.map(([, url]) => url)).toEqual(allowed);
    expect([...machine.refusedHosts]).toEqual(refused);
  });

  test('loopback goes past it', async () => {
    const [machine, company, model] = [await machineWith(), await companyProxy(), await answering('model')];
    vi.stubEnv('ALL_PROXY', company.url);
    expect(await outputOf(machine, `${VIA_PROXY} ${model.url}`, reaching(model.url))).toBe('model\n');
    expect(company.seen).toEqual([]);
  });
});

test('the command gets its input and exit code, and no process, channel or name of ours', async () => {
  const script = `cat; cat /proc/[0-9]*/comm; test -e /proc/$$/fd/4 && echo channel; env | grep NODE_CHANNEL
    cat /proc/1/cmdline /proc/1/environ | grep -aic 'crash[-]*test'; exit 5`;
  const result = await (await machineWith()).shell(script, { ...reaching(), stdin: 'prompt\n' });
  expect([result.stdout.toString(), result.exitCode]).toEqual(['prompt\nbwrap\nsh\n0\n', 5]);
});
