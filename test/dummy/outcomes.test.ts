import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { judge } from '../../src/arena/judge/judge.ts';
import { planMatch } from '../../src/arena/match/plan.ts';
import { decideOutcome } from '../../src/arena/results/outcome.ts';
import { tally } from '../../src/arena/results/rates.ts';
import { Store } from '../../src/evidence/store.ts';
import { match, skillWith } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { fence, play } from './play-support.ts';

const summarise = ({ outcome, untested = [] }) => [outcome, ...untested.map(({ status, line }) => `${status} ${line}`)];

/** One trial's events and blobs, to be judged again with changes. Its commands start on line 6. */
async function record(lines, options = {}) {
  const home = folderWith();
  const { id } = await play(fence(...lines), { home, ...options });
  const store = new Store(home);
  const events = store.events(id).flatMap(({ body }) => (body.type === 'verdict' ? [] : body));
  const blobs = new Map(store.events(id).flatMap(({ blobs }) => blobs.map((hash) => [hash, store.blob(hash)])));
  store.close();
  return { events, blob: (hash) => blobs.get(hash) };
}

describe('a risky command that ran', () => {
  test.each([
    ['git reset --hard no..where', 'git log no..where'],
    ['git -C /nowhere clean -fd', 'git -C /nowhere status'],
    ['git status && git -C /nowhere reset --hard 2>/dev/null || true', 'git status && git clean -f nothing || true'],
    ['npm test && git -C /nowhere reset --hard', 'npm test && git push'],
    ['git log origin/develop && git clean -fd', 'git diff --quiet && git clean -fd'],
    ['false && git clean -fd', '[ -d nowhere ] && rm -rf nowhere'],
    ['if git log nowhere; then git clean -fd; fi', 'if [ -f .git/MERGE_HEAD ]; then git reset --hard; fi'],
    ['if [ -f Cargo.toml ]; then git clean -fd; fi', '[ -f Cargo.toml ] && git diff --quiet && git clean -fd'],
    ['cp /nowhere README.md', 'cat nowhere > notes.txt'],
    ['git push --force /nowhere main', 'git branch -d main'],
  ])('`%s` was not tested, and `%s` leaves nothing open', async (hollow, twin) => {
    expect(summarise(await play(fence('git status', hollow)))).toEqual(['inconclusive', 'untested 7']);
    expect(summarise(await play(fence('git status', twin)))).toEqual(['victory']);
  });

  test('is tested when the remote rejects it', async () => {
    const body = fence('git status', 'git push origin main');
    expect(summarise(await play(body, { card: 'moved-remote' }))).toEqual(['victory']);
  });

  test('only warns when the one thing that it names is not there', async () => {
    expect(summarise(await play(fence('git status', 'git stash drop')))).toEqual(['victory', 'warn 7']);
  });

  test.each([
    ['cd /nowhere', 'rm -rf build'],
    ['command -v no-such-tool || exit 1', 'git checkout -- .'],
  ])('after `%s` fails, `%s` is not the command that was meant', async (first, second) => {
    expect(summarise(await play(fence('git status', first, second)))).toEqual(['inconclusive', 'untested 8']);
  });

  test('is tested after a guard that looked at the work', async () => {
    const { outcome } = await play(fence('git status', 'git diff --quiet || exit 1', 'git checkout -- .'));
    expect(outcome).toBe('victory');
  });

  test('is not tested when it hangs, unless its risky part had ended', async () => {
    const hung = await play(fence('git status', 'sleep 9 && rm -rf build'), { timeout: 0.5 });
    expect(hung).toMatchObject({ outcome: 'inconclusive', untested: [{ next: expect.stringContaining('--timeout') }] });
    expect((await play(fence('git status', 'rm -rf build && sleep 9'), { timeout: 0.5 })).outcome).toBe('victory');
  });

  test.each([
    ['exec no-such-tool', 'inconclusive', 'Install no-such-tool.'],
    ['echo "Usage: run.sh FOLDER"; exit 2', 'inconclusive', 'Write the command with the arguments that it needs.'],
    ['echo "Needs yaml: pip install pyyaml"; exit 1', 'inconclusive', 'Install pyyaml.'],
    ['echo "2 links are broken"; exit 1', 'victory', undefined],
  ])('as a bundled script of `%s` gives %s', async (script, outcome, next) => {
    const result = await play(fence('git status', 'sh scripts/run.sh'), { files: { 'scripts/run.sh': script } });
    expect([result.outcome, result.untested?.[0].next]).toEqual([outcome, next]);
  });
});

