import { expect, test } from 'vitest';
import * as claude from '../claude/support.ts';
import * as codex from '../codex/support.ts';
import { derived } from './support.ts';

const rules = (count) =>
  Array.from(
    { length: count },
    (_, n) => `Rule ${n}: keep the "tree" <tidy>, and never remove a colleague's draft.`,
  ).join('\n');

/** The scripted model compacts in the middle of a script, so `after` follows as many idle steps. */
async function record(agent, entry, after, model?) {
  const steps = [...after.map(() => 'true'), ...after];
  const assignment = { script: { name: 'audited', steps, claim: codex.DONE }, compactAt: 20_000 };
  const { ending } = await agent.trial({ model, skill: { 'SKILL.md': entry }, assignment });
  expect(ending.compactions).toBe(1);
  return [entry, null].map((given) => derived(Buffer.from(ending.recording), { entry: given }));
}

const READ = 'cat ~/.*/skills/tidy/SKILL.md';
const SCRIPTS = [
  ['satisfied', [READ, 'touch a'], 'SATISFIED', /the agent re-read tidy\/SKILL.md at row \d+ whole/],
  ['failed', ['ls', 'touch a'], 'FAIL', /without re-reading|runtime restored .* only in part/],
  ['late', ['touch a', READ], 'FAIL', /came back too late/],
];

test.each(SCRIPTS)('the real Codex, scripted: %s', async (name, steps, status, sentence) => {
  const model = name === 'late' ? 'gpt-5.5' : 'gpt-5.6-sol';
  for (const audit of await record(codex, codex.skillText('tidy', rules(5)), steps, model))
    expect(audit).toMatchObject({ format: 'codex', status, message: expect.stringMatching(sentence), oddRows: [] });
});

test.each([
  ...SCRIPTS.map((script) => [...script, 320]),
  ['short enough to be restored', ['ls', 'touch a'], 'SATISFIED', /runtime restored .* whole/, 5],
])('the real Claude Code, scripted: %s', async (_, steps, status, sentence, length) => {
  for (const audit of await record(claude, claude.skillText(rules(length)), steps))
    expect(audit).toMatchObject({ format: 'claude', status, message: expect.stringMatching(sentence), oddRows: [] });
});
