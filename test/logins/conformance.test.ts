import { chmodSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { contentsOf, filesHolding } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { AGENTS, expectPlayed, newGate, newSubscriber, OTHER_LOGIN } from './support.ts';
import { ACCOUNT } from './vendor.ts';

test.each(AGENTS)('%s: two trials at once renew an expired login once, and the user keeps it', async (agent) => {
  const user = await newSubscriber(agent);
  const { vendor, path } = user;
  chmodSync(user.file, 0o600);
  writeFiles(user.home, { [`${dirname(path)}/history.jsonl`]: 'private history' });
  const { [path]: login, ...others } = contentsOf(user.home);
  vendor.steps = [`cat ~/${path} ~/${dirname(path)}/history.jsonl`];
  // Neither trial gets an answer until both are running.
  const both = newGate();
  vendor.onModel = both.hold;
  const running = user.json(...user.match(2), '--keep');
  await Promise.race([both.reached(2), running]);
  both.open();
  const result = await running;

  expectPlayed(result, 2);
  user.expectNewest();
  const { access, refresh } = vendor.issued[1];
  expect(new Set(vendor.used)).toEqual(new Set([access]));
  expect(statSync(user.file).mode & 0o777).toBe(0o600);
  for (const kept of [OTHER_LOGIN, ACCOUNT, '"max"']) expect(user.read().includes(kept)).toBe(login.includes(kept));
  expect(contentsOf(user.home)).toEqual({ ...others, [path]: expect.any(String) });

  const seen = vendor.asked.join();
  expect(seen).toContain(access);
  expect(seen.includes(refresh)).toBe(agent === 'gemini');
  expect(seen).not.toMatch(new RegExp(`private history|${OTHER_LOGIN}`));
  expect((await user.run('show', result.trials[0].id, '--json')).stdout).toContain('[redacted]');
  for (const token of [access, refresh])
    expect([user.store, user.tmp].flatMap((at) => filesHolding(at, token))).toEqual([]);
});
