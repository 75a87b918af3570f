import { execFileSync } from 'node:child_process';
import { verify } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statementOf } from '../../src/evidence/bundle/statement.ts';
import { signStatement } from '../../src/evidence/signing/sign.ts';
import { parseSigners, verifyBundle } from '../../src/verify/verify.ts';
import { failure } from '../evidence/support.ts';
import { folderWith } from '../support/files.ts';
import { pemKey, sshKey } from './keys.ts';
import { noteBundle, resealed } from './support.ts';

const signersOf = (text) => parseSigners(Buffer.from(text), 'signers');

async function signed(key) {
  const bundle = await noteBundle();
  const signature = await signStatement(statementOf(bundle), key.file);
  const payload = Buffer.from(signature.payload, 'base64');
  const message = `DSSEv1 28 application/vnd.in-toto+json ${payload.length} ${payload}`;
  return { bundle: { ...bundle, signature }, payload, message, sig: signature.signatures[0].sig };
}

test.each([
  ['PEM', () => pemKey()],
  ['SSH Ed25519', () => sshKey('ed25519')],
  ['SSH ECDSA', () => sshKey('ecdsa')],
  ['SSH RSA', () => sshKey('rsa', '-b', '2048')],
])('a %s signature holds for its signer and contents only', async (_, makeKey) => {
  const key = makeKey();
  const { bundle, sig } = await signed(key);
  const check = async (changed, trusted = key) => {
    const { status, signature } = await verifyBundle(changed, trusted ? signersOf(trusted.public) : []);
    return `${status} ${signature.status}`;
  };
  const withEnvelope = (parts) => ({ ...bundle, signature: { ...bundle.signature, ...parts } });
  expect(await check(bundle)).toBe('verified trusted');
  expect(await check(bundle, null)).toBe('verified unknown-signer');
  expect(await check(bundle, pemKey())).toBe('failed unknown-signer');
  expect(await check({ ...bundle, signature: undefined })).toBe('failed unsigned');
  const urlSafe = Buffer.from(sig, 'base64').toString('base64url');
  expect(await check(withEnvelope({ signatures: [{ keyid: 'a hint', sig: urlSafe }] }))).toBe('verified trusted');
  expect(await check(withEnvelope({ payloadType: 'text/plain' }))).toBe('failed invalid');

  const edited = structuredClone(bundle);
  edited.records[0].title = 'another title';
  expect(await check(resealed(edited), null)).toBe('failed invalid');
  edited.signature.payload = btoa(JSON.stringify(statementOf(edited)));
  expect(await check(edited)).toBe('failed invalid');
});

test('other tools accept the signatures', async () => {
  const pem = pemKey();
  const plain = await signed(pem);
  expect(verify(null, Buffer.from(plain.message), pem.public, Buffer.from(plain.sig, 'base64'))).toBe(true);
  expect(JSON.parse(plain.payload)).toMatchObject({
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ digest: { sha256: plain.bundle.digest } }],
  });

  const key = sshKey('ed25519');
  const { bundle, message, sig } = await signed(key);
  const cwd = folderWith({
    allowed: `ci@example.com ${key.public}`,
    sig: `-----BEGIN SSH SIGNATURE-----\n${sig}\n-----END SSH SIGNATURE-----\n`,
  });
  const args = '-Y verify -f allowed -I ci@example.com -n crashtest -s sig'.split(' ');
  const said = execFileSync('ssh-keygen', args, { cwd, input: message, encoding: 'utf8' });
  expect(said).toContain((await verifyBundle(bundle)).signature.fingerprint);

  const forGit = execFileSync('ssh-keygen', ['-q', '-Y', 'sign', '-f', key.file, '-n', 'git'], { input: message });
  bundle.signature.signatures[0].sig = String(forGit).replace(/-----.*|\n/g, '');
  expect((await verifyBundle(bundle)).signature.status).toBe('invalid');
});

test('a signers file is read as OpenSSH reads it, or refused', () => {
  const key = sshKey('ed25519').public.trim();
  const lines = [
    '\ufeff# team',
    `a@x ${key}`,
    `b@x namespaces="git,crash*" ${key}`,
    `c@x namespaces="git" ${key}`,
    key,
  ];
  expect(signersOf(lines.join('\r\n')).map(({ name }) => name)).toEqual(['a@x', 'b@x', 'ci@example.com']);
  for (const [text, message] of [
    [`a@x namespaces="*,!crashtest" ${key}`, 'No key here may sign'],
    [`\na@x valid-before="20200101" ${key}`, 'signers:2: The only option'],
    ['ssh-ed25519 AAAA', 'holds no public key'],
    [pemKey().secret, 'private key'],
    [pemKey('ed448').public, 'not an Ed25519 key'],
  ]) {
    expect(() => signersOf(text)).toThrow(failure('bad-signers', message));
  }
});

test('a key that cannot sign is explained', async () => {
  const statement = statementOf(await noteBundle());
  await expect(signStatement(statement, pemKey('ed448').file)).rejects.toThrow(failure('bad-key', 'is ed448'));
  const text = join(folderWith({ key: 'hello' }), 'key');
  await expect(signStatement(statement, text)).rejects.toThrow(failure('bad-key', 'not a private key'));
});
