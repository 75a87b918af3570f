import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { match } from '../support/arena.ts';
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
