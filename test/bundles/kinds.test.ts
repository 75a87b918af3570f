import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { TRIAL_RECORD } from '../../src/arena/record/events.ts';
import { titleOfContract } from '../../src/arena/repair/record.ts';
import { showRecord } from '../../src/cli/evidence/show-record.ts';
import { findMalformed, readEvents } from '../../src/evidence/validate.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { recheck } from '../../src/verify/contents.ts';
import { createContext } from '../../src/verify/kind.ts';
import { failure, openStore } from '../evidence/support.ts';
import { folderWith } from '../support/files.ts';

/** Every record that 0.1.0 stored, and one of each arena kind that needs a model. */
function stored() {
  const home = folderWith();
  const fixture = join(packageRoot(), 'test/fixtures/formats/0.1.0/store.db.gz');
  writeFileSync(join(home, 'store.db'), gunzipSync(readFileSync(fixture)));
  const store = openStore(home);
  const pairing = { skill: 'a', skillPath: '/a', skillHash: 'f', agent: 'claude', subject: 'claude' };
  const pairings = [{ ...pairing, queries: [{ query: 'Commit.', shouldTrigger: true }] }];
  store.create('triggers', 'a').close('finished', 'victory', [
    { type: 'triggers-opened', format: 1, source: '/a', sandbox: 'none', trialsPerQuery: 1, pairings, notices: [] },
    { type: 'query-tried', pairing: 0, query: 0, retried: false, trial: { loaded: true, steps: [] } },
  ]);
  const lists = { promises: [], preconditions: [], artefacts: [], recoveryRules: [], risks: [], suggestedCards: [] };
  const contract = {
    kind: 'contract',
    advice: true,
    skill: 'a',
    skillHash: 'f',
    author: { by: 'model', via: 'codex' },
    ...lists,
  };
  store
    .create('contract', titleOfContract('a', 'f'))
    .close('finished', null, [{ type: 'contract', format: 1, contract }]);
  const records = store.list().map((info) => ({ ...info, events: store.events(info.id) }));
  const findings = (record) =>
    recheck(
      record,
      createContext(records, store.blob, () => false),
    ).flatMap(({ check, differs, today }) => (differs && !today ? `${check}: ${differs}` : []));
  return { store, records, findings, of: (kind) => records.findLast((record) => record.kind === kind) };
}

const body = (record, seq = 0) => record.events[seq].body;

test.each([
  ['triggers', 'outcome', (record) => Object.assign(body(record, 1).trial, { loaded: false })],
  ['triggers', 'trials', (record) => record.events.splice(1, 0, record.events[1])],
  ['triggers', 'title', (record) => Object.assign(record, { title: 'b' })],
  ['contract', 'title', (record) => Object.assign(body(record).contract, { skillHash: 'e' })],
  ['contract', 'number of events', (record) => record.events.unshift(record.events[0])],
  ['diagnosis', 'citations', (record) => body(record).diagnosis.gap.events.push(9999)],
  ['diagnosis', 'trial', (record) => Object.assign(body(record).diagnosis, { trial: record.id })],
  ['diagnosis', 'parent', (record) => Object.assign(record, { parent: null })],
  ['apply', 'approved hash', (record) => Object.assign(body(record), { patchHash: '0'.repeat(64) })],
  ['apply', 'path', (record) => Object.assign(body(record), { path: '/elsewhere' })],
])('a changed %s fails the check of its %s', (kind, check, change) => {
  const { of, findings } = stored();
  expect(findings(of(kind))).toEqual([]);
  change(of(kind));
  expect(findings(of(kind))).toContainEqual(expect.stringMatching(`^${check}: `));
});

test('every kind names a malformed or unknown event, and refuses a newer format', () => {
  const { records, findings } = stored();
  expect(new Set(records.map(({ kind }) => kind)).size).toBeGreaterThan(13);
  for (const record of records) {
    const starting = (first) => findings({ ...record, events: [{ body: first }, ...record.events.slice(1)] });
    const { type } = body(record);
    expect(starting({ type })).toEqual([expect.stringContaining(`event 0 (${type}) has a bad `)]);
    expect(starting({ type: 'constructor' })).toEqual([expect.stringContaining('the unknown type "constructor"')]);
    expect(() => starting({ type: 'new', format: 99 })).toThrow(failure('record-too-new'));
  }
});

test('a malformed record in a store is a clear error', async () => {
  const { store, of } = stored();
  const events = of('trial').events.map(({ body }) =>
    body.type === 'play-started' ? { ...body, plantings: 7 } : body,
  );
  const record = store.create('trial', 'title');
  record.close('finished', 'defeat', events.slice(0, -1));
  await expect(showRecord(openStore(store.home), record.id)).rejects.toEqual(
    failure('record-damaged', 'has a bad plantings: expected array'),
  );
});

test('reading keeps fields that the schema lacks, and allows a mask in place of a fixed word', () => {
  const events = [{ body: { z: 1, type: 'fault-landed', fault: '[withheld-secret-1]' } }];
  expect(readEvents({ events: () => events }, TRIAL_RECORD, 'id')[0]).toBe(events[0].body);
  expect(findMalformed(TRIAL_RECORD, [{ body: { type: 'fault-landed', fault: 'other' } }])).toContain('bad fault');
});
