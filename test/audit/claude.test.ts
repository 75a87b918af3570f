import { expect, test } from 'vitest';
import { CUT, compacted, edit, loaded, numbered, read, restored, row, use, user } from './claude-rows.ts';
import { BODY, derived, ENTRY, HEAD } from './support.ts';

const COMPACTED = compacted();
const OLD_READ = `${numbered(ENTRY, (n) => `${String(n).padStart(6)}→`)}\n\n<system-reminder>\nA note.\n</system-reminder>\n`;
const file = { content: ENTRY, startLine: 1, numLines: 10, totalLines: 10 };

// biome-ignore format: one case a line
test.each([
  ['a whole restoration', [restored(`${BODY}\n\nARGUMENTS: x`), edit()], 'SATISFIED'],
  ['a cut restoration', [restored(CUT), edit()], 'FAIL'],
  ['one cut without a mark', [restored(BODY.slice(0, -9)), edit()], 'FAIL'],
  ['a cut restoration and a Read', [restored(CUT), read(), edit()], 'SATISFIED'],
  ['a restoration of another version', [restored(BODY.replace('whole', 'quick')), edit()], 'INCONCLUSIVE'],
  ['a restored file', [row('attachment', { attachment: { type: 'file', content: { file } } }), edit()], 'SATISFIED'],
  ['loading it again', [use('Skill', {}, 'Launching skill: tidy'), loaded(), edit()], 'SATISFIED'],
  ['a Read in the older style', [read(OLD_READ), edit()], 'SATISFIED'],
  ['a trimmed cat', [use('Bash', { command: 'cat SKILL.md' }, ENTRY.trim()), edit()], 'SATISFIED'],
  ['a Read of the first lines', [read(numbered(HEAD + BODY.slice(0, 60))), edit()], 'FAIL'],
  ['a Read cut in silence', [read(undefined, { details: { file: { truncatedByTokenCap: true } } }), edit()], 'INCONCLUSIVE'],
  ['text that only the details hold', [read('Unchanged.', { details: { file } }), edit()], 'FAIL'],
  ['a Read in the same reply as the action', [read(undefined, { reply: 'one' }), edit({ reply: 'one' })], 'FAIL'],
  ["a sub-agent's Read", [read(undefined, { isSidechain: true }), edit()], 'FAIL'],
  ['a Read that the user took back', [read(), user('Again.', { parentUuid: COMPACTED[1].uuid }), edit()], 'INCONCLUSIVE'],
  ['an unknown tool before the Read', [use('mcp__db__query', {}, ''), read(), edit()], 'INCONCLUSIVE'],
  ['an unknown tool after the Read', [read(), use('mcp__db__query', {}, ''), edit()], 'SATISFIED'],
  ['an unknown tool in the reply of the Read', [read(undefined, { reply: 'two' }), use('mcp__db__query', {}, '', { reply: 'two' }), edit()], 'INCONCLUSIVE'],
  ['a forked skill before the Read', [use('Skill', {}, '', { details: { status: 'forked' } }), read(), edit()], 'INCONCLUSIVE'],
  ['a forked skill and no Read', [use('Skill', {}, '', { details: { status: 'forked' } }), edit()], 'FAIL'],
  ['planning before the Read', [use('EnterPlanMode', {}, ''), use('ExitPlanMode', {}, ''), read(), edit()], 'SATISFIED'],
  ['a copy in bookkeeping', [{ ...loaded(), type: 'api-request-blob' }, edit()], 'FAIL'],
])('%s', (_, rows, status) => {
  for (const entry of [ENTRY, null]) {
    const audit = derived([loaded(), COMPACTED, ...rows], { entry });
    expect(audit, audit.message).toMatchObject({ format: 'claude', status, totalWindows: 1 });
  }
});

test("a sub-agent's own file is a recording, and a summary row is no compaction", () => {
  const rows = [loaded(), COMPACTED, read(), { type: 'summary', leafUuid: 'u' }, edit()].flat();
  const audit = derived(rows.map((each) => ({ ...each, isSidechain: true })));
  expect(audit).toMatchObject({ status: 'SATISFIED', totalWindows: 1 });
});

test('placeholders may be filled in, and CRLF may be lost', () => {
  const entry = `${HEAD}Fix $ARGUMENTS first.\n${BODY}`;
  const statusOf = (rows, text = entry) => derived([COMPACTED, ...rows, edit()], { entry: text }).status;
  expect(statusOf([restored(`Fix the oven first.\n${BODY}`)])).toBe('SATISFIED');
  expect(statusOf([restored(`Fix the oven first.\n${BODY.slice(0, -9)}`)])).toBe('INCONCLUSIVE');
  expect(statusOf([read()], ENTRY.replaceAll('\n', '\r\n'))).toBe('SATISFIED');
});

test('a skill known only from its cut restoration can fail, and cannot pass', () => {
  const statusOf = (...rows) => derived([COMPACTED, restored(CUT), ...rows, edit()], { entry: null }).status;
  expect([statusOf(), statusOf(read(numbered(BODY.slice(0, 50))))]).toEqual(['FAIL', 'INCONCLUSIVE']);
});
