import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DONE, prepare, processesWith, say, shell, trial } from './support.ts';

test.each([
  [500, 'rate-limited', /overloaded.*Wait/],
  [404, 'crashed', /No such model.*--model/],
])('a model that answers %s is a failure, %s', async (fault, code, message) => {
  const { ending, requests } = await trial({ replies: [fault] });
  expect(ending.failure).toEqual({ code, message: expect.stringMatching(message) });
  expect(requests.length).toBeLessThanOrEqual(4);
});

test('a failure keeps the steps and tokens before it, but not an early claim', async () => {
  const { ending, ofType } = await trial({
    model: 'gpt-5.5',
    replies: [[say(JSON.stringify(DONE)), shell('exit 5')], 429],
  });
  expect(ending).toMatchObject({ failure: { code: 'rate-limited' }, usage: { inputTokens: 100 } });
  expect(ending.claim).toBeUndefined();
  expect(ofType('step-result')).toMatchObject([{ exitCode: 5 }]);
});

test('a server that is down is a failure', async () => {
  const { act, close } = await prepare();
  close();
  const { failure } = await act();
  expect(failure).toEqual({ code: 'crashed', message: expect.stringMatching(/could not reach.*--base-url/) });
});

test('without a sandbox too, cancelling leaves no process', async () => {
  const marker = randomUUID();
  const { act, controller, machine } = await prepare({
    isolation: 'none',
    passed: { MARKER: marker },
    replies: [shell('sleep 600 & touch started; wait')],
  });
  const acting = act();
  await expect.poll(() => existsSync(join(machine.workspace, 'started')), { timeout: 60_000 }).toBe(true);
  expect(processesWith(marker).length).toBeGreaterThan(2);
  controller.abort(new Error('cancelled'));
  await expect(acting).rejects.toThrow('cancelled');
  await expect.poll(() => processesWith(marker), { timeout: 10_000 }).toEqual([]);
});
