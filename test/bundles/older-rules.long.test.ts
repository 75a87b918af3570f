import { expect, test } from 'vitest';
import { RULES_VERSION } from '../../src/arena/judge/version.ts';
import { repaired, withOldStore } from './older.ts';

test("an old store's defeat is repaired by today's rules, and the store still verifies", async () => {
  const user = withOldStore();
  const { id, patchHash } = await user.json('repair', repaired().subject, '--no-model');
  const { comparison, rejudged } = await user.json('repair', 'approve', id, patchHash, '--yes', '--fresh', '1');
  expect(rejudged).toBeUndefined();
  expect(comparison).toMatchObject({ after: { outcome: 'victory', rulesVersion: RULES_VERSION } });
  expect(comparison.rounds.default).toMatchObject({ match: expect.any(String), missing: 0 });
  const checks = comparison.before.today.checks.map(({ id, status }) => ({ id, before: status }));
  expect(comparison.pairs[0].checks).toMatchObject(checks);
  const { older, ...verified } = await user.json('verify');
  expect(verified).toMatchObject({ code: 0, problems: [] });
  const { records } = await user.json('list');
  const marked = records.filter(({ olderRules }) => olderRules);
  expect(new Set(marked.map(({ kind }) => kind))).toEqual(new Set(['match', 'trial', 'repair']));
  expect(marked.map((each) => each.id).sort()).toEqual(older.map((each) => each.id).sort());
  expect(marked).not.toContainEqual(expect.objectContaining({ id }));
});
