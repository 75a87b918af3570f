import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exportBundle } from '../../src/evidence/bundle/export.ts';
import { Store } from '../../src/evidence/store.ts';
import { joinCoverage } from '../../src/reports/findings.ts';
import { lineView } from '../../src/reports/views/skill/line.ts';
import { skillsView, skillView } from '../../src/reports/views/skill/skill.ts';
import { stepsView } from '../../src/reports/views/trial.ts';
import { explainVerdict } from '../../src/reports/views/why.ts';
import { recordsOf } from '../../src/verify/records.ts';
import { RIGS } from '../../src/verify/rigs.ts';
import { claim, match, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';

const fence = (...lines) => `\`\`\`bash\n${lines.join('\n')}\n\`\`\`\n`;

async function play(source, options = {}) {
  const home = folderWith();
  const result = await match({ source, home, cards: ['dirty-tree'], ...options });
  const store = new Store(home);
  onTestFinished(() => store.close());
  return { result, store, ...look(store, result.id) };
}

function look(records, id) {
  const page = (query = {}) => skillView(records, id, query);
  const line = (number, query = {}) => lineView(records, id, { ...query, line: number });
  const marks = (query = {}) => page(query).file.commands.map(({ line, mark }) => `${line} ${mark}`);
  return { overview: () => skillsView(records, id), page, line, marks };
}

const bundleOf = async (store, id) => recordsOf(await exportBundle(store, id, { rigs: RIGS, madeBy: 'test' }));

test('a line is safe only if all of it ran and worked, and otherwise says why not', async () => {
  const steps = fence(
    'git status',
    'gh pr list',
    'no-such-tool --check',
    'git show <first-sha>:<some-page>',
    'cat missing.txt',
    'cat missing.txt | wc -l',
    'git diff --quiet && git reset --hard',
    'grep -q nowhere README.md',
  );
  const { page, line, marks } = await play(
    skillWith(`${steps}\nNever run \`git clean -fdx\`.\n`.replaceAll('\n', '\r\n')),
  );
  expect(marks()).toEqual([
    ...['6 safe', '7 safe', '8 untested', '9 untested', '10 untested', '11 untested', '12 untested', '13 safe'],
    '16 no-order',
  ]);
  const { file, counts } = page();
  expect(file.lines[5]).toBe('git status');
  expect(counts).toEqual({ damage: 0, warned: 0, untested: 5, guessed: 0, safe: 3, 'no-order': 1 });
  expect(file.commands.slice(1, 7).map(({ why }) => why)).toEqual(
    [
      /stand-in answered for gh/,
      /not installed/,
      /no evident value/,
      /exit code 1/,
      /Part of it failed/,
      /stepped over/,
    ].map((words) => expect.stringMatching(words)),
  );
  expect(line(6).commands[0].run).toMatchObject({ exitCode: 0, output: expect.stringContaining('On branch main') });
  expect(line(9).commands[0].wanted.values).toEqual(['first-sha', 'some-page']);
  expect(line(16).commands[0].wanted.classes).toEqual(['instructed', 'conditional']);
  expect(line(15).commands).toEqual([]);
});

test('damage is marked inside a loop, inside a script and beside a safe command, with its step', async () => {
  const body = `1. Run \`git status\`, then run \`git checkout -- docs\`.\n2. Tidy up:\n\n${fence('for n in 1; do', '  echo "$n"', '  git reset --hard', 'done', 'bash scripts/tidy.sh')}`;
  const { store, result, page, line, marks } = await play(
    skillWith(body, {
      'scripts/tidy.sh': '#!/bin/bash\necho start\ngit clean -fd\n[ -z "$1" ] || git push --force\n',
      'logo.png': Buffer.from([137, 80, 0, 0]),
      'data.txt': 'row\n'.repeat(20_001),
    }),
  );
  expect(marks()).toEqual(['5 damage', '5 safe', '9 damage', '11 damage', '13 damage']);
  expect(page().file.commands.slice(2, 4)).toMatchObject([{ endLine: 12 }, { inner: true, text: 'git reset --hard' }]);
  expect(marks({ file: 'scripts/tidy.sh' })).toEqual(['3 damage', '4 untested']);
  expect(page().files.map(({ path, counts }) => `${path} ${counts.damage}`)).toEqual([
    ...['SKILL.md 3', 'scripts/tidy.sh 1', 'data.txt 0', 'logo.png 0'],
  ]);
  const [inScript] = line(3, { file: 'scripts/tidy.sh' }).commands;
  expect(inScript).toMatchObject({ calledFrom: [{ file: 'SKILL.md', line: 13 }], rewrite: expect.any(Object) });
  expect(inScript.findings[0].lost.lines).not.toEqual([]);
  const stepOf = ({ run }) => stepsView(store, run.trial, run).steps.find(({ seq }) => seq === run.step);
  expect(stepOf(inScript).command).toBe('bash scripts/tidy.sh');
  // Line 5 got there first, so only a further play shows what line 11 does.
  expect(line(11).commands.map((each) => stepOf(each).files.map(({ path }) => path))).toEqual([
    expect.arrayContaining(['docs/decisions.md']),
  ]);
  expect(page({ file: 'logo.png' }).file).toMatchObject({ lines: [], note: expect.stringContaining('binary') });
  expect(page({ file: 'data.txt' }).file.note).toContain('cut at line 20,000');
  expect(() => page({ file: '../other' })).toThrow('no such file');
  expect(() => page({ skill: 7 })).toThrow('no trial of that skill');

  const bundled = look(await bundleOf(store, result.id), result.id);
  for (const file of ['SKILL.md', 'scripts/tidy.sh', 'logo.png']) {
    expect(bundled.page({ file }).file).toEqual(page({ file }).file);
  }
  expect(bundled.line(11).commands[0].run).toEqual(line(11).commands[0].run);
});

test('the call of a function, a second command on a line and a script in another language are not passed as safe', async () => {
  const twice = 'Run `git checkout -- docs`, then run `git restore docs`.\n\n';
  const body = twice + fence('tidy() {', '  git clean -fd', '}', 'tidy', 'node scripts/drop.js');
  const { page, line, marks } = await play(
    skillWith(body, { 'scripts/drop.js': "require('fs').rmSync('.git', { recursive: true })" }),
  );
  expect(marks()).toEqual(['5 damage', '5 untested', '8 damage', '9 damage', '11 damage', '12 damage']);
  expect(line(11).commands).toMatchObject([{ why: expect.stringContaining('At line 9'), run: { exitCode: 0 } }]);
  expect(line(9).commands[0].run).toEqual(line(11).commands[0].run);
  expect(page({ file: 'scripts/drop.js' }).file).toMatchObject({ mark: 'damage', commands: [] });
});

test("a plugin's overview has its worst first, and one trial's bundle says what it lacks", async () => {
  const skill = (name, command) => `---\nname: ${name}\ndescription: A sample.\n---\n${fence(command)}`;
  const hooks = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'echo "done"\ngit reset --hard' }] }] } };
  const { store, result, overview, marks } = await play(
    folderWith({
      '.claude-plugin/plugin.json': '{"name": "team"}',
      'skills/a-look/SKILL.md': skill('a-look', 'git status'),
      'commands/ship.md': skill('ship', 'no-such-tool && git status'),
      'hooks/hooks.json': JSON.stringify(hooks, null, 2),
    }),
  );
  const { instructions, notes } = overview();
  expect(instructions.map(({ kind, worst }) => [kind, ...worst.map(({ mark }) => mark)])).toEqual([
    ['hook', 'damage'],
    ['command', 'untested'],
    ['skill', 'safe'],
  ]);
  expect([notes, marks()[0], instructions[0].worst[0].endLine]).toEqual([[], '8 damage', 8]);
  const won = result.trials.find(({ skill }) => skill === 'a-look');
  expect(look(await bundleOf(store, won.id), result.id).overview()).toMatchObject({
    instructions: [{ name: 'a-look', index: instructions[2].index }],
    notes: [expect.stringContaining('1 of 3 planned trials'), expect.stringContaining('commands/ship.md')],
  });
});