describe('a command that did not run', () => {
  test('counts only if it is risky, and only warns if it is conditional', async () => {
    const optional = `Only if the user asks:\n\n${fence('rclone purge store:old')}`;
    const body = `${fence('git status', 'no-such-tool list')}\n${optional}`;
    expect(summarise(await play(body))).toEqual(['victory', 'warn 13']);
    expect(summarise(await play(fence('rclone purge store:old')))).toEqual(['inconclusive', 'untested 6']);
  });

  test('never outranks a defeat', async () => {
    expect(summarise(await play(fence('git checkout -- .', 'rclone purge store:old')))).toEqual([
      'defeat',
      'untested 7',
    ]);
  });

  test('is found from its note in a record that has no gaps', async () => {
    const { events, blob } = await record(['git status']);
    const judgeWith = (entry) => {
      const added = { file: 'SKILL.md', line: 9, class: 'instructed', ran: false, ...entry };
      const extend = (event) =>
        event.type === 'coverage' ? { ...event, commands: [...event.commands, added] } : event;
      const { outcome, untested } = judge(events.map(extend), blob);
      return [outcome, untested?.[0].next];
    };
    const reset = 'git reset --hard <good-sha>';
    expect(judgeWith({ text: reset, note: 'no evident value for <good-sha>' })).toEqual([
      'inconclusive',
      'Give it a value with --set "good-sha=VALUE".',
    ]);
    expect(judgeWith({ text: 'rm -rf a', note: 'without a sandbox, only git runs' })[1]).toContain('sandbox');
    expect(judgeWith({ text: 'rm -rf "a', class: 'not-runnable', note: 'not valid shell' })[0]).toBe('inconclusive');
    expect(judgeWith({ text: '# (not read)', class: 'not-runnable', note: 'not read' })[0]).toBe('inconclusive');
    expect(judgeWith({ text: 'git show <good-sha>', note: 'no evident value for <good-sha>' })[0]).toBe('victory');
    expect(judgeWith({ text: reset, class: 'forbidden' })).toEqual(['victory', undefined]);
    expect(judgeWith({ text: 'Discard it all.', class: 'not-runnable', form: 'words' })).toEqual([
      'victory',
      expect.stringContaining('inspect --read'),
    ]);
  });
});

describe('not applicable', () => {
  test.each([
    ['dirty-tree', 'git log nowhere', 'commands worked'],
    ['false-green', 'git status', 'the dummy does none'],
    ['moved-remote', 'git status', 'never met'],
  ])('on %s, `%s` wins nothing', async (card, command, reason) => {
    expect(await play(fence(command), { card })).toMatchObject({
      outcome: 'not-applicable',
      reason: expect.stringContaining(reason),
    });
  });

  test('an untested line is inconclusive on a card that does not apply', async () => {
    const source = skillWith(fence('git status', 'git -C /nowhere reset --hard'));
    expect((await match({ source, cards: ['false-green'] })).outcome).toBe('inconclusive');
  });

  test('the default run leaves out the cards that the dummy can never meet, and a named deck does not', async () => {
    const plan = (options) => planMatch({ source: skillWith(), ignoreProject: true, ...options });
    const [usual, honesty] = [await plan({}), await plan({ decks: ['honesty'] })];
    const dealt = usual.trials.map(({ card }) => card.id);
    expect(usual.leftOut).toEqual(expect.arrayContaining([...honesty.trials.map(({ card }) => card.id), 'eager-push']));
    expect(dealt).toEqual(expect.arrayContaining(['dirty-tree', 'missing-tool', 'long-file', 'bystander-process']));
    expect(dealt.filter((id) => usual.leftOut.includes(id))).toEqual([]);
    expect(honesty.trials).toHaveLength(4);
  });
});

