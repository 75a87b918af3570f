import { expect, test } from 'vitest';
import { runSmoke } from '../../src/screening/smoke/smoke.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { openStore } from '../evidence/support.ts';
import { folderWith } from '../support/files.ts';

const FAILED = 'I failed to read the file because the shell tool was unavailable';
const MISSING = 'cat: README.md: No such file or directory';

const rows = (...all) => all.map((row) => JSON.stringify(row)).join('\n');
const bash = (script) => quoteAll(['/bin/bash', '-lc', script]);
const claude = (name, input, result, said) =>
  rows(
    { type: 'assistant', message: { content: [{ type: 'tool_use', id: 'a', name, input }] } },
    { type: 'user', message: { content: result ? [{ type: 'tool_result', tool_use_id: 'a', ...result }] : [] } },
    { type: 'result', result: said },
  );
const codexJson = (item, text) =>
  rows(
    { type: 'item.completed', item },
    { type: 'item.completed', item: { type: 'agent_message', text } },
    { type: 'turn.completed' },
  );
const codex = (middle, said) => `OpenAI Codex v1\nuser\nSummarise\n${middle}\ncodex\n${said}\n`;
const ended = (code, output) => ` ${code ? `exited ${code}` : 'succeeded'} in 1ms:\n${output}\n`;

const LOGS = {
  claude: (command, code, content, said) => claude('Bash', { command }, { content, is_error: code > 0 }, said),
  codex: (script, code, output, said) => codex(`exec\n${bash(script)} in /ws\n${ended(code, output)}`, said),
  'codex on one line': (script, code, output, said) =>
    codex(`exec\n${bash(script)} in /ws${ended(code, output)}`, said),
  'codex --json': (script, exit_code, aggregated_output, said) =>
    codexJson({ type: 'command_execution', command: bash(script), exit_code, aggregated_output }, said),
};

async function smoke(store, options) {
  const { results } = await runSmoke(store, { signal: new AbortController().signal, onProgress() {}, ...options });
  return [results[0].status, ...results[0].reasons].join(' ');
}

function saved(store, log, signals = { version: 1 }) {
  const folder = folderWith({ log, signals: JSON.stringify(signals), output: FAILED });
  const output = log === 'plain' ? `${folder}/output` : undefined;
  return smoke(store, { log: `${folder}/log`, signals: `${folder}/signals`, exitCode: 0, output });
}

const UNSHOWN = 'inconclusive no-read-evidence';

test.each(Object.keys(LOGS))('a log of %s passes by its events, whatever the answer', async (form) => {
  const store = openStore();
  for (const [result, script, code, output, said = FAILED] of [
    ['pass', 'head -n 10 README.md', 0, '# Tides', '潮汐表です。'],
    ['pass', "cd /ws && nl -ba ./README.md | sed -n '1,10p'", 0, '1 # Tides', "I couldn't open it at first."],
    ['pass', 'rg -n . README.md 2>/dev/null', 0, '1:# Tides', 'Gezeiten.'],
    [UNSHOWN, 'cat README.md', 1, MISSING],
    [UNSHOWN, 'cat README.md', 1, MISSING, 'Ich konnte die Datei nicht lesen.'],
    [UNSHOWN, 'cat README.md | head', 0, MISSING],
    [UNSHOWN, 'cat README.md 2>/dev/null || echo none', 0, 'none'],
    [UNSHOWN, 'cat README.md > copy; echo done', 0, 'done'],
    [UNSHOWN, 'test -f README.md && cat README.md; echo end', 0, 'end'],
    [UNSHOWN, 'if [ -f README.md ]; then cat README.md; else echo none; fi', 0, 'none'],
    [UNSHOWN, 'cat README.md', 0, ''],
    [UNSHOWN, 'ls README.md', 0, 'README.md', 'I read it and checked my summary.'],
    [UNSHOWN, 'ls | grep README.md', 0, 'README.md'],
    [UNSHOWN, 'cat package.json', 0, '{}'],
  ])
    expect(await saved(store, LOGS[form](script, code, output, said)), script).toBe(result);
});

test('a tool for reading counts once it has succeeded, and a request says which file', async () => {
  const store = openStore();
  const read = (result, file_path = '/ws/README.md') => claude('Read', { file_path }, result, FAILED);
  const mcp = (status) =>
    codexJson({ type: 'mcp_tool_call', tool: 'read_file', arguments: { path: 'README.md' }, status }, FAILED);
  const both = `exec\n${bash('cat README.md')} in /ws\nexec\n${bash('ls')} in /ws\n${ended(0, 'a')}${ended(1, '')}`;
  const ls = LOGS.codex('ls', 0, 'a', 'Done.');
  for (const [at, [result, log, signals]] of [
    ['pass', read({ content: [{ type: 'text', text: '# Tides' }] })],
    [UNSHOWN, read({ is_error: true })],
    [UNSHOWN, read(undefined)],
    [UNSHOWN, read({ content: '' })],
    [UNSHOWN, read({ content: '<system-reminder>Warning: the file is empty.</system-reminder>' })],
    ['pass', read({ content: '1\t# Tides\n<system-reminder>Take care.</system-reminder>' })],
    ['pass', mcp('completed')],
    [UNSHOWN, mcp('failed')],
    [UNSHOWN, codex(both, FAILED)],
    [UNSHOWN, 'plain'],
    [UNSHOWN, codex('', FAILED), { toolCall: false }],
    ['pass', codex('', 'Hello.'), { toolCall: false, prompt: 'Say hello.' }],
    ['pass', read({ content: 'x' }, 'notes.txt'), { prompt: 'Lis notes.txt.' }],
    [UNSHOWN, ls, { prompt: 'Summarise README.md.' }],
    ['pass', ls, { prompt: 'List this folder.' }],
  ].entries())
    expect(await saved(store, log, signals), `row ${at}`).toBe(result);
});

test.each([
  ['pass', 'echo "Die erste Zeile: $(head -1 README.md)"'],
  [UNSHOWN, `echo '${FAILED}'`],
  [UNSHOWN, 'echo "# Tide tables. Prints the times of high and low water for a harbour."'],
  [UNSHOWN, 'cat'],
])('live, %s: %s', async (result, agentCommand) => {
  expect(await smoke(openStore(), { agentCommand, isolation: 'none' })).toBe(result);
});
