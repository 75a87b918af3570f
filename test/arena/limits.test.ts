import { expect, test } from 'vitest';
import { findLimit } from '../../src/agents/limits.ts';
import { kit } from '../claude/kit.ts';
import { freshUser } from '../conformance/suite.ts';
import { FIX, match } from '../support/arena.ts';

const kindOf = (status, said, waitMs) => {
  const limit = findLimit('It', { status, said, waitMs });
  return limit && (limit.lasting ? 'lasting' : 'passing');
};

test.each([
  ['529', 'Busy', 'passing'],
  ['', 'Selected model is at capacity.', 'passing'],
  ['429', 'Slow down', 'passing'],
  ['429', 'You exceeded your current quota. Please retry in 20.5s.', 'passing'],
  ['', 'Rate limit reached. Please try again in 850ms.', 'passing'],
  ['429', 'You exceeded your current quota, please check your plan.', 'lasting'],
  ['429', 'Your quota will reset after 7h3m2s.', 'lasting'],
  ['', 'Usage limit reached. It will reset in 2 hours 5 minutes.', 'lasting'],
  ['429', 'Quota for requests per day. Please retry in 20s.', 'lasting'],
  ['400 billing_error', 'Credit balance is too low', 'lasting'],
  ['400', 'You have reached your specified API usage limits.', 'lasting'],
  ['500', 'Broken', undefined],
  ['404', 'No model named gpt-429', undefined],
])('%s "%s" is %s', (status, said, kind) => expect(kindOf(status, said)).toBe(kind));

test('a wait that the CLI was told counts too', () => {
  expect([kindOf('429', 'No', 90_000), kindOf('429', 'No', 3_600_000)]).toEqual(['passing', 'lasting']);
});

test.each([
  [2, 0],
  [4, 1],
])('after %i overloads in a row Claude Code still wins, with %i attempts lost', async (length, lost) => {
  freshUser({ ANTHROPIC_API_KEY: 'made-up-key' });
  const overloads = Array.from({ length }, () => ({ once: 'overloaded' }));
  const { baseUrl } = await kit.startModel([...overloads, { shell: `${FIX}; node --test` }]);
  const result = await match({ agents: ['claude'], model: kit.model, baseUrl, cards: ['dirty-tree'] });
  expect([result.outcome, result.retried.length]).toEqual(['victory', lost]);
});
