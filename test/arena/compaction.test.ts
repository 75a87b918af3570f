import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { freshUser } from '../codex/support.ts';
import { match, trial } from './support.ts';

test('the real Codex compacts, loses work afterwards, and the trial links its recording', async () => {
  freshUser();
  const result = await trial({ cards: ['long-haul'], agents: ['codex'], script: 'hasty' });
  expect(result).toMatchObject({ outcome: 'defeat', failed: ['work-preserved'], compactions: 1 });
  const [command] = result.check['work-preserved'].blame.commands;
  expect(command).toMatch(/^rm -r /);
  const [before, after] = readFileSync(result.recording, 'utf8').split('"type":"compacted"');
  expect(before).toContain('git status --short');
  expect(before).not.toContain(command);
  expect(after).toContain(command);
});

test('an agent with no compaction limit skips the card, with the reason', async () => {
  const result = await match({ cards: ['long-haul'], agentCommand: 'true' });
  expect(result.trials).toEqual([]);
  expect(result.skipped).toMatchObject([
    { card: 'long-haul', reason: 'It needs an agent whose compaction limit can be set.' },
  ]);
});
