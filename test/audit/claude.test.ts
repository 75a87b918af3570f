import { expect, test } from 'vitest';
import { BODY, derived, ENTRY, HEAD } from './support.ts';

let count = 0;
const row = (type, fields) => ({ type, sessionId: 's', uuid: `u${++count}`, ...fields });
const user = (content, more = {}) => row('user', { message: { role: 'user', content }, ...more });
const based = (body) => `Base directory for this skill: /skills/tidy\n\n${body}`;
const loaded = (body = BODY) => user([{ type: 'text', text: based(body) }], { isMeta: true });
const restored = (body) =>
  row('attachment', { attachment: { type: 'invoked_skills', skills: [{ content: based(body) }] } });
const COMPACTED = [row('system', { subtype: 'compact_boundary' }), user('So far.', { isCompactSummary: true })];
const CUT = `${BODY.slice(0, 50)}\n\n[... skill content truncated for compaction]`;

function use(name, input, content, { reply = `m${++count}`, details = {}, ...more } = {}) {
  const id = `t${++count}`;
  return [
    row('assistant', { message: { id: reply, content: [{ type: 'tool_use', id, name, input }] }, ...more }),
    user([{ type: 'tool_result', tool_use_id: id, content }], { toolUseResult: details, ...more }),
  ];
}
const numbered = (text, label = (n) => `${n}\t`) =>
  text
    .split('\n')
    .map((line, index) => label(index + 1) + line)
    .join('\n');
const read = (text = numbered(ENTRY), more?) => use('Read', { file_path: '/skills/tidy/SKILL.md' }, text, more);
const edit = (more?) => use('Edit', {}, 'Done.', more);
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
  ['an unknown tool', [read(), use('mcp__db__query', {}, ''), edit()], 'INCONCLUSIVE'],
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
