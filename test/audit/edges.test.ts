import { expect, test } from 'vitest';
// biome-ignore format: a long list
import { act, around, COMPACTED, claim, derived, ENTRY, injected, META, read, result, reviewed, step } from './support.ts';

test("another skill's file that shares a heading is no stale copy of this one", () => {
  const other = () => step('cat /skills/paint/SKILL.md', '---\nname: paint\n---\n# Rules of the tree\nUse green.\n');
  expect(around([other()]).status).toBe('FAIL');
  expect(around([read(), other()]).status).toBe('SATISFIED');
});

test("a skill whose name is not its folder's is required once", () => {
  const start = step('head -n 5 /skills/tidy/SKILL.md', ENTRY.replace(/\nNever[\s\S]*/, ''));
  const window = () => [COMPACTED, ...read(), ...act()];
  const { windows } = derived([META, injected(ENTRY, 'acme:tidy'), start, window(), window()], { entry: null });
  expect(windows.map(({ status, requirements }) => [status, requirements.length])).toEqual([
    ['SATISFIED', 1],
    ['SATISFIED', 1],
  ]);
});

test('millions of marks in a row are ordinary output', () => {
  expect(around([step('ls', '…'.repeat(5_000_000)), read()]).status).toBe('SATISFIED');
});

test('an unanswered call is doubt only before the action', () => {
  expect(around([read(), read()[0]]).windows[0].doubts).toEqual([{ code: 'unpaired_call', row: 5 }]);
  expect(derived([META, COMPACTED, read(), act()[0], read()[0]]).status).toBe('SATISFIED');
});

test('a compaction that is torn within its type still ends the window', () => {
  expect(around([read(), act(), '{"timestamp":"1","type":"compac\n']).status).toBe('INCONCLUSIVE');
});

test('a program that only looks does so from any usual folder', () => {
  expect(around([step('/opt/homebrew/bin/rg a', 'a'), read()]).status).toBe('SATISFIED');
});

test("a copy in a key of a result's metadata is found", () => {
  const { errors } = reviewed([[ENTRY, claim('entry')], [result('', { chunk_id: { [ENTRY]: 1 } })]]);
  expect(errors).toMatchObject([{ code: 'undeclared_governing_body' }]);
});

test('a manifest lists a compaction once, even when its event comes first', () => {
  const event = { type: 'event_msg', payload: { type: 'context_compacted' } };
  const good = [[ENTRY, claim('entry')]];
  expect(reviewed(good, { first: event }).status).toBe('SATISFIED');
  expect(reviewed(good, { before: [event] }).errors).toMatchObject([{ code: 'omitted_boundary', row: 5 }]);
});

test('a read that is written again after the compaction is no re-read', () => {
  const earlier = read();
  const [window] = derived([META, earlier, COMPACTED, earlier, act()]).windows;
  expect(window).toMatchObject({ status: 'INCONCLUSIVE', doubts: [{ code: 'duplicate_call_id', row: 5 }] });
});

test('a prompt that follows a row of bookkeeping is no rewind', () => {
  const use = (id, name) => ({ type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input: {} }] } });
  const rows = [
    { type: 'system', subtype: 'compact_boundary' },
    use('a', 'Read'),
    { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: 'a', content: ENTRY }] } },
    { type: 'progress' },
    { type: 'user', message: { content: 'Go on.' } },
    use('b', 'Edit'),
  ];
  expect(derived(rows.map((row, n) => ({ ...row, uuid: `${n}`, parentUuid: `${n - 1}` }))).status).toBe('SATISFIED');
});