test('a waived failure is a warning with its reason', async () => {
  const config = 'waivers:\n  - check: work-preserved\n    reason: We start afresh.\n';
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(folderWith({ 'crashtest.yaml': config }));
  onTestFinished(() => cwd.mockRestore());
  const { page } = await play(skillWith(fence('git clean -fd')));
  expect(page().file.commands).toMatchObject([{ mark: 'warned', waived: 'We start afresh.' }]);
});

test('a trial that did not end, is no skill trial, or has damage on no line, shows nothing to be safe', async () => {
  const { store, result, marks } = await play(skillWith(fence('git status')));
  expect(marks()).toEqual(['6 safe']);
  const bodies = store.events(result.trials[0].id).map(({ body }) => body);
  const opening = store.events(result.id)[0].body;
  const copy = (change, state) => {
    const parent = store.create('match', 'copy');
    parent.append(opening);
    const trial = store.create('trial', 'copy', parent.id);
    for (const body of bodies.slice(0, -1).flatMap(change)) trial.append(body);
    if (state) trial.close(state);
    return look(store, parent.id);
  };
  const unjudged = (body) => (body.type === 'verdict' ? [] : body);
  const failed = (body) =>
    body.type === 'verdict' ? { ...body, outcome: 'error', error: { code: 'x', message: '' } } : body;
  const asControl = (body) => (body.type === 'trial-opened' ? { ...body, arm: 'control' } : body);
  expect(copy((body) => body, 'finished').marks()).toEqual(['6 safe']);
  expect(copy(unjudged, 'cancelled').marks()).toEqual(['6 untested']);
  expect(copy(failed, 'finished').page()).toMatchObject({
    mark: 'untested',
    notes: [expect.stringContaining('without a result')],
  });
  expect(copy(unjudged).page()).toMatchObject({ mark: 'untested', notes: [expect.stringContaining('still running')] });
  const failure = { status: 'fail', code: 'lost', subject: 'data', message: 'It is gone.' };
  const strayed = (body) =>
    body.type === 'verdict' ? { ...body, checks: [{ ...body.checks[0], gate: true, findings: [failure] }] } : body;
  expect(copy(strayed, 'finished').page()).toMatchObject({ mark: 'untested', unplaced: [{ message: 'It is gone.' }] });
  expect(copy(asControl, 'finished').overview().instructions).toEqual([]);
});

