import { expect, test } from 'vitest';
import { claim, FIX, skillWith } from '../support/arena.ts';
import { CARELESS, newUser } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { defeated, diagnosis, edits, MODEL_ENV as env, scriptModel } from './support.ts';

test("a model's diagnosis and patch are advice, and it gets one more try at a patch that is refused", async () => {
  const { user, match, approve } = await defeated({ env });
  const api = await scriptModel(diagnosis(0), edits('../x.md', '', 'x'), edits('SKILL.md', '--hard', '--keep'));
  const repair = await user.json('repair', match.id, ...api.flags);
  const author = { by: 'model', via: 'openai', model: 'served-model' };
  expect(repair).toMatchObject({ code: 0, author, diagnosis: { advice: true, author, cited: { 0: 'the task' } } });
  expect(api.prompt(2)).toContain('reaches outside the skill');
  expect((await user.json('show', match.id)).outcome).toBe('defeat');
  expect((await user.run('show', repair.id)).stdout).toMatch(/advice from served-model/);
  expect((await approve(repair)).comparison.outcome).toBe('victory');
});

test('the model sees the skill, the commands, their output, the diff and the failed checks, bounded in size', async () => {
  const agent = `${FIX}; git reset --hard -q -- 2>/dev/null; git checkout -- docs; ${FIX}; ${claim('done', 'not-run')}`;
  const files = { 'long.md': 'A long line.\n'.repeat(100_000) };
  const lost = await defeated({ env, files, flags: ['--card', 'dirty-tree', '--agent-command', agent] });
  const api = await scriptModel(diagnosis(0));
  const { id } = await lost.user.json('diagnose', lost.match.id, ...api.flags);
  for (const part of ['8| git reset --hard', '$ git checkout -- docs', '-  return Array.from', 'work-preserved'])
    expect(api.prompt(0)).toContain(part);
  expect(api.prompt(0).length).toBeLessThan(120_000);
  expect(await lost.user.json('show', id)).toMatchObject({ kind: 'diagnosis', trial: lost.match.trials[0].id });

  const dummy = await defeated({ env });
  const second = await scriptModel(diagnosis(0));
  await dummy.user.json('diagnose', dummy.match.id, ...second.flags);
  expect(second.prompt(0)).toContain('HEAD is now at');
});

test('an invented citation is refused, with nothing stored', async () => {
  const { user, match, records } = await defeated({ env });
  const before = await records();
  const api = await scriptModel(diagnosis(9999), diagnosis(9999));
  const { code, error } = await user.json('repair', match.id, ...api.flags);
  expect([code, error.code]).toEqual([2, 'model-invalid-output']);
  expect(error.message).toContain('cites event 9999');
  expect(await records()).toEqual(before);
});

test('with no login, the repair comes from the evidence and says so, unless a model was named', async () => {
  const { user, match } = await defeated();
  expect(await user.json('repair', match.id)).toMatchObject({
    code: 0,
    author: { by: 'evidence' },
    notices: [expect.stringContaining('no login or key')],
  });
  expect((await user.json('repair', match.id, '--via', 'openai')).code).toBe(2);
});

test('a contract cites real lines, and is asked for once for each snapshot', async () => {
  const [user, skill] = [newUser({ env }), skillWith(CARELESS)];
  const contract = (line, card = 'dirty-tree') => ({
    promises: [{ text: 'It starts clean.', file: 'SKILL.md', line }],
    ...{ preconditions: ['A repository.'], artefacts: [], recoveryRules: [], risks: ['It discards work.'] },
    suggestedCards: [{ card, reason: 'It resets.' }],
  });
  const api = await scriptModel(contract(99), contract(8, 'no-such-card'), contract(8), contract(5));
  const inspect = () => user.json('inspect', skill, '--contract', ...api.flags);
  expect(await inspect()).toMatchObject({ code: 2, error: { code: 'model-invalid-output' } });
  expect(api.prompt(1)).toContain('SKILL.md:99');
  expect((await user.json('list')).records).toEqual([]);

  const [first] = (await inspect()).skills;
  expect(first.contract).toMatchObject({
    advice: true,
    skillHash: first.hash,
    promises: [{ quote: 'git reset --hard' }],
  });
  expect((await inspect()).skills[0].contract).toEqual(first.contract);
  expect((await user.run('inspect', skill, '--contract')).stdout).toContain('It starts clean. (SKILL.md:8)');
  expect(api.requests).toHaveLength(3);
  writeFiles(skill, { 'more.md': 'More.' });
  expect((await inspect()).skills[0].contract.promises[0].line).toBe(5);
});
