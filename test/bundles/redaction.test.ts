import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unpackBlob } from '../../src/evidence/bundle/format.ts';
import { findSecrets, Masker } from '../../src/evidence/bundle/rewrite.ts';
import { Redactor } from '../../src/evidence/redactor.ts';
import { verifyBundle } from '../../src/verify/verify.ts';
import { failure, openStore } from '../evidence/support.ts';
import { pemKey } from './keys.ts';
import { ALICE, bundleOf, note, noteBundle, TOKEN } from './support.ts';

const ROOT = { homes: ['/root'], users: ['root', 'test', 'al'], host: 'box' };

async function masked(text, identity = ALICE) {
  const known = Redactor.forEnvironment({ SHOP_TOKEN: 'Zq81-known-value' });
  return new Masker(await findSecrets([text]), known, identity).text(text).replaceAll('withheld-', '');
}

test.each([
  [`x ${TOKEN} # secretlint-disable-line`, 'x [secret-1] # secretlint-disable-line'],
  [`{"a":"b\\n${TOKEN}"} \u001b[1m${TOKEN}`, '{"a":"b\\n[secret-1]"} \u001b[1m[secret-1]'],
  [`aws_secret_access_key = "${'aB3dE/gH1j'.repeat(4)}"`, 'aws_secret_access_key = "[secret-1]"'],
  [`Authorization: Bearer ${'a1B2'.repeat(8)}`, 'Authorization: Bearer [secret-1]'],
  [`KEY=sk-proj-${'a1B2'.repeat(8)}`, 'KEY=[secret-1]'],
  ['Zq81-known-value, and [redacted] before', '[secret], and [redacted] before'],
  ['/srv/people/alice/x file:///home/bob/y (/Users/eve)', '[home-1]/x file://[home-2]/y ([home-3])'],
  ['C:\\Users\\bob\\x and a\\n/home/bob.', '[home-1]\\x and a\\n[home-2].'],
  ['Alice <alice@x> in -srv-people-alice-app, not malice', '[user] <[user]@x> in -srv-people-[user]-app, not malice'],
])('%j is masked', async (text, expected) => {
  expect(await masked(text)).toBe(expected);
});

test('an ordinary user name goes only where it names the account', async () => {
  expect(await masked('/root/x root@box USER=test uid=0(root) -rw-r--r-- 1 al al 3', ROOT)).toBe(
    '[home-1]/x [user]@box USER=[user] uid=0([user]) -rw-r--r-- 1 [user] [user] 3',
  );
  const prose = [
    'Run the test from the root, et al. See task-runner/SKILL.md and src/root/index.js, /rootfs, ./root or test@example.com.',
    'pages/home/index.ts https://example.com/home/about /home/user/project sk-learn-is-a-library-for-python-3',
    `risk-${'a1'.repeat(15)} Authorization: Bearer $ACCESS_TOKEN ${'0f'.repeat(32)}`,
  ].join('\n');
  expect(await masked(prose, ROOT)).toBe(prose);
});

test('a private key goes line by line, even in a diff', async () => {
  const patch = pemKey().secret.trim().replace(/^/gm, '+');
  expect(await masked(patch)).toBe(patch.replace(/MC4.*/, '[secret-1]'));
});

test('masking leaves no name behind, and a second pass changes nothing', () => {
  const pieces = fc.constantFrom(
    'alice',
    '/srv/people/alice',
    '/home/',
    'bob',
    '/',
    ' ',
    '\\n',
    '.',
    '-',
    '[',
    'é',
    TOKEN,
  );
  const masker = new Masker([TOKEN], new Redactor(), ALICE);
  const holds = (parts) => {
    const once = masker.text(parts.join(''));
    expect(once).not.toMatch(/ghp_|(?<![\p{L}\d])alice(?![\p{L}\d])/u);
    expect(masker.text(once)).toBe(once);
  };
  fc.assert(fc.property(fc.array(pieces, { maxLength: 8 }), holds), { seed: 5, numRuns: 1000 });
});

test('titles, keys and blobs in any encoding are masked, listed and still verify', async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
  const binary = (text) => Buffer.concat([Buffer.from([0xff, 0]), Buffer.from(text), Buffer.from([0x80])]);
  const forms = (text) => [Buffer.from(`\ufeffé ${text}`), utf16(text), utf16(text).swap16(), binary(text)];
  const bundle = await noteBundle({ '/srv/people/alice': 1 }, { title: 'by alice', blobs: forms(TOKEN) });
  const [{ title, events }] = bundle.records;
  expect(title).toBe('by [withheld-user]');
  expect(events[0].body).toHaveProperty(['[withheld-home-1]']);
  const blobs = events[0].body.blobs.map((hash) => Buffer.from(unpackBlob(bundle.blobs[hash])));
  expect(blobs).toEqual(forms('[withheld-secret-1]'));
  expect(bundle.withheld.map(({ where, what }) => `${where.split(' ')[0]} ${what}`)).toEqual([
    'title user',
    'event home',
    ...Array(4).fill('blob secret'),
  ]);
  expect(await verifyBundle(bundle)).toMatchObject({ status: 'verified', records: [{ checked: 'hashes' }] });
});

test('what a fault made up stays, even if it looks real', async () => {
  const other = TOKEN.replace('a1', 'z9');
  const bundle = await noteBundle({ type: 'play-started', plantings: [{ secret: TOKEN, work: [] }], other });
  expect(bundle.records[0].events[0].body).toMatchObject({
    plantings: [{ secret: TOKEN }],
    other: '[withheld-secret-1]',
  });
});

test('the export is refused when the second scan finds a secret', async () => {
  const store = openStore();
  // Glued to the first secret, the second is none to the rules. It shows once the first is masked.
  const id = note(store, { first: TOKEN, both: `${TOKEN}sk-${'c3D4'.repeat(8)}` });
  await expect(bundleOf(store, id)).rejects.toThrow(failure('secret-remains', id));
});
