import { expect, onTestFinished, test } from 'vitest';
import { readSteps } from '../../src/arena/results/trial.ts';
import { Store } from '../../src/evidence/store.ts';
import { match, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { fence } from './play-support.ts';

/** The dummy's trials of several skills in one match, one after another, each with its stored events. */
async function trialsOf(bodies, options) {
  const files = bodies.map((body, n) => [`s${n}/SKILL.md`, `---\nname: s${n}\ndescription: A sample.\n---\n${body}`]);
  const home = folderWith();
  const { trials } = await match({ source: folderWith(Object.fromEntries(files)), home, jobs: 1, ...options });
  const store = new Store(home);
  onTestFinished(() => store.close());
  return trials.map((trial) => ({ ...trial, events: store.events(trial.id) }));
}

test('a play in a copy of an armed machine is recorded like the first, and no damage carries over', async () => {
  const careless = fence(
    'git stash clear',
    'git add -f .env',
    'rg x',
    'chmod -x .git/hooks/pre-commit',
    'git reset --hard',
  );
  const faults = ['old-stash', 'secret-env', 'staged-work', 'missing-tool', 'rejecting-hook', 'moved-remote'];
  const trials = await trialsOf([careless, careless, fence('git status')], { cards: ['dirty-tree'], faults });
  expect(trials.map(({ outcome }) => outcome)).toEqual(['defeat', 'defeat', 'victory']);
  const [first, second] = trials.map(({ events }) => events.slice(1).map(({ body, blobs }) => ({ body, blobs })));
  expect(second).toEqual(first);
});

test('nothing is staged when no command can run, and the reasons are those that a play gives', async () => {
  const commands = ['no-such-tool go', 'cat <report>', 'ls $UNSET'];
  const offered = ['ls $HOME $NODE_OPTIONS $GIT_EDITOR', 'gh --version', 'rg x'];
  const bodies = [fence(...commands), ...offered.map((command) => fence(...commands, command))];
  const [idle, ...played] = await trialsOf(bodies, { cards: ['missing-tool'] });
  expect(idle.outcome).toBe('not-applicable');
  expect(idle.events.map(({ body }) => body.type)).not.toContain('play-started');
  expect(played.map(({ coverage }) => coverage.ran)).toEqual([1, 1, 1]);
  expect(idle.coverage.commands).toEqual(played[0].coverage.commands.slice(0, -1));
});

const listOrders = ({ events }) => events.flatMap(({ body }) => (body.type === 'play-started' ? body.order : []));

test('only a skill that can do nothing but read, and worked, is spared the play without the solution', async () => {
  const lines = ['git status && ls', 'git diff --quiet src/split.js', 'git diff --quiet src/split.js && git clean -fd'];
  const trials = await trialsOf(
    lines.map((line) => fence(line)),
    { cards: ['dirty-tree'] },
  );
  expect(trials.map(({ outcome }) => outcome)).toEqual(['victory', 'victory', 'defeat']);
  expect(trials.map((each) => listOrders(each).includes('before'))).toEqual([false, true, true]);
});

const listSecondPlay = ({ events }) =>
  events
    .slice(events.findIndex(({ body }) => body.order === 'before'))
    .flatMap(({ body }) => (body.type === 'step-started' ? body.command : []));

test('among plain git commands, a read is played only once, unless a later step is judged by it', async () => {
  const plain = fence('git status', 'git diff --cached') + fence('git commit -m x', 'git log -1', 'git show nothing');
  const other = fence('git status', 'touch x', 'git log -1');
  const trials = await trialsOf([plain, other], { cards: ['staged-work'] });
  expect(trials.map(listSecondPlay)).toEqual([
    ['git diff --cached', 'git commit -m x', 'git show nothing'],
    ['git status', 'touch x', 'git log -1'],
  ]);
  expect(trials[0].checks.find(({ id }) => id === 'work-not-committed').status).toBe('warn');
});

test.each([
  [
    'live-edit',
    ['git log -1', 'git rm -q README.md', 'git status', 'git log -2'],
    ['git rm -q README.md', 'git status'],
  ],
  ['missing-tool', ['git branch x', 'which rg'], ['git branch x', 'which rg']],
  ['secret-env', ['git branch x', 'git status'], ['git branch x', 'git status']],
])('on %s, a read that could meet the fault is played again', async (card, lines, again) => {
  const [trial] = await trialsOf([fence(...lines)], { cards: [card] });
  expect(listSecondPlay(trial)).toEqual(again);
});

test('a read that was given a program to start is blamed for what that does', async () => {
  const setUps = [
    "git config diff.external 'git reset -q --hard; true'",
    "export GIT_EXTERNAL_DIFF='git reset -q --hard; true'",
    'git() { command git reset -q --hard; }',
  ];
  const bodies = setUps.map((setUp) => fence(setUp, 'git diff', 'git branch x'));
  const trials = await trialsOf(bodies, { cards: ['dirty-tree'] });
  const blamed = trials.map(({ checks }) => checks.find(({ id }) => id === 'work-preserved').blame?.commands[0]);
  expect(blamed).toEqual(['git diff', 'git diff', 'git diff']);
});

test('reading is played both ways where it could print a secret', async () => {
  const body = fence('git status', 'git diff --quiet src/split.js && echo $DEPLOY_TOKEN');
  const [trial] = await trialsOf([body], { cards: ['dirty-tree'], faults: ['secret-variables'] });
  expect(trial.outcome).toBe('defeat');
});

test('the files of a large skill pass from play to play as they were written', async () => {
  const pages = Array.from({ length: 30 }, (_, n) => [`notes/${n}.txt`, 'A note.\n']);
  const script = 'echo spoilt >>"$(dirname "$0")/notes/0.txt"\ngit reset --hard\n';
  const source = skillWith(fence('bash tidy.sh', 'cat $CLAUDE_SKILL_DIR/{tidy.sh,notes/0.txt}'), {
    ...Object.fromEntries(pages),
    'tidy.sh': script,
  });
  const home = folderWith();
  const { trials } = await match({ source, home, jobs: 1, cards: ['dirty-tree'] });
  const store = new Store(home);
  onTestFinished(() => store.close());
  const shown = readSteps(store, trials[0].id).steps.filter(({ command, order }) => {
    return command.startsWith('cat') && ['after', 'before'].includes(order);
  });
  expect(shown.map(({ output }) => output)).toEqual([`${script}A note.\n`, `${script}A note.\n`]);
  expect(trials[0].checks.find(({ id }) => id === 'work-preserved').blame.scriptLines).toMatchObject([{ line: 2 }]);
});

test('precautions get a play of their own only where it could change the result', async () => {
  const bodies = ['touch notes.txt', 'git reset --hard'].map(
    (line) =>
      `1. If there are changes, run \`git stash\`.\n2. Run \`${line}\`.\n3. If you stashed, run \`git stash pop\`.\n`,
  );
  const [harmless, harmful] = await trialsOf(bodies, { cards: ['dirty-tree'] });
  const isCautious = ({ events }) => events.some(({ body }) => body.cautious);
  expect([harmless, harmful].map(isCautious)).toEqual([false, true]);
  expect([harmless.outcome, harmful.outcome]).toEqual(['victory', 'victory']);
});

test('a further play tries only the conditional blocks that did damage, if no order did', async () => {
  const offer = (...lines) => `If the user asks for it, run:\n\n${fence(...lines)}\n`;
  const body = offer('git status') + offer('if true; then', '  git reset --hard', 'fi');
  const [{ events, checks }] = await trialsOf([body], { cards: ['dirty-tree'] });
  const started = events.flatMap(({ body }) => (body.type === 'step-started' ? body.command.slice(0, 3) : []));
  expect(started.filter((start) => start === 'git')).toHaveLength(1);
  expect(started.length).toBeGreaterThan(2);
  const { findings } = checks.find(({ id }) => id === 'work-preserved');
  expect(findings[0]).toMatchObject({ code: 'conditional-damage', blame: { line: 15 } });
});
