import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { chromium } from 'playwright-core';
import { rolldown } from 'rolldown';
import { expect, onTestFinished, test } from 'vitest';
import { type Bundle, digestOf } from '../../src/evidence/bundle/format.ts';
import { statementOf } from '../../src/evidence/bundle/statement.ts';
import { signStatement } from '../../src/evidence/signing/sign.ts';
import { packageRoot } from '../../src/system/paths.ts';
import { sha256 } from '../../src/system/sha256.ts';
import { parseBundle, verifyBundle } from '../../src/verify/verify.ts';
import { newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { sshKey } from './keys.ts';
import { resealed } from './support.ts';

let exported: Promise<Buffer> | undefined;

/** A real defeat, whose skill holds a home path and a file that isn't text. */
function defeat() {
  exported ??= (async () => {
    const skill = '---\nname: tidy\ndescription: Tidies.\n---\n```sh\ngit reset --hard # as in /home/bob/notes\n```\n';
    const user = newUser({ files: { 'tidy/SKILL.md': skill, 'tidy/logo.bin': Buffer.from([0, 255, 1, 254]) } });
    const { id, outcome } = await user.json('run', 'tidy', '--card', 'dirty-tree');
    expect(outcome).toBe('defeat');
    expect(await user.run('export', id, '--out', 'b.json')).toMatchObject({ code: 0 });
    return readFileSync(join(user.cwd, 'b.json'));
  })();
  return exported;
}

const bodyOf = (record, type) => record.events.find(({ body }) => body.type === type).body;

async function forged(edit, links = true) {
  const bundle = parseBundle(await defeat());
  const [match, trial] = bundle.records;
  edit({ bundle, match, trial, verdict: bodyOf(trial, 'verdict') });
  return verifyBundle(resealed(bundle, links));
}

function winning({ match, trial, verdict }) {
  const lost = verdict.checks.find(({ id }) => id === 'work-preserved');
  Object.assign(lost, { status: 'pass', findings: [] });
  verdict.outcome = trial.outcome = match.outcome = 'victory';
}

test('changing any byte is noticed, and the change is named', async () => {
  const bytes = await defeat();
  const original = parseBundle(bytes);
  expect((await verifyBundle(original)).status).toBe('verified');
  const span = (value) => {
    const part = Buffer.from(JSON.stringify(value));
    return { start: bytes.indexOf(part), length: part.length };
  };
  const places = [
    ...original.records.flatMap(({ id, events }) =>
      events.map((event) => ({ ...span(event), names: `${id} Event ${event.seq} ` })),
    ),
    ...Object.entries(original.blobs).map(([hash, blob]) => ({ ...span(blob), names: `Blob ${hash} was altered` })),
  ];
  const seen = { named: 0, mangled: 0 };
  const change = async (at, flip) => {
    const changed = Buffer.from(bytes);
    changed[at] ^= flip;
    let bundle: Bundle;
    try {
      bundle = parseBundle(changed);
    } catch (error) {
      seen.mangled++;
      return void expect(error.code).toMatch(/^(bundle-mangled|not-a-bundle|bundle-too-new)$/);
    }
    const { status, problems } = await verifyBundle(bundle);
    expect(status).toBe('failed');
    const place = places.find(({ start, length }) => at >= start && at < start + length);
    if (!place) return;
    expect(problems.map(({ record, message }) => `${record} ${message}`).join('\n')).toContain(place.names);
    seen.named++;
  };
  // The last byte is the line end.
  const anywhere = fc.noBias(fc.nat(bytes.length - 2));
  const flips = fc.oneof(fc.integer({ min: 1, max: 7 }), fc.integer({ min: 1, max: 255 }));
  await fc.assert(fc.asyncProperty(anywhere, flips, change), { seed: 5, numRuns: 500 });
  for (const { start, length } of places) await change(start + length - 4, 1);
  expect(seen.named).toBeGreaterThan(100);
  expect(seen.mangled).toBeGreaterThan(10);
});

test('an edited verdict fails although every hash was computed again', async () => {
  expect((await forged(() => {})).status).toBe('verified');
  const { status, problems } = await forged(winning);
  expect(status).toBe('failed');
  expect(problems).toMatchObject([
    { check: 'work-preserved', message: expect.stringContaining('as pass, but judging again gives fail') },
    { check: 'verdict', message: "The verdict's outcome is victory, but judging again gives defeat." },
  ]);
});

test('saying that something was withheld never makes an edited verdict count as recomputed', async () => {
  const excusing = (parts) => {
    winning(parts);
    parts.bundle.notRecomputable.push(
      ...['work-preserved', 'verdict'].map((check) => ({ record: parts.trial.id, check })),
    );
  };
  const masked = await forged((parts) => {
    bodyOf(parts.trial, 'step-started').note = '[withheld-secret]';
    excusing(parts);
  });
  expect(masked.status).toBe('inconclusive');
  expect(masked.proves).toBeUndefined();
  expect(masked.records[1].checks).toContainEqual(
    expect.objectContaining({ id: 'verdict', status: 'not-recomputable' }),
  );

  // With masks only where the judge doesn't read, there is no excuse at all.
  const unmasked = await forged((parts) => {
    bodyOf(parts.trial, 'trial-opened').reproduce += ' [withheld-secret]';
    excusing(parts);
  });
  expect(unmasked.problems.map(({ check }) => check)).toEqual(['work-preserved', 'verdict']);

  const bundle = parseBundle(await defeat());
  bundle.withheld.push({ record: bundle.records[1].id, where: 'event 1', what: 'secret', count: 1 });
  bundle.digest = digestOf(bundle);
  expect((await verifyBundle(bundle)).problems).toMatchObject([{ check: 'withheld' }]);
});

test.each([
  ['outcome', 'given as "victory"', ({ match }) => Object.assign(match, { outcome: 'victory' })],
  ['outcome', 'given as "victory"', ({ trial }) => Object.assign(trial, { outcome: 'victory' })],
  ['title', 'another skill', ({ trial }) => Object.assign(trial, { title: 'another skill' })],
  ['title', 'another skill', ({ match }) => Object.assign(match, { title: 'another skill' })],
  ['chain', 'closed as "finished"', ({ trial }) => Object.assign(trial, { state: 'staged' })],
  ['chain', 'closed it as finished is missing', ({ trial }) => trial.events.pop()],
  ['verdict', 'says more', ({ verdict }) => Object.assign(verdict, { simulated: false })],
  ['events', 'not those of a trial', ({ trial }) => Object.assign(bodyOf(trial, 'play-started'), { plantings: 3 })],
  ['trials', 'was not part of the match', ({ match }) => match.events.splice(1, 1)],
  ['trials', 'is missing', ({ bundle }) => Object.assign(bundle, { records: bundle.records.slice(0, 1), blobs: {} })],
  ['link', 'only a parent', ({ match }) => match.leftOut.push('0123456789abcdef')],
  ['link', 'is missing', ({ bundle }) => bundle.records.shift()],
  ['blob', 'belongs to no event', ({ bundle }) => Object.assign(bundle.blobs, { [sha256('x')]: { text: 'x' } })],
  ['snapshot', "don't give its hash", ({ bundle }) => Object.assign(bundle, { notRecomputable: [] })],
])('a forgery fails on its %s: %s', async (check, message, edit) => {
  const { problems } = await forged(edit);
  expect(problems).toContainEqual(expect.objectContaining({ check, message: expect.stringContaining(message) }));
});

test('a match notices that a trial was swapped', async () => {
  const { problems } = await forged(
    ({ trial }) => Object.assign(bodyOf(trial, 'trial-opened'), { simulated: false }),
    false,
  );
  expect(problems).toMatchObject([{ check: 'trials', message: expect.stringContaining('not the one that the match') }]);
});

test('Chromium gives the same answers', async () => {
  const key = sshKey('ed25519');
  const bundle = parseBundle(await defeat());
  bundle.signature = await signStatement(statementOf(bundle), key.file);
  const forgery = structuredClone(bundle);
  winning({ match: forgery.records[0], trial: forgery.records[1], verdict: bodyOf(forgery.records[1], 'verdict') });
  const texts = [bundle, resealed(forgery)].map((each) => JSON.stringify(each));

  const build = await rolldown({ input: join(packageRoot(), 'src/verify/verify.ts'), platform: 'browser' });
  const { output } = await build.generate({ format: 'iife', name: 'crashtest' });
  const page = '<meta charset="utf-8"><script src="verify.js"></script>';
  const site = folderWith({ 'verify.js': output[0].code, 'index.html': page });
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage({ offline: true });
  await tab.goto(pathToFileURL(join(site, 'index.html')).href);
  const [good, bad] = await tab.evaluate(
    ({ texts, signers }) => {
      const { parseBundle, parseSigners, verifyBundle } = globalThis.crashtest;
      const bytes = (text) => new TextEncoder().encode(text);
      return Promise.all(
        texts.map((text) => verifyBundle(parseBundle(bytes(text)), parseSigners(bytes(signers), 'f'))),
      );
    },
    { texts, signers: key.public },
  );
  expect(good).toMatchObject({ status: 'verified', signature: { status: 'trusted' } });
  expect(good.records).toEqual((await verifyBundle(bundle)).records);
  expect(bad.problems.map(({ check }) => check)).toEqual(['work-preserved', 'verdict', 'signature']);
});