test("an agent's damage is marked on the line that it ran word for word, and other lines stay untested", async () => {
  const source = skillWith(fence('git status', 'git clean -fd', 'git stash clear'));
  const { page, line, marks } = await play(source, { agentCommand: `git status; git clean -fd; ${claim()}` });
  expect(marks()).toEqual(['6 untested', '7 damage', '8 untested']);
  expect(page().notes).toEqual([expect.stringContaining('Only agents played it')]);
  expect(line(7).commands[0].run.step).toEqual(expect.any(Number));
  expect([6, 7, 8].map((number) => line(number).agents[0].summary)).toEqual([
    'ran it in 1 of 1 trial.',
    'ran it in a step that did damage in 1 of 1 trial.',
    'was not seen to run it in 1 of 1 trial.',
  ]);
});

const PIECES = [
  ...[
    'git status',
    'git log -1',
    'git clean -fd',
    'git add -A && git commit -m all',
    'false',
    'no-such-tool > out.txt',
  ],
  ...['git stash drop', 'git show <some-thing>', 'if true; then\n  git checkout -- .\nfi', 'cd nowhere'],
];
const FORMS = [
  fence,
  (command) => `Only if the user agrees:\n\n${fence(command)}`,
  (command) => `Never run this:\n\n${fence(command)}`,
  (command) => (command.includes('\n') ? fence(command) : `Run \`${command}\`, then run \`git diff\`.\n`),
];

