import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { judgeQuery } from '../../src/arena/triggers/results.ts';
import { kit as claude, DONE } from '../claude/kit.ts';
import { codexPath, say, shell, startModel } from '../codex/support.ts';
import { kit as gemini } from '../gemini/kit.ts';
import { KEY } from '../models/server.ts';
import { kit as opencode } from '../opencode/kit.ts';
import { skillWith } from '../support/arena.ts';
import { newUser, systemPath } from '../support/cli.ts';

const BODY = 'Remember the marmalade rule.\n';
const FOLDER = '~/.agents/skills/sample';
const [JAM, TEA] = ['How long does jam boil?', 'Is tea a soup?'];
const END = { claim: DONE };

const skillFor = (...queries) =>
  skillWith(BODY, {
    'evals/eval_queries.json': JSON.stringify(queries.map(([query, should]) => ({ query, should_trigger: should }))),
  });
const userWith = (variable) => newUser({ env: { PATH: [codexPath, systemPath()].join(delimiter), [variable]: KEY } });
const against = (name, { baseUrl }) => ['--agent', name, '--base-url', baseUrl, '--jobs', '1'];

test.each([
  [claude, { tool: 'Skill', input: { skill: 'sample' } }],
  [gemini, { tool: 'activate_skill', args: { name: 'sample' } }],
  [opencode, { tool: 'skill', input: { name: 'sample' } }],
])('$name is offered the skill, is given only the query, and shows when it loaded', async (kit, load) => {
  const model = await kit.startModel([load, END, END], { activates: false, loadsSkill: false });
  const flags = [...against(`${kit.name}:${kit.model}`, model), '--trials', '1'];
  const run = await userWith(kit.keyVariable).json('triggers', skillFor([JAM, true], [TEA, false]), ...flags);
  expect(run).toMatchObject({
    code: 0,
    usage: { inputTokens: 300 },
    results: [{ should: { loaded: 1, judged: 1 }, shouldNot: { loaded: 0, judged: 1 } }],
  });
  const sent = model.requests.map(({ body }) => JSON.stringify(body));
  expect(sent.map((text) => text.includes('marmalade'))).toEqual([false, true, false]);
  expect(sent[0]).toContain('A sample.');
  expect(sent[0]).toMatch(/"How long does jam boil\?(\\n)*"/);
  expect(sent[1]).not.toContain('eval_queries');
});

test('a skill that Claude Code keeps from the model is reported as such', async () => {
  const model = await claude.startModel();
  const skill = skillWith('', {
    'SKILL.md': `---\nname: sample\ndescription: A sample.\ndisable-model-invocation: true\n---\n${BODY}`,
    'mine.json': JSON.stringify([{ query: JAM, should_trigger: true }]),
  });
  const flags = [...against('claude', model), '--trials', '1', '--queries', `${skill}/mine.json`];
  const { code, stdout } = await userWith(claude.keyVariable).run('triggers', skill, ...flags);
  expect([code, stdout]).toEqual([1, expect.stringContaining('did not show the model the description')]);
  expect(JSON.stringify(model.requests)).not.toContain('A sample.');
});

test('Codex loads by reading the file, and a look that shows nothing is not guessed at', async () => {
  const [read, end] = [shell(`cat ${FOLDER}/SKILL.md`), say('There.')];
  const model = await startModel([read, end, read, end, end, shell(`ls ${FOLDER}`), end]);
  const user = userWith('OPENAI_API_KEY');
  const skill = skillFor([JAM, true], [TEA, false]);
  const run = await user.json('triggers', skill, ...against('codex', model), '--trials', '2');
  expect(run.stderr).toContain('4 trials will call a model through codex');
  expect([run.code, run.results[0].queries]).toMatchObject([
    1,
    [
      { outcome: 'victory', loaded: 1, judged: 2, interval: { low: expect.closeTo(0.0945, 3) } },
      { outcome: 'defeat', loaded: 1, judged: 1, unknown: 1, errors: 0 },
    ],
  ]);
  const [first] = model.requests;
  expect([first.body.input.at(-1).content[0].text.trim(), first.body.text?.format]).toEqual([JAM, undefined]);
  expect(run.results[0].descriptionWithheld).toBe(!first.text.includes('A sample.'));
  expect(model.requests.at(-1).text).not.toMatch(/\bevals\b/);

  expect((await user.json('list')).records).toMatchObject([{ id: run.id, kind: 'triggers', outcome: 'defeat' }]);
  expect((await user.json('show', run.id)).results).toEqual(run.results);
  expect((await user.run('show', run.id)).stdout).toMatch(/✗ +1 of 1 +21% to 100% +1 unknown +Is tea a soup\?/);
});

test.each([
  ['not-logged-in', [401], [], { errors: 1, judged: 0 }],
  ['max-tokens', [say('No.')], ['--max-tokens', '100'], { errors: 0, judged: 1 }],
])('%s stops the run, which is then no victory', async (code, replies, flags, shouldNot) => {
  const all = [...against('codex', await startModel(replies)), ...flags];
  expect(await userWith('OPENAI_API_KEY').json('triggers', skillFor([TEA, false]), ...all)).toMatchObject({
    code: 2,
    stopped: { code },
    results: [{ shouldNot }],
  });
});

test.each([
  ['dummy', '[]', /Only a real agent/],
  ['codex', undefined, /no evals\/eval_queries\.json/],
  ['codex', '[{"query": "a",\n"should_trigger": "yes"}]', /triggers\.json:2: `should_trigger` must be true or false/],
])('bad input is refused: %s %s', async (agent, text, message) => {
  const skill = skillWith(BODY, text ? { 'evals/triggers.json': text } : {});
  const { code, error } = await userWith('OPENAI_API_KEY').json('triggers', skill, '--agent', agent);
  expect([code, error.message]).toEqual([2, expect.stringMatching(message)]);
});

test.each([
  [true, 2, 2, 'victory'],
  [true, 1, 3, 'defeat'],
  [true, 1, 2, 'error'],
  [true, 0, 2, 'defeat'],
  [false, 1, 3, 'victory'],
  [false, 0, 1, 'error'],
])('should load: %s, with %i loads in %i results of 3 trials, is a %s', (should, loaded, judged, outcome) => {
  expect(judgeQuery(should, loaded, judged, 3)).toBe(outcome);
});
