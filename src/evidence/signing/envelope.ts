import { concatBytes } from '@noble/hashes/utils.js';
import { z } from 'zod';
import { fromBase64, utf8 } from '../portable.ts';
import { decode } from '../text.ts';
import { isSshSignature, openSshSignature, verifyWith } from './ssh.ts';

export const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
export const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';

/** Keeps an SSH signature that was made for something else, such as a commit, from counting here. */
export const SSH_NAMESPACE = 'crashtest';

/** DSSE 1.0. Our `keyid` is the public key as OpenSSH writes it, so that a signature can be checked with no key file. */
export const envelopeSchema = z.object({
  payload: z.string(),
  payloadType: z.string(),
  signatures: z.array(z.object({ keyid: z.string().optional(), sig: z.string() })).max(16),
});

const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.array(z.object({ name: z.string().optional(), digest: z.record(z.string(), z.string()) })),
  predicateType: z.string(),
  predicate: z.unknown().optional(),
});

export type Envelope = z.infer<typeof envelopeSchema>;
export type Statement = z.infer<typeof statementSchema>;

/** The bytes that are signed. */
export function signedBytes(payload: Uint8Array): Uint8Array {
  return concatBytes(utf8(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `), payload);
}

/** The statement and the distinct keys that signed it, or what is wrong. Keys are in SSH's encoding, as base64. */
export async function openEnvelope(
  envelope: Envelope,
  knownKeys: readonly string[],
): Promise<{ statement: Statement; keys: string[] } | { problem: string }> {
  if (envelope.payloadType !== PAYLOAD_TYPE) return { problem: 'what it signs is not an in-toto statement' };
  try {
    const payload = fromBase64(envelope.payload);
    const keys = new Set<string>();
    for (const { keyid, sig } of envelope.signatures) {
      const candidates = [...(keyid?.split(' ').slice(1, 2) ?? []), ...knownKeys];
      const key = await signerOf(fromBase64(sig), signedBytes(payload), candidates);
      if (key) keys.add(key);
    }
    if (keys.size === 0) return { problem: 'it does not match the signed statement and key' };
    const { data } = statementSchema.safeParse(JSON.parse(decode(payload)));
    return data ? { statement: data, keys: [...keys] } : { problem: 'what it signs is not an in-toto statement' };
  } catch {
    return { problem: 'it is malformed, or its type of key is not supported here' };
  }
}

async function signerOf(signature: Uint8Array, message: Uint8Array, keys: string[]): Promise<string | undefined> {
  if (isSshSignature(signature)) return openSshSignature(signature, message, SSH_NAMESPACE);
  for (const key of keys) {
    // The first key is only a hint, and may be anything.
    if (await verifyWith(key, 'ssh-ed25519', signature, message).catch(() => false)) return key;
  }
  return undefined;
}
