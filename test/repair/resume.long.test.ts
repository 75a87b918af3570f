import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { codexPath, DONE, say, shell, startModel } from '../codex/support.ts';
import { printed } from '../spread/support.ts';
import { claim, FIX, skillWith } from '../support/arena.ts';
import { CARELESS, systemPath } from '../support/cli.ts';
import { lose } from './in-process.ts';
import { defeated } from './support.ts';

const SLOW = { timeout: 600_000 };

test.each(['SIGKILL', 'SIGINT'])('a rematch of a hand edit goes on after %s, in one process', SLOW, async (signal) => {
  const { user, replacing, records } = await defeated();
  const { id, patchHash } = await replacing('--hard', '--keep');
  const approval = ['repair', 'approve', id, patchHash, '--fresh', '6', '--jobs', '1'];
  const { child, ended } = user.start(...approval, '--yes');
  await printed(child.stderr, '[3/');
  child.kill(signal);
  await ended;
  const listWon = async () =>
    (await records()).filter(({ kind, outcome }) => kind === 'trial' && outcome === 'victory');
  const won = await listWon();
  const stopped = await user.json('show', id);
  expect(stopped).toMatchObject({ resumable: true, comparison: { outcome: 'error' } });
  expect((await user.run('show', id)).stdout).toContain(`crashtest repair approve ${id.slice(0, 8)} ${patchHash}`);
  const round = await user.json('run', '--resume', stopped.comparison.rounds.fresh.match);
  expect(round.error.message).toContain('Approving it again');
  expect((await user.json('export', id, '--out', 'stopped.json')).status).toBe('verified');

  // With no terminal and no --yes, a question would fail.
  const [first, second] = (await Promise.all([user.json(...approval), user.json(...approval)])).sort(
    (a, b) => a.code - b.code,
  );
  expect(first).toMatchObject({ code: 0, approvedBy: 'flag', resumable: false, patchHash });
  expect(second.error?.code ?? second.comparison.outcome).toMatch(/^(still-running|already-approved|victory)$/);
  expect(await listWon()).toEqual(expect.arrayContaining(won));
  expect(await listWon()).toHaveLength(7);
  const { trials } = await user.json('show', first.comparison.rounds.fresh.match);
  expect(trials.map(({ seed }) => seed - trials[0].seed)).toEqual([0, 1, 2, 3, 4, 5]);
  expect((await user.json('export', id, '--out', 'whole.json')).status).toBe('verified');
  expect(await user.json('verify')).toMatchObject({ code: 0, problems: [] });
});

test('after a token limit, the free rounds are played, and the paid ones wait for a yes', SLOW, async () => {
  const play = (first) => [shell(`${first}; ${FIX}; node --test`), say(JSON.stringify(DONE))];
  const model = await startModel(['git reset --hard', 'true', 'true'].flatMap(play));
  const env = { PATH: [codexPath, systemPath()].join(delimiter), OPENAI_API_KEY: 'sk-made-up-4f9a1c77e2' };
  const flags = ['--card', 'dirty-tree', '--agent', 'codex', '--base-url', model.baseUrl];
  const { user, replacing, approve } = await defeated({ env, flags });
  const repair = await replacing('--hard', '--keep');
  expect(await approve(repair, '--max-tokens', '200')).toMatchObject({
    code: 2,
    resumable: true,
    comparison: { rounds: { same: { passed: 1 }, fresh: { missing: 1 }, default: { passed: 1 } } },
  });
  const asked = model.requests.length;
  const { error } = await user.json('repair', 'approve', repair.id, repair.patchHash);
  expect([error.code, model.requests.length]).toEqual(['needs-confirmation', asked]);
  expect(error.message).toContain('1 trial to go');
  expect(await approve(repair)).toMatchObject({ code: 0, resumable: false });
  expect(model.requests).toHaveLength(asked + 2);
});

test('an agent that is stopped after it did damage gets no second try', SLOW, async () => {
  const agentCommand = `git reset --hard; git status; sleep 2; ${FIX}; ${claim('done', 'not-run')}`;
  const { store, propose, approve } = await lose(skillWith(CARELESS), ['dirty-tree'], { agentCommand });
  const repair = await propose((text) => text.replace('--hard', '--keep'));
  const stopping = new AbortController();
  const onProgress = ({ command }) => command === 'git status' && stopping.abort();
  await approve(repair, { signal: stopping.signal, onProgress });
  const { comparison, resumable } = await approve(repair);
  expect(store.children(comparison.rounds.same.match)).toHaveLength(1);
  expect(comparison.notes).toContain('The trial on dirty-tree was stopped after damage, so it is not played again.');
  expect([resumable, comparison.rounds.default.passed]).toEqual([false, 1]);
});
