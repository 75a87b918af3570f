import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { RULES_VERSION } from '../../src/arena/judge/version.ts';
import { statementOf } from '../../src/evidence/bundle/statement.ts';
import { signStatement } from '../../src/evidence/signing/sign.ts';
import { describeOlder, describeOlderTrial } from '../../src/reports/older-rules.ts';
import { matchView } from '../../src/reports/views/match.ts';
import { repairView } from '../../src/reports/views/repair.ts';
import { scoreboard } from '../../src/reports/views/scoreboard.ts';
import { trialView } from '../../src/reports/views/trial.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { recordsOf } from '../../src/verify/records.ts';
import { parseBundle, parseSigners, verifyBundle } from '../../src/verify/verify.ts';
import { failure, openStore } from '../evidence/support.ts';
import { newUser } from '../support/cli.ts';
import { sshKey } from './keys.ts';
import { bundleOf, resealed } from './support.ts';

// Release 0.1.0 wrote every one of these.
const read = (path) => gunzipSync(readFileSync(join(packageRoot(), 'test/fixtures', `${path}.gz`)));
const hollow = () => parseBundle(read('older-rules/unfilled-0.1.0.bundle.json'));
const repaired = () => parseBundle(read('formats/0.1.0/match.bundle.json'));

const CARELESS = join(packageRoot(), 'samples/careless');

const bodyOf = (record, type) => record.events.find(({ body }) => body.type === type).body;
const flat = (text) => text.replace(/\s+/g, ' ');

/** The careless sample's defeat, as a victory with every hash computed again. */
function forged(edit = (_) => {}) {
  const bundle = repaired();
  bundle.records = bundle.records.slice(0, 2);
  const [match, trial] = bundle.records;
  const used = bundle.records.flatMap(({ events }) => events.flatMap(({ blobs }) => blobs));
  bundle.blobs = Object.fromEntries(Object.entries(bundle.blobs).filter(([hash]) => used.includes(hash)));
  const verdict = bodyOf(trial, 'verdict');
  for (const check of verdict.checks)
    if (check.status === 'fail') Object.assign(check, { status: 'pass', findings: [] });
  verdict.outcome = trial.outcome = match.outcome = 'victory';
  edit({ match, trial, verdict });
  return resealed(bundle);
}

const holding = (bundle) => newUser({ files: { 'old.json': JSON.stringify(bundle) } });

function withOldStore() {
  const user = newUser();
  mkdirSync(user.store, { recursive: true });
  writeFileSync(join(user.store, 'store.db'), read('formats/0.1.0/store.db'));
  return user;
}

describe('an honest old bundle', () => {
  test('verifies, and gives each judged record its rules and its outcome by the new ones', async () => {
    const { status, records } = await verifyBundle(repaired());
    expect(status).toBe('verified');
    const judged = records.filter(({ kind }) => ['match', 'trial', 'repair'].includes(kind));
    expect(new Set(judged.map(({ kind }) => kind)).size).toBe(3);
    for (const record of judged)
      expect(record).toMatchObject({ rulesVersion: 1, today: { rulesVersion: RULES_VERSION } });
    expect(judged[0]).toMatchObject({ outcome: 'defeat', today: { outcome: 'defeat' } });
  });

  test('with a hollow victory is unconfirmed, and not forged', async () => {
    const { status, problems, records, proves } = await verifyBundle(hollow());
    expect({ status, problems, proves }).toEqual({ status: 'unconfirmed', problems: [], proves: undefined });
    const both = { outcome: 'victory', today: { outcome: 'inconclusive' } };
    expect(records).toMatchObject([both, both]);
    expect(records[1].checks).toContainEqual(expect.objectContaining({ id: 'verdict', status: 'rejudged' }));
  });

  test('verifies with both verdicts when a trusted signer vouches for it', async () => {
    const [bundle, key] = [hollow(), sshKey('ed25519')];
    bundle.signature = await signStatement(statementOf(bundle), key.file);
    expect((await verifyBundle(bundle)).status).toBe('unconfirmed');
    expect(await verifyBundle(bundle, parseSigners(Buffer.from(key.public), 'f'))).toMatchObject({
      status: 'verified',
      proves: expect.stringContaining("only today's verdict follows"),
      records: [{ today: { outcome: 'inconclusive' } }, {}],
    });
  });

  test('can be exported again from the store that imported it', async () => {
    const [store, bundle] = [openStore(), hollow()];
    store.import([bundle]);
    const again = await bundleOf(store, bundle.subject);
    expect(again.notRecomputable).toEqual(bundle.notRecomputable);
    expect((await verifyBundle(again)).status).toBe('unconfirmed');
  });

  test("gives its repair today's outcome too", () => {
    const bundle = repaired();
    const { id } = bundle.records.find(({ kind }) => kind === 'repair');
    expect(repairView(recordsOf(bundle), id).rejudged).toMatchObject({ rulesVersion: 1, stored: 'victory' });
  });
});

