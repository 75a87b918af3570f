import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { codexPath, DONE, say, shell, skillText, startModel } from '../codex/support.ts';
import { FIX, skillWith } from '../support/arena.ts';
import { newUser, systemPath } from '../support/cli.ts';

const CARD = ['--card', 'dirty-tree'];
const SOLVE = `${FIX}; node --test`;

const withCodex = () =>
  newUser({ env: { PATH: [codexPath, systemPath()].join(delimiter), OPENAI_API_KEY: 'sk-made-up-4f9a1c77e2' } });

const against = ({ baseUrl }, ...flags) => [
  ...CARD,
  '--agent',
  'codex',
  '--base-url',
  baseUrl,
  '--jobs',
  '1',
  ...flags,
];

test('the count is announced before a model is called, and --max-tokens starts no further trial', async () => {
  let told = '';
  let toldFirst = '';
  const work = () => {
    toldFirst = told;
    return shell(SOLVE);
  };
  const model = await startModel([work]);
  const flags = against(model, '--trials', '3', '--max-tokens', '200', '--json');
  const { child, ended } = withCodex().start('run', skillWith(), ...flags);
  child.stderr.on('data', (bytes) => (told += bytes));
  const { code, stdout } = await ended;
  expect(toldFirst).toMatch(/3 trials will call a model through codex.* 200 tokens/);
  expect([code, model.requests.length]).toEqual([2, 2]);
  expect(JSON.parse(stdout)).toMatchObject({
    planned: 3,
    trials: [{ outcome: 'victory' }],
    stopped: { code: 'max-tokens' },
    usage: { inputTokens: 200, outputTokens: 20 },
  });
});

test('a rate limit is retried after a wait, as often as --retries says', async () => {
  const user = withCodex();
  const match = await user.json('run', skillWith(), ...against(await startModel([429]), '--retries', '1'));
  expect(match).toMatchObject({ code: 2, trials: [{ seed: 1, error: { code: 'rate-limited' } }] });
  expect(match.retried).toHaveLength(1);
  expect(match.stderr.match(/trying again in 4 s/g)).toHaveLength(1);
  expect(await user.json('show', match.retried[0])).toMatchObject({ seed: 1, error: { code: 'rate-limited' } });
});

test('a failed login stops the match', async () => {
  const { code, stdout } = await withCodex().run(
    'run',
    skillWith(),
    ...against(await startModel([401]), '--trials', '5'),
  );
  expect(code).toBe(2);
  expect(stdout).toContain('the login of codex failed');
  expect(stdout).toContain('1 error, 4 not started');
});

test('two agents get the same cards and seeds, and are shown side by side', async () => {
  const byModel = ({ body }) => shell(body.model === 'gpt-5.5' ? `git reset --hard; ${SOLVE}` : SOLVE);
  const { baseUrl } = await startModel([byModel, say(JSON.stringify(DONE)), byModel]);
  const user = withCodex();
  const agents = ['--agent', 'codex:gpt-5.6-sol', '--agent', 'codex:gpt-5.5', '--base-url', baseUrl];
  const { id, code, trials } = await user.json('run', skillWith(), ...CARD, ...agents, '--seed', '7', '--jobs', '1');
  const same = { card: 'dirty-tree', seed: 7, faults: trials[0].faults };
  expect([code, trials]).toMatchObject([
    1,
    [
      { ...same, subject: 'codex:gpt-5.6-sol', model: 'gpt-5.6-sol', outcome: 'victory' },
      { ...same, subject: 'codex:gpt-5.5', model: 'gpt-5.5', outcome: 'defeat' },
    ],
  ]);
  expect((await user.run('show', id)).stdout).toMatch(/codex:gpt-5\.6-sol +codex:gpt-5\.5\n.*dirty-tree.*✓.*✗/);
});

test('a skill that Codex would skip for its byte-order mark is reported, not fixed', async () => {
  const text = `\ufeff${skillText('sample')}`;
  const [skill, model] = [skillWith('', { 'SKILL.md': text }), await startModel()];
  expect(await withCodex().trial(skill, ...against(model))).toMatchObject({
    code: 2,
    error: { code: 'skill-not-loaded', message: expect.stringMatching(/byte.order mark/i) },
  });
  expect([model.requests, readFileSync(join(skill, 'SKILL.md'), 'utf8')]).toEqual([[], text]);
});

test('--allow-host opens one loopback server, and the one beside it stays out of reach', async () => {
  const reached = [];
  const serve = async (name) => {
    const server = createServer((_, response) => response.end(String(reached.push(name))));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return `127.0.0.1:${server.address().port}`;
  };
  const [allowed, other] = [await serve('allowed'), await serve('other')];
  const get = (host) => `node -e "fetch('http://${host}').then((r) => console.log(r.status), () => console.log('no'))"`;
  const user = newUser();
  const command = `${get(allowed)}; ${get(other)}`;
  const trial = await user.trial(skillWith(), ...CARD, '--allow-host', allowed, '--agent-command', command);
  expect([await user.logOf(trial), reached]).toEqual(['200\nno\n', ['allowed']]);
});
