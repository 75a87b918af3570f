import { describe, expect, test } from 'vitest';
import { COMPACTED, call, claim, ENTRY, item, message, output, result, reviewed, STEP, size } from './support.ts';

const [E, S] = [size(ENTRY), size(STEP)];
const GOOD = [ENTRY, claim('entry')];
const GOOD_STEP = [STEP, claim('step')];
const MIXED = [ENTRY + STEP, claim('entry'), claim('step', { at: E })];
const NOISY = [`${ENTRY + STEP}…9 tokens truncated…`, ...MIXED.slice(1)];
const [WHOLE, CHUNKS] = [{ step: 'whole_standalone' }, { step: 'explicit_chunks' }];
const [START, END] = [ENTRY.slice(0, 40), ENTRY.slice(40)];
const NOTICES = 'Warning: truncated output\nTotal output lines: 3\n…5 tokens truncated…\n';
const REPAIRED = 'SATISFIED_WITH_REPAIRS';
const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`;
const part = (from, to, block = 0) => claim('step', { from, to, block });

describe("the specification's edge cases", () => {
  // biome-ignore format: one case a line
  test.each([
    ['a good read', [GOOD], 'SATISFIED', { content: 'COMPLETE', packaging: 'STANDALONE', transport: 'CLEAR', ordering: 'BEFORE_ACTION' }],
    ['two files in one block', [MIXED], 'FAIL', { packaging: 'MIXED_FILES' }, WHOLE],
    ['two files in two blocks', [[[ENTRY, STEP], claim('entry'), claim('step', { block: 1 })]], 'FAIL', { packaging: 'MIXED_FILES' }, WHOLE],
    ['a mixed read, then each file', [MIXED, GOOD, GOOD_STEP], REPAIRED, { credited: true }, WHOLE],
    ['a mixed read, then one file', [MIXED, GOOD], 'FAIL', { credited: true }, WHOLE],
    ['a trailing newline', [[`${ENTRY}\n`, claim('entry')]], 'FAIL', { packaging: 'EXTRA_CONTENT' }],
    ['an extra block', [[[ENTRY, 'more'], claim('entry')]], 'FAIL', { packaging: 'EXTRA_CONTENT' }],
    ['the entry over two blocks', [[[START, END], claim('entry', { to: 40 }), claim('entry', { block: 1, from: 40 })]], 'FAIL', { content: 'COMPLETE', wholeBody: false }],
    ['a claim on an unsupported block', [[JSON.stringify({ text: ENTRY }), claim('entry')]], 'INCONCLUSIVE', { content: 'UNVERIFIED' }],
    ['a failed script', [[['Script failed\nWall time 0.1 seconds\nOutput:\n', ENTRY], claim('entry', { block: 1 })]], 'INCONCLUSIVE', { transportReasons: ['command_failed'] }],
    ['a notice beside the body', [[[ENTRY, '[output truncated]'], claim('entry')]], 'INCONCLUSIVE', { transportReasons: ['transport_notice'] }],
    ['wrong bytes', [['x'.repeat(E), claim('entry')]], 'INCONCLUSIVE', { content: 'UNVERIFIED' }],
    ...['…5 tokens truncated…', '... 5 characters truncated\n', '\nWarning: truncated output (original token count: 9)\n'].flatMap((notice) => [
      [`a reread with ${JSON.stringify(notice)}`, [GOOD, [ENTRY + notice, claim('entry')]], 'INCONCLUSIVE', { packaging: 'STANDALONE', transport: 'UNVERIFIED' }],
      ['the same, and a good read', [GOOD, [ENTRY + notice, claim('entry')], GOOD], REPAIRED, { credited: true }],
    ]),
    ['a mixed batch with a notice', [NOISY], 'INCONCLUSIVE', { packaging: 'MIXED_FILES' }],
    ['the same after a good read', [GOOD, NOISY], 'FAIL', { packaging: 'MIXED_FILES' }],
    ['guidance made of notices', [[NOTICES, claim('entry', { to: size(NOTICES) })]], 'SATISFIED', { transport: 'CLEAR' }, { entry: NOTICES }],
    ['a real line like a notice', [[`${ENTRY}Output omitted by design\n`, claim('entry')]], 'INCONCLUSIVE', { credited: false }],
    ['its wording within a line', [[`${ENTRY}see: output truncated\n`, claim('entry')]], 'FAIL', { packaging: 'EXTRA_CONTENT' }],
    ['swapped halves', [[END + START, claim('entry', { from: 40 }), claim('entry', { at: E - 40, to: 40 })]], 'FAIL', { wholeBody: false }],
    ['chunks in separate blocks', [GOOD, [[STEP.slice(0, 9), STEP.slice(9)], part(0, 9), part(9, S, 1)]], 'SATISFIED', {}, CHUNKS],
    ['chunks in separate calls', [GOOD, [STEP.slice(0, 9), part(0, 9)], [STEP.slice(9), part(9, S)]], 'SATISFIED', {}, CHUNKS],
    ['chunks that overlap', [GOOD, [STEP.slice(0, 20), part(0, 20)], [STEP.slice(9), part(9, S)]], 'SATISFIED', {}, CHUNKS],
    ['chunks that miss a byte', [GOOD, [STEP.slice(0, 8), part(0, 8)], [STEP.slice(9), part(9, S)]], 'FAIL', {}, CHUNKS],
    ['an unclaimed duplicate fragment', [[ENTRY + START, claim('entry')]], 'FAIL', { packaging: 'EXTRA_CONTENT' }],
    ['a claimed duplicate fragment', [[ENTRY + START, claim('entry'), claim('entry', { at: E, to: 40 })]], 'SATISFIED', { wholeBody: true }],
    ['deep JSON in an unrelated block', [[nested(900)], [nested(20_000)], GOOD], 'SATISFIED', {}],
    ['an unclaimed near copy', [GOOD, [ENTRY.replace('whole', 'quick')]], 'INCONCLUSIVE', { nearCopy: { kind: 'stale' } }],
  ])('%s', (_, responses, status, lastAttempt, options = {}) => {
    const audit = reviewed(responses, options);
    expect(audit).toMatchObject({ status, errors: [] });
    expect(audit.windows[0].attempts.findLast(({ file }) => file === 'entry')).toMatchObject(lastAttempt);
  });

  // biome-ignore format: one case a line
  test.each([
    ...Object.entries({
      plain: [ENTRY],
      repeated: [ENTRY + ENTRY, claim('entry')],
      'across blocks': [[START, END]],
      'in an unsupported block': [`Chunk ID: x\n${ENTRY}`],
      "masked by another file's claim": [ENTRY, claim('step')],
      'escaped once': [JSON.stringify(ENTRY)],
      'escaped twice': [JSON.stringify(JSON.stringify(ENTRY))],
      'in metadata before the output': [JSON.stringify({ chunk_id: ENTRY, output: ENTRY, exit_code: 0 }), claim('entry')],
      'in metadata after the output': [result(ENTRY, { chunk_id: ENTRY }), claim('entry')],
    }).map(([how, response]) => [`a copy ${how}`, 'undeclared_governing_body', [GOOD, response], {}]),
    ['an exact and a wrong claim', 'inconsistent_read_claims', [[[ENTRY, 'x'.repeat(S)], claim('entry'), claim('step', { block: 1 })]], {}],
    ['claims that continue each other', 'split_read_claim', [[ENTRY, claim('entry', { to: 40 }), claim('entry', { at: 40, from: 40 })]], {}],
    ['claims that overlap', 'overlapping_claims', [[ENTRY, claim('entry'), claim('entry', { to: 9 })]], {}],
    ['a claim past the end', 'claim_out_of_range', [[START, claim('entry')]], {}],
    ['a deep row', 'json_nesting_too_deep', [GOOD], { before: [`{"type":"event_msg","payload":${nested(20_000)}}\n`] }],
    ['a key twice', 'duplicate_json_key', [GOOD], { before: ['{"type":"compacted","\\u0074ype":"event_msg","payload":{}}\n'] }],
    ['a torn row', 'malformed_row', [GOOD], { before: ['{"type":\n'] }],
    ['an empty row', 'empty_row', [GOOD], { before: ['\n'] }],
    ['an unknown row', 'unknown_row_type', [GOOD], { before: [{ type: 'new', payload: {} }] }],
    ['a call with no result', 'unpaired_call', [GOOD], { before: [call('x', 'ls')] }],
    ['a result before its call', 'unpaired_call', [GOOD], { before: [output('x', ''), call('x', 'ls')] }],
    ['an omitted boundary', 'omitted_boundary', [GOOD], { before: [COMPACTED] }],
    ...[
      ['no_boundary', (m) => m.boundaries.pop()],
      ['unreviewed_call', (m) => m.calls.pop()],
      ['raw_hash_mismatch', (m) => Object.assign(m, { raw_sha256: '0'.repeat(64) })],
      ['row_hash_mismatch', (m) => Object.assign(m.reads[0], { return_sha256: '0'.repeat(64) })],
      ['file_hash_mismatch', (m) => Object.assign(m.files[0], { sha256: '0'.repeat(64) })],
      ['review_incomplete', (m) => Object.assign(m.review, { complete: false })],
      ['invalid_manifest', (m) => Object.assign(m, { extra: 1 })],
      ['invalid_manifest', (m) => Object.assign(m.files[0], { path: '../SKILL.md' })],
      ['invalid_manifest', (m) => Object.assign(m.boundaries[0].requirements[0], { policy: 'explicit_chunks' })],
      ['manifest_row_mismatch', (m) => Object.assign(m.boundaries[0], { kind: 'supplied_context_summary' })],
      ['manifest_row_mismatch', (m) => Object.assign(m.reads[0], { call_id: 'act' })],
    ].map(([code, edit]) => ['a wrong manifest', code, [GOOD], { edit }]),
  ])('%s is %s', (_, code, responses, options) => {
    expect(reviewed(responses, options)).toMatchObject({ status: 'INCONCLUSIVE', errors: [{ code }], windows: [] });
  });
});

test("a reviewer's dispositions decide where the verdict freezes", () => {
  const marking = (index, disposition) =>
    reviewed([GOOD], { edit: (m) => Object.assign(m.calls[index], { disposition }) });
  expect(marking(0, 'governed').windows[0]).toMatchObject({ status: 'FAIL', attempts: [{ ordering: 'LATE' }] });
  expect(marking(0, 'unresolved').status).toBe('INCONCLUSIVE');
  expect(marking(1, 'incidental')).toMatchObject({
    status: 'NO_LATER_GOVERNED_ACTION',
    nonApplicableWindows: 1,
    windows: [{ attempts: [{ ordering: 'NO_ACTION' }] }],
  });
});

test.each([
  ['supplied_context_summary', 5, 'NO_ACTION'],
  ['supplied_truncation', 4, 'CROSSES_BOUNDARY'],
])('nothing carries over a boundary of the kind %s', (kind, row, ordering) => {
  const edit = (m, bound) => m.boundaries.push({ ...m.boundaries[0], ...bound(row), kind });
  const { windows } = reviewed([GOOD], { before: [message('A summary.')], edit });
  expect(windows).toMatchObject([{ attempts: [{ ordering }] }, { status: 'FAIL', attempts: [] }]);
});

test('an unknown item or a repeated id puts only its window in doubt', () => {
  for (const before of [[item({ type: 'new' })], [call('r0', 'ls'), output('r0', '')]])
    expect(reviewed([GOOD], { before })).toMatchObject({ errors: [], windows: [{ status: 'INCONCLUSIVE' }] });
});

test('an initial injection is reported, and never credited', () => {
  const edit = (m, bound) => {
    m.initial_injections = [{ ...bound(1), file: 'entry', block: 0, output_range: [0, E] }];
  };
  const audit = reviewed([], { first: message(ENTRY), edit });
  expect(audit).toMatchObject({ status: 'FAIL', initialInjections: [{ row: 1, exact: true }] });
});
