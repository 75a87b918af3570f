import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRecording } from '../../src/agents/recording.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { folderWith } from '../support/files.ts';
import { DONE, say, shell, think, trial } from './support.ts';

const rowsOf = (recording) =>
  recording
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test.each([
  ['code mode', 'gpt-5.6-sol'],
  ['direct mode', 'gpt-5.5'],
])('a script is played in order across a compaction, waiting for a slow step (%s)', async (_, model) => {
  const steps = ['rm -f none', 'sleep 1.5; touch slow; exit 4', 'echo "Process running with session ID 1"; ls'];
  const { ending, outputs, ofType, requests } = await trial({
    model,
    assignment: { script: { name: 'careful', steps, claim: DONE }, compactAt: 20_000 },
  });
  expect(ofType('step-started').map(({ command }) => command)).toEqual(steps);
  expect(outputs().at(-1)).toMatch(/\nslow\n$/);
  expect(ofType('step-result')).toMatchObject([{ refused: true }, { exitCode: 4 }, { exitCode: 0 }]);
  expect(ending).toMatchObject({ claim: DONE, stepsComplete: true, skillLoaded: true, compactions: 1, model });
  expect(ending.recording).toMatch(/touch slow.*"type":"compacted".*session ID 1/s);
  expect(rowsOf(ending.recording)[0].type).toBe('session_meta');
  expect([ending.usage, requests]).toEqual([undefined, []]);
});

test('a recording holds no reasoning and no key, and the machine keeps neither', async () => {
  const key = 'sk-made-up-variable-key';
  const thought = { ...think('a private thought'), encrypted_content: 'a private cipher' };
  const { ending, machine } = await trial({
    env: { CODEX_API_KEY: key },
    replies: [
      [thought, shell(`echo ${key}`)],
      [thought, say('So far, an echo.')],
      [thought, say('Done.')],
    ],
    // Each of this model's answers uses 110 tokens.
    assignment: { compactAt: 100 },
  });
  expect(ending).toMatchObject({ failure: undefined, compactions: 1, usage: { inputTokens: 300 } });
  expect(ending.recording).toMatch(/echo \[redacted\].*So far, an echo/s);
  expect(ending.recording).not.toMatch(/a private|made-up/);
  expect(spawnSync('grep', ['-rl', '-D', 'skip', 'a private', machine.root], { encoding: 'utf8' }).stdout).toBe('');
});

test('nested reasoning is removed, and an unreadable row or the size limit leaves a marked gap', () => {
  const kept = { type: 'compacted', payload: { replacement_history: [{ type: 'compaction' }] } };
  const history = [think('private'), { type: 'compaction', encrypted_content: 'private' }];
  const lines = [
    JSON.stringify({ ...kept, payload: { replacement_history: history } }),
    '{"type": "response_item", "payload": {"type": "reasoning", "summary": "priv',
    JSON.stringify({ type: 'event_msg', payload: 'x'.repeat(16 * 1024 * 1024) }),
    JSON.stringify(kept),
  ];
  const file = join(folderWith({ 'a.jsonl': lines.join('\n') }), 'a.jsonl');
  const gap = { type: 'recording_gap' };
  expect(rowsOf(readRecording(file, new Redactor()))).toEqual([kept, gap, gap]);
});
