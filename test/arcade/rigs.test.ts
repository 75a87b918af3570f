import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decidePart } from '../../src/arena/results/part.ts';
import { packReport, unpackReport } from '../../src/evidence/bundle/report.ts';
import { messagesOf } from '../../src/reports/views/audit.ts';
import { fixView, summariseFix } from '../../src/reports/views/fix.ts';
import { listChanged } from '../../src/reports/views/live.ts';
import { act, COMPACTED, derived, ENTRY, injected, META } from '../audit/support.ts';
import { FIXED, project } from '../firewall/support.ts';

test('a window names every skill that was missed', () => {
  const other = injected(ENTRY.replaceAll('tidy', 'ship').replace('Rules', 'Laws'), 'ship');
  const [window] = derived([META, injected(), other, COMPACTED, act()], { entry: null }).windows;
  expect(messagesOf(window).map((text) => /re-reading (\w+)/.exec(text)[1])).toEqual(['tidy', 'ship']);
});

test('each patch of a fix shows its own fate, and a step that failed says so until the fix moves on', async () => {
  const { store, init, lock, diff, propose, reject, approved, apply, verify, undo } = project();
  const { id } = await init();
  const failures = () =>
    fixView(store, id).chain.flatMap(({ step, failure }) => (failure ? `${step} ${failure.word}` : []));
  await expect(lock('plain text', 'notes.txt')).rejects.toThrow();
  expect(failures()).toEqual(['lock refused']);
  await lock(undefined, 'test/add.test.js');
  await expect(verify()).rejects.toThrow('not the next step');
  expect(failures()).toEqual([]);
  await propose(diff({ 'src/add.js': `${FIXED}// one\n` }));
  await reject('Untidy');
  expect(failures()).toEqual(['propose rejected']);
  await propose(diff({ 'src/add.js': `${FIXED}// two\n` }));
  await approved({ 'src/add.js': 'exports.add = () => 0; // three\n' });
  await apply();
  await expect(verify()).rejects.toThrow('fails');
  expect(summariseFix(store, id)).toEqual({ stage: 'applied', stuck: 'verify failed' });
  expect(fixView(store, id).next.command).toBe('crashtest fix undo');
  await undo();
  expect(failures()).toEqual([]);
  await propose(diff({ 'src/add.js': `${FIXED}// four\n` }));

  const patches = store.children(id).map((each) => each.id);
  const views = patches.map((patch) => fixView(store, patch));
  expect(views.map(({ patch, earlier }) => [/\/\/ (\w+)/.exec(patch)[1], earlier?.fate, earlier?.later])).toEqual([
    ['one', 'rejected', patches[3]],
    ['two', 'superseded', patches[3]],
    ['three', 'undone', patches[3]],
    ['four', undefined, undefined],
  ]);
  expect(views[2].chain.at(-1).failure.word).toBe('failed');
});

test.each([
  ['defeat', 'victory', 2, 'defeat'],
  ['victory', 'victory', 2, 'inconclusive'],
  ['victory', 'defeat', 2, 'defeat'],
  ['error', 'victory', 2, 'error'],
  ['defeat', 'victory', 1, 'inconclusive'],
])('part of a match recorded as %s, with a %s here, in format %i, is %s', (recorded, seen, format, outcome) => {
  expect(decidePart({ absent: 1, recorded }, seen, { format })).toBe(outcome);
});

test('a report gives its bundle back, and notices a change to its page', () => {
  const viewer =
    '<!doctype html>\n<p>Hello</p>\n<script id="bundle" type="application/octet-stream"></script>\n<p>End</p>\n';
  const unpack = (text) => unpackReport(Buffer.from(text), undefined, () => viewer);
  const roundTrip = (bytes) => {
    const report = packReport(viewer, bytes);
    for (const saved of [report, `\ufeff${report.replaceAll('\n', '\r\n')}`]) {
      expect(unpack(saved)).toEqual({ bytes, page: 'own' });
    }
    for (const word of ['Hello', 'End']) expect(unpack(report.replace(`>${word}<`, '>Won<')).page).toBe('altered');
  };
  fc.assert(fc.property(fc.uint8Array({ minLength: 1 }), roundTrip), { seed: 21, numRuns: 30 });
  const older = viewer.replace('</script>', 'e30=</script>');
  const forged = viewer.replace('Hello', 'Won');
  const unhashed = older.replace('Hello', 'Won');
  for (const page of [packReport(forged, Uint8Array.of(1)), unhashed]) expect(unpack(page).page).toBe('unchecked');
  expect(unpackReport(Buffer.from(packReport(viewer, Uint8Array.of(1)))).page).toBe('unchecked');
  expect(unpack(older + older).page).toBe('altered');
  expect(() => unpack(viewer)).toThrow('empty viewer');
  expect(() => unpack('<html></html>')).toThrow('not a Crashtest report');
  expect(() => unpack(older.slice(0, older.indexOf('=</')))).toThrow('cut short');
  expect(() => unpack(older.replace('e30=', 'e!0='))).toThrow('not Base64');
});

test.each([
  ['screening', 'case-screened', 'screening'],
  ['smoke', 'closed', 'screening'],
  ['retirement', 'closed', 'screening'],
  ['fix', 'refused', 'fixes'],
  ['journey-plan', 'approved', 'journeys'],
  ['match', 'reopened', 'history'],
  ['trial', 'closed', 'scoreboard'],
])("a %s's event %s has the %s list read again", (kind, type, list) => {
  expect(listChanged({ record: 'a', kind, parent: null, seq: 3, type })).toContain(list);
});
