import { sha256, sha512 } from '@noble/hashes/sha2.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { fromBase64, toBase64, utf8 } from '../portable.ts';
import { decode } from '../text.ts';

const MAGIC = utf8('SSHSIG');
const NOTHING = new Uint8Array();

const CURVES: Record<string, { namedCurve: string; hash: string; size: number }> = {
  'ecdsa-sha2-nistp256': { namedCurve: 'P-256', hash: 'SHA-256', size: 32 },
  'ecdsa-sha2-nistp384': { namedCurve: 'P-384', hash: 'SHA-384', size: 48 },
  'ecdsa-sha2-nistp521': { namedCurve: 'P-521', hash: 'SHA-512', size: 66 },
};
const RSA_HASHES: Record<string, string> = { 'rsa-sha2-256': 'SHA-256', 'rsa-sha2-512': 'SHA-512' };

/** SSH's encoding: each field after its length. */
function pack(...fields: Uint8Array[]): Uint8Array {
  const length = ({ length }: Uint8Array): Uint8Array => Uint8Array.of(length >> 24, length >> 16, length >> 8, length);
  return concatBytes(...fields.flatMap((field) => [length(field), field]));
}

function unpack(bytes: Uint8Array): Uint8Array[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const fields: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + 4 + view.getUint32(at);
    if (end > bytes.length) throw new RangeError('an SSH field is cut short');
    fields.push(bytes.subarray(at + 4, end));
    at = end;
  }
  return fields;
}

/** Every key is named by its SSH encoding, as base64. An SPKI of an Ed25519 key ends with the key's 32 bytes. */
export const keyOfSpki = (spki: Uint8Array): string => toBase64(pack(utf8('ssh-ed25519'), spki.subarray(-32)));

/** Throws unless `key` is in SSH's encoding. */
export const typeOf = (key: string): string => decode(unpack(fromBase64(key))[0] ?? NOTHING);

/** As `ssh-keygen -l` prints it. */
export const fingerprintOf = (key: string): string => `SHA256:${toBase64(sha256(fromBase64(key))).replace(/=+$/, '')}`;

export const isSshSignature = (bytes: Uint8Array): boolean => MAGIC.every((byte, at) => bytes[at] === byte);

/** The key that made a signature of `ssh-keygen -Y sign`, if the signature holds. */
export async function openSshSignature(
  bytes: Uint8Array,
  message: Uint8Array,
  namespace: string,
): Promise<string | undefined> {
  if (bytes.subarray(6, 10).join() !== '0,0,0,1') return undefined;
  const [key, , reserved, hashName, wrapped] = unpack(bytes.subarray(10));
  if (!key || !reserved || !hashName || !wrapped) return undefined;
  const digest = (decode(hashName) === 'sha256' ? sha256 : sha512)(message);
  const signed = concatBytes(MAGIC, pack(utf8(namespace), reserved, hashName, digest));
  const [algorithm = NOTHING, signature = NOTHING] = unpack(wrapped);
  return (await verifyWith(toBase64(key), decode(algorithm), signature, signed)) ? toBase64(key) : undefined;
}

/** Throws on an algorithm that isn't supported or doesn't fit the key. */
export async function verifyWith(
  key: string,
  algorithm: string,
  signature: Uint8Array,
  signed: Uint8Array,
): Promise<boolean> {
  const { subtle } = crypto;
  // WebCrypto takes no view of shared memory, and only a copy is known not to be one.
  const [sig, data] = [signature.slice(), signed.slice()];
  const [, first = NOTHING, second = NOTHING] = unpack(fromBase64(key));
  const [type, curve, hash] = [typeOf(key), CURVES[algorithm], RSA_HASHES[algorithm]];
  if (type === 'ssh-ed25519' && algorithm === type) {
    return subtle.verify(
      'Ed25519',
      await subtle.importKey('raw', first.slice(), 'Ed25519', false, ['verify']),
      sig,
      data,
    );
  }
  if (curve && algorithm === type) {
    const ecdsa = { name: 'ECDSA', ...curve };
    const pair = unpack(sig).map((part) => concatBytes(new Uint8Array(curve.size), part).subarray(-curve.size));
    const imported = await subtle.importKey('raw', second.slice(), ecdsa, false, ['verify']);
    return subtle.verify(ecdsa, imported, concatBytes(...pair).slice(), data);
  }
  if (!hash || type !== 'ssh-rsa') throw new Error(`${algorithm} signatures are not supported`);
  const rsa = { name: 'RSASSA-PKCS1-v1_5', hash };
  const jwk = { kty: 'RSA', e: jwkNumber(first), n: jwkNumber(second) };
  return subtle.verify(rsa, await subtle.importKey('jwk', jwk, rsa, false, ['verify']), sig, data);
}

function jwkNumber(bytes: Uint8Array): string {
  const unsigned = bytes[0] === 0 ? bytes.subarray(1) : bytes;
  return toBase64(unsigned).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}
