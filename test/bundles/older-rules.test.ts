import { join } from 'node:path';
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
import { bundleSource } from '../../web/lib/bundle-source.ts';
import { failure, openStore } from '../evidence/support.ts';
import { newUser } from '../support/cli.ts';
import { sshKey } from './keys.ts';
import { read, repaired, withOldStore } from './older.ts';
import { bundleOf, resealed } from './support.ts';

const hollow = () => parseBundle(read('older-rules/unfilled-0.1.0.bundle.json'));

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

describe('an honest old bundle', () => {
  test('verifies, and gives each judged record its rules and its outcome by the new ones', async () => {
    const { status, records } = await verifyBundle(repaired());
    expect(status).toBe('verified');
    const judged = records.filter(({ kind }) => ['match', 'trial', 'repair'].includes(kind));
    expect(new Set(judged.map(({ kind }) => kind)).size).toBe(3);
    for (const record of judged)
      expect(record).toMatchObject({ rulesVersion: RULES_VERSION, recorded: { rulesVersion: 1 } });
    expect(judged[0]).toMatchObject({ outcome: 'defeat', recorded: { outcome: 'defeat' } });
  });

  test("with a hollow victory verifies, with today's outcome", async () => {
    const { status, problems, records, proves } = await verifyBundle(hollow());
    expect({ status, problems }).toEqual({ status: 'verified', problems: [] });
    expect(proves).toContain("only today's verdict follows");
    const both = { outcome: 'inconclusive', recorded: { rulesVersion: 1, outcome: 'victory' } };
    expect(records).toMatchObject([both, both]);
    expect(records[1].checks).toContainEqual(expect.objectContaining({ id: 'verdict', status: 'rejudged' }));
  });

  test("has today's outcome even if a trusted signer vouches for it", async () => {
    const [bundle, key] = [hollow(), sshKey('ed25519')];
    bundle.signature = await signStatement(statementOf(bundle), key.file);
    expect(await verifyBundle(bundle, parseSigners(Buffer.from(key.public), 'f'))).toMatchObject({
      status: 'verified',
      proves: expect.stringContaining("only today's verdict follows"),
      records: [{ outcome: 'inconclusive' }, { outcome: 'inconclusive' }],
    });
  });

  test('can be exported again from the store that imported it', async () => {
    const [store, bundle] = [openStore(), hollow()];
    store.import([bundle]);
    const again = await bundleOf(store, bundle.subject);
    expect(again.notRecomputable).toEqual(bundle.notRecomputable);
    expect((await verifyBundle(again)).status).toBe('verified');
  });

  test('gives no outcome to a match whose trials are left out', async () => {
    const bundle = hollow();
    const [match, trial] = bundle.records;
    const ended = match.events.findIndex(({ body }) => body.type === 'trial-ended');
    const other = structuredClone(match.events[ended]);
    other.body.trial = '0123456789abcdef';
    match.events.splice(ended, 0, other);
    match.leftOut = [other.body.trial];
    bundle.subject = trial.id;
    expect(await verifyBundle(resealed(bundle))).toMatchObject({
      status: 'verified',
      records: [{ outcome: null, recorded: { outcome: 'victory' } }, { outcome: 'inconclusive' }],
    });
  });

  test("is not joined with a shard of today's", async () => {
    const user = newUser({ files: { 'old.json': read('older-rules/shard-0.1.0.bundle.json').toString() } });
    const { id } = await user.json('run', CARELESS, '--card', 'dirty-tree', '--trials', '2', '--shard', '2/2');
    expect((await user.run('export', id, '--out', 'new.json')).code).toBe(0);
    expect(await user.json('report', 'old.json', 'new.json')).toMatchObject({ error: { code: 'not-one-match' } });
  });

  test("gives its repair today's outcome too", async () => {
    const bundle = repaired();
    const { id } = bundle.records.find(({ kind }) => kind === 'repair');
    expect(repairView(recordsOf(bundle), id).rejudged).toMatchObject({ rulesVersion: 1, stored: 'victory' });
    expect(repairView(recordsOf(bundle), id)).toMatchObject({
      resumable: false,
      comparison: { outcome: 'victory', pairs: [{ change: 'hazard-removed' }], rounds: { default: { planned: 0 } } },
    });
    const { outcome } = (await verifyBundle(bundle)).records.find((record) => record.id === id);
    expect(await bundleSource(bundle).read('repair', id, {})).toMatchObject({ comparison: { outcome } });
  });
});

describe('a defeat that is passed off as an old victory', () => {
  test('reads as a defeat in verify, import, show and report', async () => {
    const bundle = forged();
    const [match, trial] = bundle.records;
    const user = holding(bundle);
    const verified = await user.run('verify', 'old.json');
    const headline = "defeat by today's rules (older rules recorded victory, not recomputed)";
    expect(verified.code).toBe(0);
    expect(verified.stdout.split('\n')[0]).toBe(`✓ VERIFIED  old.json: ${headline}`);
    expect(verified.stdout).not.toContain('the same verdict');
    const imported = await user.run('import', 'old.json');
    expect(imported.code).toBe(0);
    expect(imported.stdout.split('\n')[0]).toBe(`✓ IMPORTED  2 new records from 1 bundle: ${headline}`);

    const lost = { outcome: 'defeat', recorded: { rulesVersion: 1, outcome: 'victory' } };
    const records = [lost, lost];
    expect(await user.json('verify', 'old.json')).toMatchObject({ code: 0, status: 'verified', records });
    expect(await user.json('import', 'old.json')).toMatchObject({ code: 0, bundles: [{ records }] });
    expect(await user.json('verify')).toMatchObject({ code: 0, status: 'verified', older: records });
    expect(flat((await user.run('verify')).stdout)).toContain(headline);
    expect(flat((await user.run('list')).stdout)).toMatch(/match victory\* .* trial victory\* .* \* Recorded by older/);
    for (const { id } of [match, trial])
      expect(flat((await user.run('show', id)).stdout)).toMatch(/^Th.* older rules .* give defeat, not victory\./);
    for (const given of [match.id, 'old.json'])
      expect(await user.json('report', given)).toMatchObject({
        code: 1,
        outcome: 'defeat',
        rejudged: { stored: 'victory', today: 'defeat', trials: [{ id: trial.id }] },
      });
  });

  test('has no outcome if it claims that the evidence was withheld', async () => {
    const bundle = forged(({ trial }) => {
      bodyOf(trial, 'step-started').command += ' # [withheld-secret-1]';
    });
    bundle.notRecomputable = [{ record: bundle.records[1].id, check: 'verdict' }];
    const unknown = { outcome: null, recorded: { outcome: 'victory' } };
    expect(await verifyBundle(resealed(bundle))).toMatchObject({ status: 'inconclusive', records: [unknown, unknown] });
  });

  test("is a defeat in the browser's verifier", async () => {
    const bundle = forged();
    const source = bundleSource(bundle);
    const [match, trial] = bundle.records;
    expect(await source.read('match', match.id, {})).toMatchObject({ outcome: 'defeat' });
    expect(await source.read('trial', trial.id, {})).toMatchObject({ outcome: 'defeat' });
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
});
