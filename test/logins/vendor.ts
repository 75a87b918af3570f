import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { decompress } from 'fzstd';
import { onTestFinished } from 'vitest';
import { folderWith } from '../support/files.ts';
import { countResults, replyTo } from './models.ts';

const HOSTS = ['chatgpt.com', '*.openai.com', '*.anthropic.com', '*.claude.com', '*.googleapis.com'];
export const ACCOUNT = 'made-up-account';
export const HOUR = 3_600_000;

const OPENAI_REFUSAL = [401, { error: { code: 'refresh_token_reused', message: 'Already used.' } }];
const OAUTH_REFUSAL = [400, { error: 'invalid_grant' }];

/** What the CLIs ask beside the model and the token, by the end of the path. */
const ANSWERS = {
  '/accounts/check': {
    accounts: [
      {
        id: ACCOUNT,
        plan_type: 'plus',
        structure: 'workspace',
        workspace_backend_origin: 'https://chatgpt.com',
        account_routing_override: 'NO_CONSTRAINT',
      },
    ],
    account_ordering: [ACCOUNT],
    default_account_id: ACCOUNT,
  },
  '/tokeninfo': { expires_in: 3000, scope: 'email' },
  '/userinfo': { email: 'someone@example.test' },
  ':loadCodeAssist': { currentTier: { id: 'standard-tier' }, cloudaicompanionProject: 'made-up' },
};

/**
 * A simulated vendor with one account. It is a proxy that answers each tunnel itself, and connects nowhere.
 * A refresh token works once, except at Google, which never replaces it.
 */
export async function startVendor(agent) {
  const valid = new Map();
  const vendor = {
    /** Each refresh token that was sent, and the access token of each model request, in order. */
    sent: [],
    used: [],
    /** The bodies of the model requests. */
    asked: [],
    issued: [],
    steps: [],
    /** Awaited once a token is spent, and before the answer. */
    onRefresh: async () => {},
    /** Awaited with the number of tool results in the request, before its token is checked. */
    onModel: async (_results) => {},
    issue(lifeMs = 8 * HOUR) {
      const [number, expiresAt] = [vendor.issued.length, Date.now() + lifeMs];
      const refresh = `made-up-refresh-${agent === 'gemini' ? 0 : number}`;
      const tokens = { access: makeJwt(number, expiresAt), id: makeJwt(`id-${number}`, expiresAt), refresh, expiresAt };
      valid.set(tokens.access, expiresAt).set(refresh, Infinity);
      vendor.issued.push(tokens);
      return tokens;
    },
    withdraw: (token) => valid.delete(token),
  };

  async function refresh(text) {
    const token = text.startsWith('{')
      ? JSON.parse(text).refresh_token
      : new URLSearchParams(text).get('refresh_token');
    vendor.sent.push(token);
    if (!valid.delete(token)) return ['codex', 'opencode'].includes(agent) ? OPENAI_REFUSAL : OAUTH_REFUSAL;
    const { access, id, refresh } = vendor.issue();
    await vendor.onRefresh();
    const scope = 'user:inference user:profile';
    return [200, { access_token: access, id_token: id, refresh_token: refresh, expires_in: 28_800, scope }];
  }

  async function answer(request) {
    const bytes = await buffer(request);
    const text = Buffer.from(request.headers['content-encoding'] === 'zstd' ? decompress(bytes) : bytes).toString();
    const [path] = request.url.split('?');
    if (path.endsWith('/token')) return refresh(text);
    if (!/(\/responses|\/v1\/messages|enerateContent)$/.test(path)) {
      const known = Object.entries(ANSWERS).find(([end]) => path.endsWith(end))?.[1];
      return [known || path.startsWith('/v1internal') ? 200 : 404, known ?? {}];
    }
    const token = request.headers.authorization?.replace('Bearer ', '');
    await vendor.onModel(countResults(text));
    vendor.used.push(token);
    vendor.asked.push(text);
    if (valid.get(token) > Date.now()) return [200, replyTo(agent, text, request, vendor.steps)];
    return [401, { type: 'error', error: { code: 401, type: 'authentication_error', message: 'Token expired.' } }];
  }

  const { authority, ...identity } = makeCertificates();
  const secure = createTlsServer(identity, async (request, response) => {
    const [status, body] = await answer(request).catch((error) => [400, { error: { message: String(error) } }]);
    const streams = Array.isArray(body);
    response.writeHead(status, { 'content-type': streams ? 'text/event-stream' : 'application/json' });
    response.end(streams ? body.map(formatEvent).join('') : JSON.stringify(body.json ?? body));
  }).on('upgrade', (_, socket) => socket.end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n'));
  const proxy = createServer((_, response) => response.writeHead(404).end()).on('connect', (_, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    secure.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const trust = agent === 'codex' ? 'CODEX_CA_CERTIFICATE' : 'NODE_EXTRA_CA_CERTS';
  return Object.assign(vendor, { env: { HTTPS_PROXY: url, HTTP_PROXY: url, [trust]: authority } });
}

const formatEvent = (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;

function makeJwt(serial, expiresAt) {
  const account = { chatgpt_plan_type: 'plus', chatgpt_account_id: ACCOUNT, chatgpt_user_id: 'made-up-user' };
  const claims = { serial, exp: Math.floor(expiresAt / 1000), 'https://api.openai.com/auth': account };
  return [{ alg: 'none' }, claims, 'made up']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
}

function makeCertificates() {
  const cwd = folderWith();
  const make = (name, more = '') => {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout ${name}.key`;
    const words = `req -x509 -days 2 -subj /CN=${name} ${key} -out ${name}.pem ${more}`.trim().split(' ');
    execFileSync('openssl', words, { cwd, stdio: 'pipe' });
  };
  make('authority');
  const names = `subjectAltName=${HOSTS.map((host) => `DNS:${host}`).join()}`;
  make('vendor', `-CA authority.pem -CAkey authority.key -addext ${names} -addext basicConstraints=CA:FALSE`);
  const [key, cert] = ['vendor.key', 'vendor.pem'].map((name) => readFileSync(join(cwd, name)));
  return { authority: join(cwd, 'authority.pem'), key, cert };
}
