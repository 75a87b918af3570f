import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/system/sha256.ts';
import { startApi } from '../models/server.ts';
import { filesHolding, newUser } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { click, fill, INPUT, planOf, startSite } from './engine.ts';

const PIN = 'p&ss 7Q';

const signIn = (greeting) => ({
  '/': '<form action=/home><label>PIN <input name=pin type=password></label><button>Sign in</button></form>',
  '/home': ({ url }, response) => {
    const pin = new URL(url, 'http://site').searchParams.get('pin');
    if (pin === PIN) response.setHeader('set-cookie', 'session=0123456789abcdef0123');
    return `<h1>${pin === PIN ? greeting : 'Wrong'}</h1><p>You gave ${pin}</p>`;
  },
  '/account': ({ headers }) => `Hello, ${headers.cookie ?? 'stranger'}`,
});

test('from a criterion to a replay in CI, with a secret that nothing keeps', async () => {
  const [site, broken] = [await startSite(signIn('Welcome')), await startSite(signIn('Oops'))];
  const steps = [
    {
      id: 'in',
      instruction: 'Sign in with <secret:PIN>.',
      checkpoint: true,
      conditions: [{ kind: 'expect', role: 'heading', name: 'Welcom' }],
    },
    { id: 'tone', instruction: 'Look.', checkpoint: true },
  ];
  const replies = [
    { objective: 'Sign in', preconditions: ['The account exists.'], steps },
    { actions: [click('Log in')] },
    { actions: [fill('PIN', '<secret:PIN>'), click('Sign in')] },
    { actions: [] },
    { actions: [] },
    {
      summary: 'Friendly.',
      checkpoints: [{ stepId: 'tone', status: 'pass', reason: 'It greets.', evidence: ['a6'] }],
      finding: null,
    },
  ];
  const api = await startApi(
    'openai',
    replies.map((reply) => JSON.stringify(reply)),
  );
  const user = newUser({ env: { PIN, EDITOR: 'sed -i -e s/Welcom/Welcome/ -e "1a waitSeconds: 0.2"' } });
  const model = ['--via', 'openai', '--base-url', api.baseUrl];
  const flags = ['--allow-local', '--secret', 'PIN'];
  const read = (file) => readFileSync(join(user.cwd, file));

  const draft = await user.json(
    'journey',
    'plan',
    '--url',
    site.url,
    '--story',
    INPUT.story,
    '--criterion',
    INPUT.criterion,
    ...flags,
    ...model,
  );
  expect(draft).toMatchObject({ code: 0, author: 'model', tokens: { total: 110 } });
  const plan = await user.json('journey', 'edit', draft.id, '--allow-local');
  expect((await user.json('journey', 'approve', plan.id, plan.planHash)).error.code).toBe('needs-confirmation');
  await user.run('journey', 'approve', plan.id, plan.planHash, '--yes');

  const run = await user.json('journey', 'run', plan.id, ...flags, ...model, '--save-login', 'login.json');
  expect(run, run.stdout).toMatchObject({
    code: 0,
    evaluation: { by: 'model', evidence: ['a5', 'a6'] },
    tokens: { planner: { total: 110 }, executor: { total: 440 }, evaluator: { total: 110 } },
  });
  expect(run.steps.map(({ judgement }) => judgement.by)).toEqual(['code', 'model']);
  expect(run.actions[4].observation).toEqual({
    url: `${site.url}home?pin=<secret:PIN>`,
    text: 'Welcome You gave <secret:PIN>',
  });
  expect(api.requests[1].body.input).not.toContain(INPUT.criterion);
  expect(api.requests[2].body.input).toContain('The page has no such element');

  const [shown, { screenshots }, spec] = await Promise.all([
    user.run('show', run.id),
    user.json('journey', 'screenshots', run.id, '--out', 'shots'),
    user.run('journey', 'playwright', run.id),
    user.run('journey', 'save', run.id, '--out', 'journey.yaml'),
    user.run('export', run.id, '--out', 'run.json'),
  ]);
  expect(shown.stdout).toContain("pass in a model's judgement, from a6.");
  expect(screenshots.map(({ file }) => sha256(read(file)))).toEqual(run.actions.map(({ screenshot }) => screenshot));
  expect(spec.stdout).toContain('.fill(secret("PIN"));');
  expect(spec.stdout).toContain('expect.soft(false');
  expect(spec.stdout).not.toContain('Log in');
  expect(await user.json('verify', 'run.json')).toMatchObject({ code: 0, status: 'verified' });

  const ci = newUser({ env: { PIN }, cwd: user.cwd });
  const look = { id: 'me', instruction: 'Look.', checkpoint: true, actions: [], expect: [{ text: 'session=[login]' }] };
  writeFiles(user.cwd, { 'account.yaml': JSON.stringify(planOf(`${site.url}account`, [look])) });
  const [same, changed, account] = await Promise.all([
    user.json('journey', 'replay', plan.id, ...flags),
    ci.json('journey', 'replay', 'journey.yaml', '--yes', '--url', broken.url, ...flags),
    user.json('journey', 'run', 'account.yaml', '--yes', '--allow-local', '--login', 'login.json'),
  ]);
  expect(same).toMatchObject({ code: 2, status: 'inconclusive', replays: run.id, models: [] });
  expect(changed).toMatchObject({ code: 1, urlChanged: true, evaluation: { by: 'code', findingBy: 'code' } });
  expect(account).toMatchObject({ code: 0, login: true });
  expect(statSync(join(user.cwd, 'login.json')).mode & 0o777).toBe(0o600);
  expect(api.requests).toHaveLength(replies.length);
  for (const spelling of [PIN, 'p%26ss']) {
    expect([user.store, ci.store, user.cwd].flatMap((folder) => filesHolding(folder, spelling))).toEqual([]);
    expect(JSON.stringify([api.requests, spec])).not.toContain(spelling);
  }
});