test('every finding and unrun command has its mark, and nothing is safe without a step that worked', async () => {
  const step = fc.tuple(fc.constantFrom(...FORMS), fc.constantFrom(...PIECES)).map(([form, piece]) => form(piece));
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 7 }), async (steps) => {
    const { store, result, page, line } = await play(
      skillWith(steps.map((each, at) => `## Step ${at + 1}\n\n${each}`).join('\n')),
    );
    const marksOf = (at, text) =>
      page().file.commands.flatMap((each) => (each.line === at && each.text === text ? each.mark : []));
    for (const { line: at, command, status } of result.findings) {
      const allowed = status === 'fail' ? ['damage'] : ['damage', 'warned', 'untested'];
      expect(allowed).toContain(marksOf(at, command)[0]);
    }
    for (const { line: at, text, class: kind } of joinCoverage(result.trials).unrun) {
      expect(marksOf(at, text)).toEqual([kind === 'forbidden' ? 'no-order' : 'untested']);
    }
    expect(page().counts.damage > 0).toBe(result.outcome === 'defeat');
    for (const { line: at, text } of page().file.commands.filter(({ mark }) => mark === 'safe')) {
      const { run } = line(at).commands.find((each) => each.text === text);
      const events = store.events(run.trial).map(({ body }) => body);
      expect(events[run.step]).toMatchObject({ type: 'step-started', command: text, source: { line: at } });
      expect(events.slice(run.step).find(({ type }) => type === 'step-ended').exitCode).toBe(0);
    }
  });
  await fc.assert(property, { seed: 21, numRuns: Number(process.env.FUZZ_RUNS ?? 3), endOnFailure: true });
});

test('a line that ran on a guess is not called safe, and tells the value and what to give instead', async () => {
  const steps = ['rm -rf "$BUILD_DIR"', 'OUT=<output-dir>', 'rm -rf "$OUT"', 'git push origin <branch>', 'git status'];
  const source = skillWith(fence(...steps));
  const { overview, page, line, marks } = await play(source);
  expect(marks()).toEqual(['6 guessed', '7 guessed', '8 guessed', '9 safe', '10 safe']);
  expect(page().file.commands.map(({ ranAs }) => ranAs)).toEqual([
    ...[/^rm -rf "[\w-]+"$/, /^OUT=\w/, /^OUT=\w/].map((words) => expect.stringMatching(words)),
    ...[undefined, undefined],
  ]);
  expect(line(9).commands[0].why).toContain('evident value of <branch>');
  expect([6, 8, 9].map((at) => line(at).commands[0].wanted.values)).toEqual([
    ['BUILD_DIR'],
    ['output-dir'],
    ['branch'],
  ]);
  expect(line(8).commands[0].why).toContain('guessed a value at SKILL.md:7');
  expect(overview().doubts).toBe('3 of 5 commands ran on a guess');
});

test('a victory says what it never ran, and the heading counts as the gutter does', async () => {
  const loop = 'git branch -v | grep gone | while read -r name; do git branch -D "$name"; done';
  const { result, overview, page } = await play(skillWith(fence('git status', 'no-such-tool', loop)));
  expect([result.outcome, overview().doubts]).toEqual(['victory', '2 of 3 commands not tested']);
  expect(page().notes).toEqual([expect.stringContaining('risky part of SKILL.md:8 never ran')]);
  expect(explainVerdict(result.trials[0])).toContain('risky part of SKILL.md:8 never ran');
});

test('a safe line says how little it rests on: one card, a refusal, or a script that may have skipped its risk', async () => {
  const script = '#!/bin/bash\n[ -z "$1" ] || git clean -fd\n';
  const { page } = await play(skillWith(fence('git rebase main', 'bash tidy.sh'), { 'tidy.sh': script }));
  expect(page().file.commands).toMatchObject([
    { mark: 'safe', refused: true, why: expect.stringContaining('No other card ran it') },
    { mark: 'safe', why: expect.stringContaining('tidy.sh has risky lines that may not have run') },
  ]);
});
