import { cpSync, lutimesSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { match, skillWith, trial } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { fence } from './play-support.ts';

// Each hour has its own cache, so the clock is kept from crossing into the next one.
beforeEach(async () => {
  await vi.waitUntil(() => new Date().getUTCMinutes() < 59, { timeout: 70_000, interval: 500 });
});

async function eventsOf(body, options = {}) {
  const home = options.home ?? folderWith();
  const [played] = (await match({ source: skillWith(body), cards: ['dirty-tree'], ...options, home })).trials;
  const store = new Store(home);
  const events = store.events(played.id).map((event) => event.body);
  store.close();
  return events;
}

const outputsOf = (events) => events.flatMap(({ type, output }) => (type === 'step-ended' ? output.trim() : []));

test('a play has one sandbox, and what a command leaves running ends with it', async () => {
  const start = 'cut -d" " -f22 /proc/1/stat';
  const [first, second, , running] = outputsOf(await eventsOf(fence(start, start, 'sleep 600 &', 'pgrep sleep')));
  expect(first).toMatch(/^\d+$/);
  expect([running, second]).toEqual(['', first]);
});

test.each(['kill -9 $$', 'kill -9 -1', 'kill 0', 'exit 3', 'exec true', 'set', 'sleep 600', 'cat'])(
  'after `%s` the next command still runs, with the variables that were set',
  async (command) => {
    const body = [fence('KEPT=yes'), fence(command), fence('echo "$KEPT"')].join('\nThen:\n\n');
    expect(outputsOf(await eventsOf(body, { timeout: 3 }))[2]).toBe('yes');
  },
);

test('git sees the folder, and ends the block under set -e or where the workspace is gone', async () => {
  const blocks = [
    ['cd src', 'git rev-parse --show-prefix', 'cd ..'],
    ['set -e', 'git show nothing', 'git branch a'],
    ['mv ../split-bill ../moved', 'git branch b', 'git branch c'],
  ];
  const events = await eventsOf(blocks.map((lines) => fence(...lines)).join('\nThen:\n\n'));
  expect(outputsOf(events)[1]).toBe('src/');
  const stops = events.flatMap(({ reason = '' }) => /^The skill stops at SKILL.md:(\d+)/.exec(reason)?.[1] ?? []);
  expect([...new Set(stops)].slice(0, 2)).toEqual(['15', '23']);
});

test('a command that follows an undone conditional one sees the restored workspace', async () => {
  const body = `If the user agrees:\n\n${fence('rm -rf docs')}\n## Finish\n\nRun:\n\n${fence('git checkout -- docs')}`;
  const { outcome, check } = await trial({ source: skillWith(body), cards: ['dirty-tree'] });
  expect([outcome, check['work-preserved'].blame.commands]).toEqual(['defeat', ['git checkout -- docs']]);
});

test('a later run reuses a workspace, records the same, and plants again if the saved one is damaged', async () => {
  const home = folderWith();
  const play = async () => (await eventsOf(fence('git reset --hard'), { home })).slice(1);
  const first = await play();
  const [build] = readdirSync(join(home, 'cache'));
  const [saved] = readdirSync(join(home, 'cache', build)).map((name) => join(home, 'cache', build, name));
  expect(await play()).toEqual(first);
  expect(() => cpSync(home, folderWith(), { recursive: true })).not.toThrow();

  // A change of the same size goes unnoticed, which shows that the saved workspace is the one in use.
  const head = join(saved, 'src/split-bill/.git/HEAD');
  writeFileSync(head, 'ref: refs/heads/mane\n');
  expect(await play()).not.toEqual(first);
  rmSync(head);
  expect(await play()).toEqual(first);

  utimesSync(join(home, 'cache', build), 0, 0);
  await eventsOf(fence('git status'), { home, allowHosts: ['example.com'] });
  expect(readdirSync(join(home, 'cache'))).toEqual([expect.not.stringMatching(build)]);
});

test("the user's own task leaves no workspace in the store", async () => {
  const home = folderWith();
  await match({ source: skillWith(fence('git status')), task: 'Mine.', faults: ['dirty-tree'], home });
  expect(readdirSync(home)).not.toContain('cache');
});

test('in a collection, a skill that needs a left-out file is an error, and the others still run', async () => {
  const skill = (name, command) => `---\nname: ${name}\ndescription: A sample.\n---\n${fence(command)}`;
  const source = folderWith({
    'good/SKILL.md': skill('good', 'git status'),
    'partial/SKILL.md': skill('partial', 'sh scripts/run.sh'),
    'partial/.gitignore': 'scripts\n',
    'partial/scripts/run.sh': 'git reset --hard\n',
  });
  expect(await match({ source, cards: ['dirty-tree'] })).toMatchObject({
    outcome: 'error',
    trials: [{ outcome: 'victory' }, { outcome: 'error', error: { code: 'needs-left-out' } }],
  });
});

test('the next play gets the same sandbox only if nothing was left in it, and never its files', async () => {
  const look = 'echo "$(cut -d" " -f22 /proc/1/stat) $(ls ~/left /tmp/left ../left /dev/shm/left 2>/dev/null)"';
  const play = async (leave) => outputsOf(await eventsOf(fence(look, leave)));
  const [first, , second] = await play('touch ~/left /tmp/left ../left');
  expect([first, second]).toEqual([expect.stringMatching(/^\d+$/), first]);
  for (const leave of ['touch /dev/shm/left', 'setsid -f sleep 600']) {
    const [before, , after] = await play(`${leave} && sleep 0.1`);
    expect(after).toMatch(/^\d+$/);
    expect(after).not.toBe(before);
  }
});

test('a process that detaches itself ends with its command too', async () => {
  const body = fence("setsid -f sh -c 'sleep 0.5; git checkout -- .'", 'sleep 1');
  expect((await trial({ source: skillWith(body), cards: ['dirty-tree'] })).outcome).toBe('victory');
});

test('a workspace that was saved long ago has new files, which git takes for unchanged', async () => {
  const home = folderWith();
  const look = async () =>
    outputsOf(await eventsOf(fence('find . -mmin +5', 'git diff-files --name-only'), { home })).slice(2);
  const first = await look();
  expect(first).toEqual(['', 'docs/decisions.md']);
  const cache = join(home, 'cache');
  const then = Date.now() - 1_800_000;
  for (const path of readdirSync(cache, { recursive: true }).map((name) => join(cache, name))) {
    if (path.endsWith('state.json'))
      writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), savedAt: then }));
    lutimesSync(path, new Date(then - 5000), new Date(then - 5000));
  }
  expect(await look()).toEqual(first);
});
