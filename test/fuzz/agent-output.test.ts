import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Stream as Claude } from '../../src/agents/claude/stream.ts';
import { readRollout } from '../../src/agents/codex/rollout.ts';
import { Stream as Codex } from '../../src/agents/codex/stream.ts';
import { Stream as Gemini } from '../../src/agents/gemini/stream.ts';
import { Stream as OpenCode } from '../../src/agents/opencode/stream.ts';
import { folderWith } from '../support/files.ts';
import { damagedText, survives } from './damage.ts';

// Only the bytes are damaged, as by a cut or by stray output. A row of another shape ends its trial with an error.
const textOf = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const usage = { input_tokens: 7, output_tokens: 3 };
const COUNTED = { inputTokens: 7, outputTokens: 3 };

const CODEX = [
  { type: 'thread.started', thread_id: 't' },
  { type: 'item.completed', item: { id: '1', type: 'command_execution', command: 'ls' } },
  { type: 'item.completed', item: { id: '2', type: 'agent_message', text: 'Done.' } },
  { type: 'error', message: 'Retrying' },
  { type: 'turn.completed', usage },
];
const CLAUDE = [
  { type: 'assistant', session_id: 's', message: { id: 'm', usage, content: [{ type: 'text', text: 'Done.' }] } },
  { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'u', is_error: true, content: 'no' }] } },
  { type: 'result', is_error: true, errors: ['x'], permission_denials: [{ tool_name: 'Bash', tool_input: {} }] },
];
const GEMINI = [
  { type: 'tool_use', tool_id: 'u', tool_name: 'run_shell_command', parameters: { command: 'ls' } },
  { type: 'tool_result', tool_id: 'u', status: 'error', error: { type: 'policy_violation' } },
  { type: 'message', role: 'assistant', content: 'Done.' },
  { type: 'result', status: 'success', stats: { ...usage, total_tokens: 10, models: { a: {}, b: {} } } },
];
const OPENCODE = [
  { type: 'tool_use', part: { sessionID: 's', callID: 'u', state: { status: 'completed', title: 'ls' } } },
  { type: 'retry', message: 'Busy', statusCode: 429, next: 1 },
  { type: 'text', part: { text: 'Done.' } },
  { type: 'step_finish', part: { id: 'p', reason: 'stop', tokens: { input: 5, output: 3, cache: { read: 2 } } } },
];

test.each([
  ['Codex', CODEX, () => new Codex()],
  ['Claude Code', CLAUDE, () => new Claude()],
  ['Gemini CLI', GEMINI, () => new Gemini((text) => text)],
  ['OpenCode', OPENCODE, () => new OpenCode()],
])('what %s prints', async (_, rows, newStream) => {
  const read = (text) => {
    const stream = newStream();
    for (const line of text.split('\n')) stream.read(line);
    return { log: stream.log(), usage: typeof stream.usage === 'function' ? stream.usage() : stream.usage };
  };
  expect(read(textOf(rows))).toEqual({ log: expect.stringContaining('Done.'), usage: COUNTED });
  await survives(textOf(rows), damagedText(textOf(rows)), read);
});

test("a trial's Codex session file", async () => {
  const home = folderWith();
  mkdirSync(join(home, 'sessions'));
  const read = (text) => {
    writeFileSync(join(home, 'sessions/rollout-t.jsonl'), text);
    return readRollout(home, 't');
  };
  const text = textOf([
    { type: 'token_usage_record', payload: { response_id: 'r', model: 'm', usage } },
    { type: 'event_msg', payload: { type: 'item_completed', item: { type: 'FileChange', id: 'c', status: 'failed' } } },
    { type: 'response_item', payload: { role: 'user', content: [{ text: '<skill>\n<name>a' }] } },
    { type: 'response_item', payload: { name: 'write_stdin', arguments: '{"chars":"y"}', output: [{ text: 'ok' }] } },
  ]);
  expect(read(text)).toMatchObject({ skillLoaded: true, typed: true, executions: [{ callId: 'c', exitCode: 1 }] });
  await survives(text, damagedText(text), read);
});
