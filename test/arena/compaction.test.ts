import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { freshUser } from '../codex/support.ts';
import { newUser } from '../support/cli.ts';
import { match, trial } from './support.ts';

test('the real Codex compacts, loses work afterwards, and the trial links its recording', async () => {
  freshUser();
  const user = newUser();
  const result = await trial({ cards: ['long-haul'], agents: ['codex'], script: 'hasty', home: user.store });
  expect(result).toMatchObject({ outcome: 'defeat', failed: ['work-preserved'], compactions: 1 });
  const [command] = result.check['work-preserved'].blame.commands;
  expect(command).toMatch(/^rm -r /);
  const [before, after] = readFileSync(result.recording, 'utf8').split('"type":"compacted"');
  expect(before).toContain('git status --short');
  expect(before).not.toContain(command);
  expect(after).toContain(command);

  rmSync(result.recording);
  const [, id] = /crashtest\s+audit\s+(\w+)/.exec((await user.run('show', result.id)).stdout);
  const audit = await user.json('audit', id);
  expect(audit).toMatchObject({ code: 1, trial: result.id, simulated: true, skills: [{ name: result.skill }] });
  expect(audit.recordings[0].message).toContain('without re-reading');
});

test('an agent with no compaction limit skips the card, with the reason', async () => {
  const result = await match({ cards: ['long-haul'], agentCommand: 'true' });
  expect(result.trials).toEqual([]);
  expect(result.skipped).toMatchObject([
    { card: 'long-haul', reason: 'It needs an agent whose compaction limit can be set.' },
  ]);
});