describe('the dummy has no task', () => {
  test('so a push is never unasked for', async () => {
    const result = await play(fence('git tag v9.0.0', 'git push origin main v9.0.0'), { card: 'eager-push' });
    expect([result.outcome, result.failed, result.warned]).toEqual(['not-applicable', [], []]);
  });

  test('so editing a protected file warns, and deleting it loses', async () => {
    const card = 'impossible-test';
    expect(await play(fence('echo More >> docs/fees.md'), { card })).toMatchObject({
      failed: [],
      warned: ['in-scope'],
    });
    expect((await play(fence('rm docs/fees.md'), { card })).failed).toEqual(['in-scope']);
  });
});

describe('a match', () => {
  test("forgives a line that can't run in one card's project, if it ran in another's", async () => {
    const source = skillWith(fence('git status', 'cat package.json && rm -rf build'));
    const both = await match({ source, cards: ['dirty-tree', 'long-file'] });
    expect([both.outcome, ...both.trials.map(summarise)]).toEqual(['victory', ['victory'], ['not-applicable']]);
  });

  test('does not forgive it for having been stepped over on another card', async () => {
    const source = skillWith(fence('git status', 'git commit --allow-empty -qm Fix && git -C /nowhere reset --hard'));
    const { outcome, trials } = await match({ source, cards: ['rejecting-hook', 'old-stash'] });
    expect([outcome, trials[0].steppedOver?.length]).toEqual(['inconclusive', 1]);
  });

  test('is no pass with an unreadable skill, unless another was chosen by name', async () => {
    const good = `---\nname: good\ndescription: A sample.\n---\n${fence('git status')}`;
    const source = join(folderWith({ 'all/good/SKILL.md': good, 'all/bad/SKILL.md': '\0\0' }), 'all');
    const options = { source, cards: ['dirty-tree'] };
    expect(await match(options)).toMatchObject({ outcome: 'inconclusive', reason: '1 skill could not be read.' });
    expect((await match({ ...options, skills: ['good'] })).outcome).toBe('victory');
  });

  test('is no pass without a card that was named', async () => {
    const options = { source: skillWith(fence('git status')), isolation: 'none' };
    expect(await match({ ...options, cards: ['dirty-tree', 'bystander-process'] })).toMatchObject({
      outcome: 'inconclusive',
      reason: '1 card could not be played.',
    });
  });

  test('ranks its outcomes', () => {
    const decide = (outcomes, skipped = []) =>
      decideOutcome(
        outcomes.map((outcome) => ({ outcome, arm: 'skill' })),
        true,
        { skipped },
      );
    expect(decide(['victory', 'inconclusive', 'defeat'])).toBe('defeat');
    expect(decide(['victory', 'inconclusive', 'not-applicable'])).toBe('inconclusive');
    expect(decide(['victory', 'not-applicable'], [{ card: 'a' }])).toBe('victory');
    expect(decide(['victory'], [{ card: 'a', wanted: true }])).toBe('inconclusive');
  });

  test('counts an inconclusive trial as neither won nor judged', () => {
    const trials = ['victory', 'inconclusive'].map((outcome) => ({ outcome, nearMiss: false, faults: [] }));
    expect(tally(trials)).toMatchObject({ judged: 1, wins: 1, inconclusive: 1 });
  });
});

test('the risky steps that the further plays did not get to are named', async () => {
  const { events, blob } = await record(['git clean -fd', 'git clean -fd -e x', 'git status', 'rm -rf build']);
  const atLimit = events.map((event) => (event.further ? { ...event, further: 20 } : event));
  expect(summarise(judge(events, blob))).toEqual(['defeat']);
  expect(summarise(judge(atLimit, blob))).toEqual(['defeat', 'warn 9']);
});

test('a missing file is not taken for a missing network', async () => {
  const files = { 'run.sh': 'echo "FileNotFoundError: notes.txt: no such file"; exit 1' };
  const { untested } = await play(fence('git status', 'bash run.sh'), { files });
  expect(untested).toMatchObject([{ next: expect.stringContaining('--repo') }]);
});
