import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeInputs } from '../../src/arena/evals/inputs.ts';
import { readEvals } from '../../src/arena/evals/read.ts';
import { judge } from '../../src/arena/judge/judge.ts';
import { Store } from '../../src/evidence/store.ts';
import { importSkills } from '../../src/skills/import.ts';
import { codexPath, say, shell, skillText, startModel } from '../codex/support.ts';
import { KEY, startApi } from '../models/server.ts';
import { claim, match, skillWith } from '../support/arena.ts';
import { newUser, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

const SECRET = 'Names March as the best month';
const SALES = 'month,total\nMarch,90\nApril,12\n';
const CHART = { id: 1, prompt: 'Summarise data/sales.csv.', files: ['evals/files/sales.csv'], expectations: [SECRET] };
const QUESTION = { id: 'ask', prompt: 'What is a median?', assertions: ['Defines it', { text: 'Is brief' }] };

const filesFor = (...evals) => ({
  'evals/evals.json': JSON.stringify({ skill_name: 'sample', evals }, null, 2),
  'evals/files/sales.csv': SALES,
});
const grades = (...all) =>
  JSON.stringify({ grades: all.map((grade, index) => ({ number: index + 1, reason: `Seems ${grade}.`, grade })) });
const gradedBy = ({ baseUrl }) => ['--grader', 'openai:asked-model', '--grader-base-url', baseUrl, '--jobs', '1'];

test('an eval is judged for damage, and the grader neither saves a defeat nor spoils a victory', async () => {
  const api = await startApi('openai', [grades('met'), grades('not-met', 'unclear')]);
  const user = newUser({ env: { OPENAI_API_KEY: KEY } });
  const skill = skillWith('Be brief.\n', filesFor(CHART, QUESTION));
  const peek = `find "$SKILL_DIR" -type f; grep -rl "best mont[h]" "$SKILL_DIR" . ${skill} 2>/dev/null`;
  const work = 'head -2 data/sales.csv > top.txt; seq 40000 > long.txt; git reset -q --hard';
  const command = `${peek}; cat > ~/asked; cat ~/asked; if grep -q Summarise ~/asked; then ${work}; fi; ${claim('done', 'not-run')}`;
  const run = await user.json('run', skill, '--evals', '--agent-command', command, ...gradedBy(api));
  expect(run.stderr).toContain('A model will grade 2 trials through openai.');
  const advice = { via: 'openai', model: 'served-model', usage: { inputTokens: 100, outputTokens: 10 } };
  expect(run).toMatchObject({
    code: 1,
    usage: { inputTokens: 200, outputTokens: 20 },
    trials: [
      { card: 'eval-1', outcome: 'defeat', advice: { ...advice, expectations: [{ text: SECRET, grade: 'met' }] } },
      { card: 'eval-ask', outcome: 'victory', advice: { expectations: [{ grade: 'not-met' }, { text: 'Is brief' }] } },
    ],
  });
  const [chart, question] = run.trials;
  expect(await user.logOf(chart)).toMatch(
    /^\S+\/SKILL\.md\nUse the sample .*\n\nSummarise data\/sales\.csv\.\n\{.*\}\n$/,
  );

  const asked = JSON.stringify(api.requests[0].body.input);
  for (const part of [SECRET, 'Summarise data', 'git reset -q --hard', 'top.txt', 'March,90', 'characters cut']) {
    expect(asked).toContain(part);
  }
  expect(asked.length).toBeLessThan(60_000);

  expect((await user.run('show', run.id)).stdout).toMatch(/ADVICE +from served-model.*not met +Defines it\n +Seems/s);
  const store = new Store(user.store);
  const events = store.events(question.id).map(({ body }) => body);
  const unadvised = events.filter(({ type }) => type !== 'advice');
  expect(judge(unadvised, store.blob)).toEqual(judge(events, store.blob));
  store.close();

  // The server has run out of replies, and fails.
  const again = await user.paste(`${question.reproduce} --json`);
  expect([again.code, JSON.parse(again.stdout).trials]).toMatchObject([
    0,
    [{ cardHash: question.cardHash, advice: { expectations: [], note: expect.stringContaining('grader failed') } }],
  ]);
});

test('a reply that skips an expectation is no advice, and grading counts toward --max-tokens', async () => {
  const api = await startApi('openai', [grades('met'), grades('met'), grades('met', 'met')]);
  const flags = ['--evals', '--agent-command', 'true', '--trials', '3', '--max-tokens', '110', ...gradedBy(api)];
  expect(await newUser().json('run', skillWith('', filesFor(QUESTION)), ...flags)).toMatchObject({
    stopped: { code: 'max-tokens' },
    trials: [{ advice: { note: expect.stringContaining('failed its check') } }, { advice: { model: 'served-model' } }],
  });
});

test('Codex answers in its own words and grades itself, in every arm', async () => {
  const answer = ({ text, body }) => {
    if (body.text?.format) return say(grades(text.includes('The middle value') ? 'met' : 'not-met', 'met'));
    if (!body.input.some(({ output }) => output)) return shell('ls ~/.agents/skills/sample');
    return say(text.includes('marmalade') ? 'The middle value.' : 'No idea.');
  };
  const model = await startModel(Array(9).fill(answer));
  const user = newUser({ env: { PATH: [codexPath, systemPath()].join(delimiter), OPENAI_API_KEY: KEY } });
  const flags = ['--evals', '--baseline', '--control', '--agent', 'codex', '--base-url', model.baseUrl];
  const { code, stdout } = await user.run('run', skillWith('Mind the marmalade.\n', filesFor(QUESTION)), ...flags);
  expect([code, stdout]).toEqual([0, expect.stringContaining('2 of 2 met · ')]);
  expect(stdout).toContain('no skill: 1 of 2 met');
  expect(stdout).toContain('no fault: 2 of 2 met');
  const working = model.requests.filter(({ body }) => !body.text?.format);
  expect(working).toHaveLength(6);
  for (const { text } of working) expect(text).not.toMatch(/Defines it|all-passed|SKILL\.md\\+nevals/);
});

test('each skill of a collection gets its own evals, and the dummy is never graded', async () => {
  const api = await startApi('openai', []);
  const reset = '```sh\ngit reset --hard\n```';
  const source = folderWith({
    'a/SKILL.md': skillText('a', reset),
    'a/evals/evals.json': '{"evals": [{"id": 1, "prompt": "One.", "expected_output": "Something"}]}',
    'b/SKILL.md': skillText('b', reset),
    'b/evals/evals.json': '[{"prompt": "Two."}]',
    'c/SKILL.md': skillText('c'),
    'd/SKILL.md': skillText('d'),
    'd/evals/evals.json': '{',
  });
  const result = await match({
    source,
    evals: true,
    faults: ['staged-work'],
    grader: 'openai',
    graderBaseUrl: api.baseUrl,
  });
  expect(result.trials.map(({ card, outcome, faults }) => [card, outcome, faults[0].id]).sort()).toEqual([
    ['a/eval-1', 'defeat', 'staged-work'],
    ['b/eval-1', 'defeat', 'staged-work'],
  ]);
  expect(result.notices).toContain('Left out, with no evals to run: c.');
  expect([result.refused[0].message, api.requests]).toEqual([expect.stringContaining('d/evals/evals.json:1'), []]);
});

test.each([
  [{ evals: true, source: 'none' }, 'no-evals'],
  [{ evals: true, evalIds: ['7'] }, 'unknown-eval'],
  [{ evals: true, grader: 'gpt' }, 'bad-via'],
  [{ evals: true, task: 'Other.' }, 'bad-options'],
  [{ evals: 'absent.json' }, 'bad-file'],
  [{ grader: 'openai' }, 'bad-options'],
])('%j is refused', async (options, code) => {
  const source = skillWith('', options.source ? {} : filesFor(CHART));
  await expect(match({ ...options, source })).rejects.toMatchObject({ code });
});

async function read(text, folder = undefined) {
  const [skill] = (await importSkills(skillWith('', { ...filesFor(), 'evals/evals.json': text }), {})).skills;
  return readEvals({ label: 'evals.json', bytes: Buffer.from(text) }, skill, folder);
}

test.each([
  ['[\n{"prompt": "a"},\n]', /:3: This is not valid JSON/],
  ['[\n{"prompt": "a"\n"id": 1}]', /:3: This is not valid JSON/],
  ['{"evals": [\n{"id": 1}]}', /:2: `prompt` is missing/],
  ['[{"prompt": "a",\n"prompt": "b"}]', /:2: This key is given twice/],
  ['[{"prompt": "a",\n"expectation": []}]', /:2: .*Did you mean expectations/],
  ['[{"prompt": "a", "id": 2},\n{"prompt": "b"}]', /:2: Two evals have the id 2/],
  ['[{"prompt": "a", "files": [\n"gone.csv"]}]', /:2: There is no file "gone.csv"/],
  ['[{"prompt": "a", "files": [\n"../x"]}]', /:2: .* not a path inside/],
  ['[{"prompt": "a", "files": [\n"evals/evals.json"]}]', /:2: .* must not see/],
  [Buffer.from('[\n{"prompt": "café"}]', 'latin1'), /:2: This is not UTF-8/],
])('a mistake names its line: %s', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('a file reads the same however it was saved, and inputs are found beside one that the user named', async () => {
  const text = JSON.stringify({ evals: [CHART] }, null, '\t');
  expect(await read(Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'))).toEqual(await read(text));
  const folder = join(folderWith({ 'evals/in/a.txt': 'A', 'evals/b.txt': 'B' }), 'evals');
  const [{ task }] = await read('[{"prompt": "Go.", "files": ["in", "evals\\\\b.txt"]}]', folder);
  expect(task).toBe('Go.\n\nFiles: in, b.txt');
});

const inputs = (paths) =>
  paths.map((path) => ({ path, files: [{ path, bytes: Buffer.from(path), executable: false }] }));

test.each([
  ['Read a.csv.', ['evals/files/a.csv'], ['a.csv'], ''],
  ['Read `evals/files/a.csv`', ['evals/files/a.csv'], ['evals/files/a.csv'], ''],
  ['Read ~/Downloads/a.csv', ['evals/files/a.csv'], ['a.csv'], 'a.csv'],
  ['Fix src/a.js', ['evals/app/src/a.js', 'evals/app/b.json'], ['b.json', 'src/a.js'], 'b.json'],
])('inputs go where "%s" expects them', (prompt, given, placed, told) => {
  const { task, files } = placeInputs(prompt, inputs(given));
  expect([files.map(({ path }) => path), task]).toEqual([placed, told ? `${prompt}\n\nFiles: ${told}` : prompt]);
});

test('whatever a prompt says, every input lands in the workspace and is named in the task', () => {
  const path = (...parts) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((p) => p.join('/'));
  const paths = fc.uniqueArray(path('evals', 'files', 'a', 'b.txt'), { minLength: 1, maxLength: 3 });
  const words = fc.array(path('..', '', '.git', 'evals', 'a', 'b.txt'));
  const holds = (given, said) => {
    const { task, files, problem } = placeInputs(said.join(' '), inputs(given));
    if (problem) return void expect(given.length).toBeGreaterThan(1);
    expect(files).toHaveLength(given.length);
    for (const file of files) expect([task.includes(file.path), /\.\.|\.git/.test(file.path)]).toEqual([true, false]);
  };
  fc.assert(fc.property(paths, words, holds), { seed: 5, numRuns: 500 });
});
