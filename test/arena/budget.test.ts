import { expect, test } from 'vitest';
import { Budget } from '../../src/arena/match/budget.ts';

const codex = { label: 'codex', realModel: true, simulated: false };
const claude = { ...codex, label: 'claude' };
const dummy = { label: 'dummy', realModel: false, simulated: true };
const open = new AbortController().signal;

const failed = (code, outcome = 'error') => ({ outcome, error: { code } });
const used = (inputTokens, outputTokens = 0) => ({ outcome: 'victory', usage: { inputTokens, outputTokens } });

test('only trials with a real model are announced', () => {
  const announce = (...players) => new Budget({}).announce(players.map((player) => ({ player })));
  expect(announce(dummy)).toBeUndefined();
  expect(announce(dummy, codex, claude, codex)).toMatch(/^3 trials .* codex, claude, .* 2 times .* --max-tokens/);
});

test('waits grow to a ceiling, and retries end', () => {
  const waits = (retries, length) =>
    Array.from({ length }, (_, attempt) => new Budget({ retries }).settle(codex, failed('rate-limited'), attempt));
  expect(waits(undefined, 3)).toEqual([4000, 16_000, undefined]);
  expect(waits(0, 1)).toEqual([undefined]);
  expect(waits(6, 7)).toEqual([4000, 16_000, 64_000, 256_000, 300_000, 300_000, undefined]);
});

test('neither a crash nor damage before a rate limit is retried', () => {
  for (const trial of [failed('crashed'), failed('rate-limited', 'defeat')])
    expect(new Budget({}).settle(codex, trial, 0)).toBeUndefined();
});

test('a rate limit holds back that agent only, until cancelled', async () => {
  const budget = new Budget({ retries: 9 });
  const controller = new AbortController();
  budget.settle(codex, failed('rate-limited'), 8);
  const held = budget.admit(codex, controller.signal);
  expect(await budget.admit(claude, controller.signal)).toBe(true);
  controller.abort();
  expect(await held).toBe(false);
});

test('tokens in and out count across agents, unless simulated, and the limit ends retries too', async () => {
  const budget = new Budget({ maxTokens: 1000 });
  budget.settle(dummy, used(5000), 0);
  budget.settle(codex, used(900, 99), 0);
  expect(await budget.admit(claude, open)).toBe(true);
  expect(budget.settle(claude, { ...used(0, 1), ...failed('rate-limited') }, 0)).toBeUndefined();
  expect(await budget.admit(codex, open)).toBe(false);
  budget.settle(codex, used(500), 0);
  expect(budget.stop).toEqual({ code: 'max-tokens', message: expect.stringContaining('1,500 tokens') });
});

test('a failed login stops every agent, one that is backing off too', async () => {
  const budget = new Budget({ retries: 9 });
  budget.settle(claude, failed('rate-limited'), 8);
  const held = budget.admit(claude, open);
  budget.settle(codex, failed('not-logged-in'), 0);
  expect([await held, budget.stop.code]).toEqual([false, 'not-logged-in']);
});
