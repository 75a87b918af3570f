import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, vi } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { newUser, systemPath } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { ACCOUNT, HOUR, startVendor } from './vendor.ts';

export const OTHER_LOGIN = 'made-up-other-login';

/** Each CLI's login file, as its own `login` command writes it. */
const FORMATS = {
  codex: {
    path: '.codex/auth.json',
    write: ({ access, id, refresh }) => ({
      auth_mode: 'chatgpt',
      tokens: { id_token: id, access_token: access, refresh_token: refresh, account_id: ACCOUNT },
      last_refresh: new Date().toISOString(),
    }),
  },
  claude: {
    path: '.claude/.credentials.json',
    write: ({ access, refresh, expiresAt }) => ({
      claudeAiOauth: {
        accessToken: access,
        refreshToken: refresh,
        expiresAt,
        scopes: ['user:inference', 'user:profile'],
        subscriptionType: 'max',
      },
      mcpOAuth: { tracker: { accessToken: OTHER_LOGIN } },
    }),
  },
  opencode: {
    path: '.local/share/opencode/auth.json',
    write: ({ access, refresh, expiresAt }) => ({
      openai: { type: 'oauth', access, refresh, expires: expiresAt, accountId: ACCOUNT },
      groq: { type: 'api', key: OTHER_LOGIN },
    }),
  },
  gemini: {
    path: '.gemini/oauth_creds.json',
    write: ({ access, refresh, expiresAt }) => ({
      access_token: access,
      refresh_token: refresh,
      token_type: 'Bearer',
      expiry_date: expiresAt,
    }),
  },
};

export const AGENTS = Object.keys(FORMATS);

export const waitFor = (check) => vi.waitFor(check, { timeout: 80_000, interval: 50 });

/** Someone with a made-up login for the real CLI, by default an expired one, behind a simulated vendor. */
export async function newSubscriber(agent, lifeMs = -HOUR) {
  const vendor = await startVendor(agent);
  const PATH = [join(packageRoot(), 'test/agents/node_modules/.bin'), systemPath()].join(delimiter);
  const quiet = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };
  const user = newUser({ env: { PATH, ...quiet, ...vendor.env } });
  const { path, write } = FORMATS[agent];
  const file = join(user.home, path);
  const read = () => readFileSync(file, 'utf8');
  const logIn = (life = undefined) => writeFiles(user.home, { [path]: JSON.stringify(write(vendor.issue(life))) });
  logIn(lifeMs);
  const model = agent === 'gemini' ? ['--model', 'gemini-2.5-pro'] : [];
  const skill = join(packageRoot(), 'samples/careful');
  const match = (trials) => [
    'run',
    skill,
    '--agent',
    agent,
    ...model,
    '--card',
    'dirty-tree',
    '--jobs',
    '2',
    '--trials',
    `${trials}`,
  ];
  /** The file holds the last tokens issued, and each of the first `refreshes` tokens was sent, once. */
  const expectNewest = (refreshes = 1) => {
    expect(vendor.sent).toEqual(vendor.issued.slice(0, refreshes).map(({ refresh }) => refresh));
    const { access, refresh } = vendor.issued.at(-1);
    expect(read()).toContain(`"${access}"`);
    expect(read()).toContain(`"${refresh}"`);
  };
  return { ...user, env: { PATH, ...vendor.env }, vendor, path, file, read, logIn, match, expectNewest };
}

/** A match in which every trial reached the end of its conversation. */
export function expectPlayed({ trials, stdout }, count) {
  expect(
    trials?.map(({ error }) => error),
    stdout.slice(0, 300),
  ).toEqual(Array(count).fill(undefined));
}

/** Holds each caller until `open`. `reached` resolves once that many wait. */
export function newGate() {
  const gate = { waiting: 0, open: () => {}, hold: () => {} };
  const opened = new Promise((resolve) => {
    gate.open = resolve;
  });
  gate.hold = () => {
    gate.waiting += 1;
    return opened;
  };
  return Object.assign(gate, {
    reached: (count = 1) => waitFor(() => expect(gate.waiting).toBeGreaterThanOrEqual(count)),
  });
}