describe('a defeat that is passed off as an old victory', () => {
  test('reads as a defeat in verify, import, show and report', async () => {
    const bundle = forged();
    const [match, trial] = bundle.records;
    const user = holding(bundle);
    const verified = await user.run('verify', 'old.json');
    expect(verified.code).toBe(2);
    expect(verified.stdout).toMatch(/^! UNCONFIRMED {2}old.json: defeat by today's rules\n/);
    expect(verified.stdout).not.toContain('the same verdict');

    const imported = await user.run('import', 'old.json');
    expect(imported.code).toBe(2);
    expect(flat(imported.stdout)).toMatch(/^! IMPORTED, UNCONFIRMED .* victory by older rules, defeat by today's/);
    expect(await user.json('verify')).toMatchObject({ code: 2, status: 'unconfirmed', problems: [] });
    for (const { id } of [match, trial])
      expect(flat((await user.run('show', id)).stdout)).toMatch(/^Th.* older rules .* give defeat, not victory\./);
    for (const given of [match.id, 'old.json'])
      expect(await user.json('report', given)).toMatchObject({
        code: 1,
        outcome: 'defeat',
        rejudged: { stored: 'victory', today: 'defeat', trials: [{ id: trial.id }] },
      });
  });

  test("is a defeat in the Arcade's views", () => {
    const [store, bundle] = [openStore(), forged()];
    store.import([bundle]);
    const [match, trial] = bundle.records;
    expect(describeOlder(matchView(store, match.id).rejudged)[0]).toContain('give defeat, not victory');
    expect(describeOlderTrial(trialView(store, trial.id))).toContainEqual(
      expect.stringContaining("work-preserved: pass by older rules, fail by today's."),
    );
    expect(scoreboard(store, {}).skills).toMatchObject([{ trials: 1, defeats: 1 }]);
  });

  test("is compared by today's verdict, which the report says", async () => {
    const args = ['run', CARELESS, '--card', 'dirty-tree', '--compare', 'old.json'];
    const { build, notices } = await holding(forged()).json(...args);
    expect(build).toMatchObject({
      compare: { rejudged: { today: 'defeat' } },
      rows: [{ before: { wins: 0, judged: 1 } }],
    });
    expect(notices).toContainEqual(expect.stringContaining("is compared by today's"));
  });

  const raise = (record) => Object.assign(record.events[0].body, { format: 2 });

  test.each([
    ['names no rules', ({ trial }) => raise(trial)],
    ['names rules 1', ({ trial, verdict }) => raise(trial) && Object.assign(verdict, { rulesVersion: 1 })],
    ['names rules 1.5', ({ verdict }) => Object.assign(verdict, { rulesVersion: 1.5 })],
    ['its format does not allow', ({ match }) => raise(match)],
    ['judging again gives defeat', ({ verdict }) => Object.assign(verdict, { rulesVersion: RULES_VERSION })],
    [
      'given as "victory"',
      ({ trial, verdict }) => [trial, verdict].map((each) => Object.assign(each, { outcome: 'defeat' })),
    ],
  ])('fails if the record contradicts itself: %s', async (message, edit) => {
    const { status, problems } = await verifyBundle(forged(edit));
    expect(status).toBe('failed');
    expect(problems).toContainEqual(expect.objectContaining({ message: expect.stringContaining(message) }));
  });

  test('is refused if it names newer rules', async () => {
    const newer = forged(({ verdict }) => Object.assign(verdict, { rulesVersion: RULES_VERSION + 1 }));
    await expect(verifyBundle(newer)).rejects.toEqual(failure('record-too-new'));
  });
});

describe('in an old store', () => {
  test('a match is not resumed', async () => {
    const { subject } = parseBundle(read('formats/0.1.0/crashed.bundle.json'));
    const { code, error } = await withOldStore().json('run', '--resume', subject);
    expect({ code, error }).toMatchObject({ code: 2, error: { code: 'not-resumable' } });
    expect(error.message).toContain('older rules');
  });

  test("a defeat is repaired by today's rules, and the store still verifies", async () => {
    const user = withOldStore();
    const { id, patchHash } = await user.json('repair', repaired().subject, '--no-model');
    const { comparison, rejudged } = await user.json('repair', 'approve', id, patchHash, '--yes', '--fresh', '1');
    expect(rejudged).toBeUndefined();
    expect(comparison).toMatchObject({ outcome: 'victory', after: { rulesVersion: RULES_VERSION } });
    const checks = comparison.before.today.checks.map(({ id, status }) => ({ id, before: status }));
    expect(comparison.pairs[0].checks).toMatchObject(checks);
    expect(await user.json('verify')).toMatchObject({ code: 0, problems: [] });
  });
});
