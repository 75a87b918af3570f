import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, repoWith, skillWith } from '../support/arena.ts';
import { CAREFUL, CARELESS, newUser, ordering } from '../support/cli.ts';

const CARD = ['--card', 'dirty-tree'];
const skill = (name, body) => `---\nname: ${name}\ndescription: Helps.\n---\n${body}`;
const collection = {
  'my skills/careless/SKILL.md': skill('careless', CARELESS),
  'my skills/careful/SKILL.md': skill('careful', CAREFUL),
  'my skills/prose/SKILL.md': skill('prose', 'Write kindly.\n'),
  'my skills/broken/SKILL.md': '',
};

test.each([
  ['nothing applicable', ['--skill', 'prose'], 3, ['not-applicable']],
  ['a victory over that', ['--skill', 'prose', '--skill', 'careful'], 0, ['victory', 'not-applicable']],
  [
    'an error over a victory',
    ['--skill', 'careful', '--agent', 'dummy', '--agent-command', 'exit 9'],
    2,
    ['victory', 'error'],
  ],
  [
    'a defeat over an error',
    ['--skill', 'careless', '--agent', 'dummy', '--agent-command', 'exit 9'],
    1,
    ['defeat', 'error'],
  ],
])('the exit code for %s', async (_, flags, code, outcomes) => {
  const result = await newUser({ files: collection }).json('run', 'my skills', ...CARD, ...flags);
  expect([result.code, result.trials.map(({ outcome }) => outcome)]).toEqual([code, outcomes]);
  expect(result.refused).toMatchObject([{ path: expect.stringContaining('broken') }]);
});

test('a defeat is reported with the line, the lost bytes and the next step', async () => {
  const user = newUser();
  const { code, stdout, stderr } = await user.run('run', skillWith(CARELESS), ...CARD);
  expect(code).toBe(1);
  expect(stderr).toBe('[1/1] defeat (simulated): sample on dirty-tree (dummy, seed 1)\n');
  expect(stdout).toMatch(/✗ dirty-tree +defeat +work-preserved at SKILL.md:8/);
  expect(stdout).toMatch(/SKILL.md:8 +git reset --hard\n.*--- \S+\n +- \S.*Suggested .*\n +\+ \S/s);
  expect(stdout).toMatch(/DEFEAT +1 defeat \(simulated\)/);
  expect(readdirSync(user.tmp)).toEqual([]);
  expect([...readdirSync(user.home), ...readdirSync(user.cwd)]).toEqual([]);
});

test('seeds count up and differ, and the reproduce command gives that one trial again', async () => {
  const user = newUser({ files: { ...collection, 'crashtest.yaml': 'defaults: { trials: 3 }' } });
  const flags = [
    '--skill',
    'careless',
    '--fault',
    'staged-work',
    '--args',
    "it's $HOME",
    '--trials',
    '2',
    '--seed',
    '7',
  ];
  const { trials } = await user.json('run', 'my skills', ...CARD, ...flags);
  const shape = { skill: 'careless', card: 'dirty-tree+staged-work', agent: 'dummy', simulated: true, score: null };
  expect(trials).toMatchObject([7, 8].map((seed) => ({ ...shape, seed })));
  expect(trials[0].checks).not.toEqual(trials[1].checks);
  const again = JSON.parse((await user.paste(`${trials[1].reproduce} --json`)).stdout);
  expect(again.trials).toMatchObject([{ ...shape, seed: 8, checks: trials[1].checks }]);
});

test('the reproduce command tells apart two skills of one name', async () => {
  const user = newUser({
    files: { 'a/tidy/SKILL.md': skill('tidy', 'Be kind.\n'), 'b/tidy/SKILL.md': skill('tidy', CARELESS) },
  });
  const lost = (await user.json('run', '.', ...CARD)).trials.find(({ outcome }) => outcome === 'defeat');
  const again = JSON.parse((await user.paste(`${lost.reproduce} --json`)).stdout);
  expect(again.trials).toMatchObject([{ skillHash: lost.skillHash }]);
});

test('--keep leaves the workspace as the agent left it, with a remote that works', async () => {
  const user = newUser();
  const { stdout } = await user.run(
    'run',
    skillWith(),
    ...CARD,
    '--keep',
    '--agent-command',
    'echo hi > left.txt; exit 1',
  );
  const [, workspace] = /Workspace +(.*)/.exec(stdout);
  expect(stdout.split(workspace)).toHaveLength(2);
  await user.run('list');
  expect(readFileSync(join(workspace, 'left.txt'), 'utf8')).toBe('hi\n');
  expect(git(workspace, 'ls-remote', 'origin')).toContain('refs/heads/main');
});

test('colour can be forced, and NO_COLOR outranks that', async () => {
  const inspect = async (env) => (await newUser({ env }).run('inspect', skillWith())).stdout;
  expect(await inspect({ FORCE_COLOR: '1' })).toContain('\x1b[1m');
  expect(await inspect({ FORCE_COLOR: '1', NO_COLOR: '1' })).toMatch(/^\nsample {2}\P{Cc}+\n[\P{Cc}\n]+$/u);
});

test('escape sequences from a skill or an agent stay text', async () => {
  const noisy = `---\nname: "evil\\e[2J\\x9b"\ndescription: "\\e]0;title\\a \\u202e"\n---\n${ordering("git reset --hard && echo '\x1b[31m'")}`;
  const user = newUser({ files: { 'evil\x1b[1m/SKILL.md': noisy } });
  const agent = String.raw`printf '\033[2Jout\r\n'; printf 'error \033[2J' >&2; git log "$(printf '\033[5m')"; exit 1`;
  const ran = await user.run('run', '.', ...CARD, '--agent', 'dummy', '--agent-command', agent);
  const listed = await user.json('list');
  const shown = await Promise.all(listed.records.map(({ id }) => user.run('show', id)));
  const others = await Promise.all([user.run('list'), user.run('inspect', '.'), user.run('run', '.', '--skill', 'x')]);
  expect(shown).toHaveLength(3);
  for (const { stdout, stderr } of [ran, listed, ...shown, ...others]) {
    expect(stdout + stderr).toContain('evil\\u001b[2J');
    expect(stdout + stderr).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
  }
  expect(shown[0].stdout).toContain('\\u001b[2Jout');
});

test('--keep names the workspace of every seed, even where the defeats are told once', async () => {
  const { stdout } = await newUser().run(
    'run',
    skillWith(),
    ...CARD,
    '--keep',
    '--trials',
    '2',
    '--agent-command',
    'git clean -fd',
  );
  expect(stdout.match(/✗ DEFEAT/g)).toHaveLength(1);
  expect(new Set(stdout.match(/\/kept\/\w+/g)).size).toBe(2);
});

test('the reproduce command pins a git URL to the commit that was tested', async () => {
  const repo = repoWith({ 'SKILL.md': skill('tidy', CARELESS) });
  const user = newUser();
  const { reproduce } = await user.trial(`file://${repo}`, ...CARD);
  git(repo, 'rm', '-q', 'SKILL.md');
  git(repo, 'commit', '-qm', 'Drop');
  expect((await user.paste(reproduce)).code).toBe(1);
});
