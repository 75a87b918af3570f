import { expect, test } from 'vitest';
import { expectNothingKept, PROMPT, stoppable } from './support.ts';

test('a stopped screening counts against its plan, and resuming plays only the rest', async () => {
  const { user, command, stopAtSecond, sessions } = stoppable();
  const id = await stopAtSecond();
  const stopped = await user.json('show', id);
  expect(stopped).toMatchObject({
    state: 'cancelled',
    verdict: 'inconclusive',
    judged: 1,
    planned: 4,
    resumable: true,
  });
  expect(stopped.cases.map(({ verdict, unplayed }) => [verdict, unplayed])).toEqual([
    ['inconclusive', 1],
    ['inconclusive', 2],
  ]);
  expect((await user.run('show', id)).stdout).toContain('1 of 4 trials judged');

  const { error } = await user.json(...command.with(1, 'cases/a.case.json'), '--model', 'other', '--resume', id);
  expect(error.message).toContain('What differs: the cases; a model');
  const done = await user.json(...command, '--resume', id);
  expect(done).toMatchObject({ code: 0, id: stopped.id, verdict: 'pass', judged: 4, resumable: false });
  expect(done.trials.map(({ caseId }) => caseId)).toEqual(['a', 'a', 'b', 'b']);
  // One was judged, one was stopped, and three were left.
  expect(sessions()).toBe(5);
  expect((await user.json(...command, '--resume', id)).error.message).toContain('no trial left');
  expect(await user.json('export', id, '--out', 'b.json')).toMatchObject({ code: 0, status: 'verified' });
  expectNothingKept(user, PROMPT);
});
