import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../src/evidence/redactor.ts';

const secret = fc.string({ unit: fc.constantFrom(...'XYZ01$&"\\\né😀'), minLength: 8 });
const filler = fc.string({ unit: fc.constantFrom(...'abc ü'), minLength: 1 });

function knowing(secrets) {
  const redactor = new Redactor();
  redactor.learn(secrets);
  return redactor;
}

test('a secret goes from text, bytes, JSON text and values, and the rest stays', () => {
  const property = fc.property(secret, filler, filler, (value, before, after) => {
    const redactor = knowing([value]);
    const [dirty, clean] = [value, '[redacted]'].map((middle) => before + middle + after + middle + after);
    const binary = (text) => Buffer.concat([Buffer.from([0xff, 0]), Buffer.from(text)]);
    expect(redactor.text(dirty)).toBe(clean);
    expect(redactor.text(JSON.stringify(dirty))).toBe(JSON.stringify(clean));
    expect(redactor.bytes(binary(dirty))).toEqual(binary(clean));
    expect(redactor.value({ [dirty]: [dirty, 1, null] })).toEqual({ [clean]: [clean, 1, null] });
  });
  fc.assert(property, { seed: 1 });
});

test('a secret that contains another goes whole, and short values stay', () => {
  expect(knowing(['12345678', 'ab12345678cd', 'true']).text('ab12345678cd true')).toBe('[redacted] true');
});

test.each([
  ['OPENAI_API_KEY', 'sk-made-up-0123456789'],
  ['DB_PASSWORD', 'swordfish'],
  ['MAIL_API_KEY', 'SG.madeUp0123.madeUp4567'],
  ['AWS_SECRET_ACCESS_KEY', '/madeUp0123456789+madeUp0123456789/abcde'],
])('learns %s', (name, value) => {
  expect(Redactor.forEnvironment({ [name]: value }).text(value)).toBe('[redacted]');
});

test.each([
  ['EDITOR', 'some-editor-0123456789'],
  ['SSH_KEY_FILE', '/keys/id_ed25519'],
  ['GIT_CONFIG_KEY_0', 'http.http2.sslVerify'],
  ['PYTHON_KEYRING_BACKEND', 'keyring.backends.null.Keyring'],
  ['TOKEN_SOURCE', 'keychain'],
])('leaves %s', (name, value) => {
  expect(Redactor.forEnvironment({ [name]: value }).text(value)).toBe(value);
});

test('learns the password in a URL', () => {
  const url = 'postgres://app:made-up-password@localhost/shop';
  expect(Redactor.forEnvironment({ DATABASE_URL: url }).text(url)).toBe('postgres://app:[redacted]@localhost/shop');
});
