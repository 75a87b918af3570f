import { attempt, CrashtestError } from '../../system/errors.ts';
import { fromBase64 } from '../portable.ts';
import { decode } from '../text.ts';
import { SSH_NAMESPACE } from './envelope.ts';
import { keyOfSpki, typeOf } from './ssh.ts';

export interface Signer {
  name: string;
  /** In SSH's encoding, as base64. */
  key: string;
}

const PEM = /-----BEGIN PUBLIC KEY-----([\s\S]*?)-----END PUBLIC KEY-----/g;
const ED25519_SPKI = /^MCowBQYDK2VwAyEA[A-Za-z\d+/]{43}=$/;
const LINE = /^(?:("[^"]*"|\S+)\s+(?:(\S.*?)\s+)?)??((?:ssh|ecdsa|sk)-\S+)\s+(AAAA\S+)\s*(.*)$/;

/** The keys in an OpenSSH allowed-signers file, a `.pub` file, or a file of Ed25519 public keys as PEM. */
export function parseSigners(bytes: Uint8Array, file: string): Signer[] {
  const refuse = (problem: string, line?: number): CrashtestError =>
    new CrashtestError('bad-signers', problem, {
      file,
      line,
      next: 'Give an allowed-signers file, an SSH public key, or an Ed25519 public key as PEM.',
    });
  const text = decode(bytes);
  if (text.includes('PRIVATE KEY-----')) throw refuse('This is a private key.');
  const signers = [...text.matchAll(PEM)].map(([, body = '']): Signer => {
    const spki = body.replace(/\s/g, '');
    if (!ED25519_SPKI.test(spki)) throw refuse('This PEM key is not an Ed25519 key.');
    return { name: file, key: keyOfSpki(fromBase64(spki)) };
  });
  const lines = text.replace(PEM, (block) => block.replace(/.+/g, '')).split(/\r\n?|\n/);
  for (const [index, line] of lines.map((each) => each.trim()).entries()) {
    if (line === '' || line.startsWith('#')) continue;
    const [, name, options, type, key = '', comment] = LINE.exec(line) ?? [];
    if (!type || attempt(() => typeOf(key)) !== type) throw refuse('This line holds no public key.', index + 1);
    const namespaces = options === undefined ? '*' : /^namespaces="([^"]*)"$/i.exec(options)?.[1];
    // Ignoring a limit, such as an expiry date, would trust the key more than its owner asked.
    if (namespaces === undefined) throw refuse('The only option that is supported is namespaces="...".', index + 1);
    if (admits(namespaces)) signers.push({ name: name?.replaceAll('"', '') || comment || file, key });
  }
  if (signers.length === 0) throw refuse(`No key here may sign in the namespace "${SSH_NAMESPACE}".`);
  return signers;
}

/** OpenSSH's pattern lists have `*`, `?` and a leading `!`. */
function admits(list: string): boolean {
  const fitting = list.split(',').filter((pattern) => {
    const plain = pattern.replace(/^!/, '').replace(/[^\w*?]/g, '#');
    return new RegExp(`^${plain.replace(/\*+/g, '.*').replaceAll('?', '.')}$`).test(SSH_NAMESPACE);
  });
  return fitting.length > 0 && !fitting.some((pattern) => pattern.startsWith('!'));
}
