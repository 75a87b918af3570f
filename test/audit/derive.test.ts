import { execFileSync } from 'node:child_process';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { classify } from '../../src/audit/calls/classify.ts';
import * as claude from './claude-rows.ts';
// biome-ignore format: a long list
import { act, around, COMPACTED, call, derived, ENTRY, injected, item, jsonl, META, message, output, read, result, STEP, size, step } from './support.ts';

const quoted = (text, depth) => (depth === 0 ? text : quoted(JSON.stringify(text), depth - 1));
const python = (code) => execFileSync('python3', ['-c', `import sys; ${code}`], { input: ENTRY + STEP }).toString();

describe('reads are found by content', () => {
  test.each([
    `Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code 0\nOriginal token count: 9\nOutput:\n${ENTRY}`,
    `Exit code: 0\nWall time: 0.4 seconds\nOutput:\n${ENTRY}`,
    JSON.stringify({ output: ENTRY, metadata: { exit_code: 0, duration_seconds: 0.1 } }),
    `{"status":"fulfilled","value":${result(ENTRY)}}`,
    `{"i":0,"result":{"status":"fulfilled","value":${result(ENTRY)}}}`,
  ])('carrier %#', (text) => {
    expect(around([step('cat copy.txt', text)]).status).toBe('SATISFIED');
    expect(around([read(text.replace(/(code"?:? ?)0/, '$11'))]).status).toBe('INCONCLUSIVE');
  });

  test.each([
    [result(ENTRY, { truncated: true }), 'structured_truncation'],
    [result(ENTRY, { truncated: 'no' }), 'unsupported_truncation_flag'],
    [result(ENTRY, { session_id: 4 }), 'command_still_running'],
    [result(ENTRY, { exit_code: '0' }), 'missing_integer_exit_code'],
    [result(ENTRY, { other: 1 }), 'unsupported_output_carrier'],
    [result(ENTRY, { chunk_id: ENTRY }), 'undeclared_governing_body'],
    [`{"status":"rejected","value":${result(ENTRY)}}`, 'settled_result_not_fulfilled'],
  ])('doubtful transport %#', (text, reason) => {
    const { status, windows } = around([read(text)], { allowMixed: true });
    expect([status, windows[0].attempts[0].transportReasons]).toEqual([
      'INCONCLUSIVE',
      expect.arrayContaining([reason]),
    ]);
  });

  test.each([
    ['JSON, 3 deep', (text) => quoted(text, 3)],
    ['JSON, 9 deep', (text) => quoted(text, 9)],
    [
      'odd JSON',
      (text) => quoted(text, 1).replaceAll('<', '\\u003C').replaceAll('/', '\\/').replaceAll('e', '\\u0065'),
    ],
    ['util.inspect', (text) => inspect({ output: text })],
    ['util.inspect in JSON', (text) => quoted(inspect(text), 1)],
    [
      'repr',
      () => python('print(repr(sys.stdin.buffer.read().decode()).encode("ascii", "backslashreplace").decode())'),
    ],
    ['repr of bytes', () => python('print(sys.stdin.buffer.read())')],
    ['a URL', encodeURIComponent],
    ['HTML', (text) => text.replaceAll('<', '&lt;').replaceAll("'", '&#39;')],
  ])('a batch escaped as %s spoils a good read', (_, escaped) => {
    const { status, windows } = around([read(), step('cat batch', escaped(ENTRY + STEP))]);
    expect([status, windows[0].attempts[1].nearCopy.kind]).toEqual(['INCONCLUSIVE', 'escaped']);
  });

  test('escapes beyond the bound are doubt', () => {
    expect(around([read(), step('cat x', `\\${'u005c'.repeat(17)}n`)]).message).toContain('more than 16 deep');
  });

  test.each([
    [ENTRY.replace('whole', 'quick'), 'INCONCLUSIVE', 'stale', size(ENTRY.split('whole')[0])],
    [ENTRY.trimEnd(), 'FAIL', 'partial', size(ENTRY) - 1],
    [ENTRY.slice(0, 20), 'FAIL', 'partial', 20],
    [`${ENTRY.slice(0, 60)}…9 tokens truncated…${ENTRY.slice(-80)}`, 'INCONCLUSIVE', 'partial', 60],
  ])('near copy %# is reported with its offset', (text, status, kind, differsAt) => {
    const [window] = around([read(text)]).windows;
    expect(window).toMatchObject({ status, attempts: [{ nearCopy: { kind, differsAt } }] });
    expect(window.message).toContain(`byte ${differsAt} of`);
  });

  test('a required file may come in chunks, and shares a response only with --allow-mixed', () => {
    const require = ['step.md'];
    const chunks = [STEP.slice(0, -5), STEP.slice(-5)].map((text) => step('sed -n 1p step.md', text));
    expect(around([read(), ...chunks], { require }).status).toBe('SATISFIED');
    expect(around([read(), chunks[0]], { require }).status).toBe('FAIL');
    expect(around([read(ENTRY + STEP)], { require }).status).toBe('FAIL');
    expect(around([read(`${ENTRY + STEP}a.txt`)], { require, allowMixed: true }).status).toBe('SATISFIED');
  });

  test('no summary, history, earlier read or call that also works earns credit', () => {
    const history = { type: 'compacted', payload: { message: ENTRY, replacement_history: [injected().payload] } };
    expect(derived([injected(), read(), history, message(ENTRY), read(''), act()]).status).toBe('FAIL');
    expect(around([step('cat SKILL.md && npm test', ENTRY)]).message).toContain('too late, at row 4');
    expect(around([injected()]).message).toContain('runtime restored tidy/SKILL.md at row 3 whole');
  });
});

describe('a skill of 60,000 bytes', () => {
  const entry = ENTRY + Array.from({ length: 2500 }, (_, n) => `Rule ${n}: keep it tidy.\n`).join('');
  const audit = ([asked, answer], tokens?) =>
    around([asked, { ...answer, metadata: { fallback_token_limit_override: tokens } }], { entry });

  test('may be read whole', () => {
    expect(size(entry)).toBeGreaterThan(60_000);
    expect([audit(read(entry)).status, audit(read(entry), 30_000).status]).toEqual(['SATISFIED', 'SATISFIED']);
    expect(derived([META, read(entry), COMPACTED, read(entry), act()], { entry: null }).status).toBe('SATISFIED');
    const rows = [claude.compacted(), claude.read(claude.numbered(entry)), claude.edit()];
    expect(derived(rows, { entry }).status).toBe('SATISFIED');
  });

  test('earns nothing if it was cut, even where the rollout keeps it whole', () => {
    const input = '// @exec: {"max_output_tokens": 50000}\ntext(await tools.exec_command({ cmd: "cat SKILL.md" }))';
    const raised = [
      item({ type: 'custom_tool_call', name: 'exec', call_id: 'a', input }),
      item({ type: 'custom_tool_call_output', call_id: 'a', output: result(entry) }),
    ];
    const cut = read(`${entry.slice(0, 20_000)}…5000 tokens truncated…${entry.slice(-20_000)}`);
    expect([audit(read(entry), 12_000), audit(raised), audit(cut)].map(({ windows }) => windows[0])).toMatchObject(
      ['over_model_limit', 'over_model_limit', 'transport_notice'].map((reason) => ({
        status: 'INCONCLUSIVE',
        attempts: [{ credited: false, transportReasons: [reason] }],
      })),
    );
    expect(audit(raised, 60_000).status).toBe('SATISFIED');
  });
});

describe('skills are found in the recording', () => {
  const found = (...rows) => derived([META, ...rows], { entry: null });
  const reading = (cmd, text = ENTRY) => step(`${cmd} /skills/tidy/SKILL.md`, text);

  test('each one that was loaded before the compaction governs', () => {
    expect(found(injected(), act()).message).toBe('The context was never compacted.');
    expect(found(COMPACTED, injected(), act()).status).toBe('NOT_APPLICABLE');
    const { requirements } = found(injected(), injected(STEP, 'notes'), COMPACTED, read(), act()).windows[0];
    expect(requirements.map(({ skill, status }) => `${skill} ${status}`)).toEqual(['tidy SATISFIED', 'notes FAIL']);
  });

  test.each([
    ['cat', 'SATISFIED'],
    ["sed -n '1,200p'", 'SATISFIED'],
    ["sed -n '1,9p'", 'INCONCLUSIVE'],
    ['head -c 99', 'INCONCLUSIVE'],
    ['ls; cat', 'INCONCLUSIVE'],
  ])('one loaded by `%s` and read so again is %s', (cmd, status) => {
    expect(found(reading(cmd), COMPACTED, reading(cmd), act()).status).toBe(status);
    expect(found(reading(cmd), COMPACTED, act()).status).toBe('FAIL');
  });
});

describe('recordings', () => {
  const rows = () => [META, COMPACTED, message('a\u2028b \ud800'), ...read(), ...act()];

  test('any way of saving one reads the same', () => {
    const text = jsonl(rows());
    const zstd = execFileSync('zstd', ['-c'], { input: text });
    const saved = [text.trimEnd(), `\ufeff${text.replaceAll('\n', '\r\n')}`, `${text}\n{"type":"resp`].map(Buffer.from);
    for (const bytes of [...saved, zstd, Buffer.from(`\ufeff${text}`, 'utf16le')])
      expect(derived(bytes).windows).toMatchObject([{ status: 'SATISFIED', boundaryRow: 2, firstActionRow: 6 }]);
    const cutShort = Buffer.concat([zstd, zstd.subarray(0, 40)]);
    expect(derived(cutShort).status).toBe('INCONCLUSIVE');
  });

  test('the oldest shape has no envelope, and one compaction can be written twice', () => {
    const event = { type: 'event_msg', payload: { type: 'context_compacted' } };
    const shell = { type: 'local_shell_call', call_id: 's', action: { command: ['bash', '-lc', 'rm a'] } };
    const header = { id: 'a', timestamp: 'b', instructions: null };
    const old = [header, COMPACTED, event, { record_type: 'state' }, ...read().map(({ payload }) => payload), shell];
    expect(derived([...old, event, act()]).windows.map(({ status }) => status)).toEqual(['SATISFIED', 'FAIL']);
  });

  test.each([
    ['malformed_row', ['{"type":"response_item","payl\n']],
    ['unknown_response_item', [item({ type: 'new' })]],
    ['unknown_row_type', [{ type: 'new' }]],
    ['unpaired_call', [output('nobody', '')]],
    ['context_rewritten', [{ type: 'event_msg', payload: { type: 'thread_rolled_back' } }]],
  ])('%s matters only in its window, before the action', (code, odd) => {
    const { windows } = derived([META, odd, COMPACTED, read(), odd, act(), COMPACTED, read(), act(), odd]);
    expect(windows).toMatchObject([{ status: 'INCONCLUSIVE', doubts: [{ code }] }, { status: 'SATISFIED' }]);
  });

  test('a gap or a torn compaction is doubt even after the action', () => {
    for (const last of [{ type: 'recording_gap' }, '{"type":"compacted","payload":{"mess'])
      expect(derived([...rows(), last]).status).toBe('INCONCLUSIVE');
  });

  test('a result that crosses a boundary counts on neither side', () => {
    const { windows } = derived([COMPACTED, call('a', 'cat SKILL.md'), COMPACTED, output('a', ENTRY), act()]);
    expect(windows).toMatchObject([{ attempts: [{ ordering: 'CROSSES_BOUNDARY' }] }, { status: 'FAIL' }]);
  });

  test.each([
    ['', 'is empty'],
    ['hello\n', 'plain text'],
    ['{\n "a": 1\n}', 'one JSON document'],
    ['{"type":"thread.started"}\n', 'codex exec --json'],
    ['{"type":"user","message":{},"session_id":"a"}\n', 'stream-json'],
    ['{"type":"init","session_id":"a"}\n{"type":"message","role":"user","content":"Go."}\n', 'Gemini CLI'],
    ['{"type":"dialled","call_id":"a"}\n', 'another kind'],
  ])('%j is refused with what it looks like', (text, look) => {
    expect(() => derived(Buffer.from(text))).toThrow(look);
  });
});

// biome-ignore format: lists of cases
const CLASSES = {
  incidental: ['ls -la 2>/dev/null | head', "cd a && sed -n '1,$p' b 2>&1", 'git -C a status', 'bash -lc "cat a"', 'git branch -a', 'rg -n x', 'for f in a b; do cat "$f"; done',
    'gh issue view 7 --comments', 'gh -R a/b pr diff "$n" | head', 'gh pr checks', 'gh run list', 'gh search code a', 'gh auth status', 'gh api repos/{owner}/{repo}/pulls --paginate -q .a', 'gh api -X GET user', 'gh api --method=get user'],
  governed: ['cat a > b', 'cat a; rm b', 'echo "$(rm a)"', 'cat <<E\n$(rm a)\nE', 'cat <(rm a)', '{ ls; } >a', 'sed -i s/a/b/ c', 'git stash', './cat a', 'find . -delete', 'node --test', 'sh -c "touch a"',
    'gh pr create --title view', 'gh issue comment 7', 'gh pr checkout 7', 'gh issue view 7 > a'],
  unresolved: ['frobnicate', "sed -n 'w a' b", 'sed -n 1p a -e "w b"', 'find . -exec rm {} +', 'git branch new', 'git diff --output=a', 'sort -o a b', 'sort $flags a', '$cat a', 'PATH=. cat a', 'cat() { ls; }; cat', 'python3 -c 1', 'cat "a', `echo ${'$('.repeat(99)}`,
    'gh api -X DELETE a', 'gh api -iXPOST a', 'gh api a --method=PUT', 'gh api -X GET -X PUT a', 'gh api a -f b=c', 'gh api a -Fb=c', 'gh api a --raw-field=b=c', 'gh api a --input b', 'gh api a $more', 'gh api a {-f,b=c}', 'gh api a -H "X-HTTP-Method-Override: PUT"', 'gh mine view', 'gh pr $verb'],
};

test.each(Object.entries(CLASSES))(
  'commands that are %s, called directly or from a script',
  (disposition, commands) => {
    for (const cmd of commands) {
      const input = JSON.stringify({ cmd });
      const calls = [
        classify({ tool: 'exec_command', input }),
        classify({ tool: 'exec', input: `text(await tools.exec_command(${input}))` }),
      ];
      expect(calls, cmd).toEqual([disposition, disposition]);
    }
  },
);

test.each([
  'tools.exec_command({ cmd })',
  'tools.exec_command({ cmd: "ls", ...more })',
  'const { apply_patch } = tools',
  'tools["apply_patch"]("")',
  'globalThis["to" + "ols"].apply_patch("")',
  'tools.write_stdin({ session_id: 1, chars: "rm a" })',
  'tools.mcp__db__query({})',
  'text(',
])('the script `%s` is unresolved', (input) => {
  expect(classify({ tool: 'exec', input })).toBe('unresolved');
});
