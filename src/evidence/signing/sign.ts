import { createPrivateKey, createPublicKey, sign } from 'node:crypto';
import { resolve } from 'node:path';
import { attempt, CrashtestError } from '../../system/errors.ts';
import { run } from '../../system/process.ts';
import { readNamed } from '../bundle/file.ts';
import { canonicalJson } from '../canonical.ts';
import { fromBase64, toBase64, utf8 } from '../portable.ts';
import { decode } from '../text.ts';
import { type Envelope, openEnvelope, PAYLOAD_TYPE, SSH_NAMESPACE, type Statement, signedBytes } from './envelope.ts';
import { keyOfSpki, typeOf } from './ssh.ts';

/** How `ssh-keygen` reaches the user's agent, or asks for a passphrase. */
const SSH_VARIABLES = ['PATH', 'HOME', 'SSH_AUTH_SOCK', 'SSH_ASKPASS', 'SSH_ASKPASS_REQUIRE', 'DISPLAY'];

const KINDS = 'Give an Ed25519 key as PEM (`openssl genpkey -algorithm ed25519`), or an Ed25519, ECDSA or RSA SSH key.';

/** Signs with an Ed25519 PEM key, an SSH key, or the public half of a key that is in `ssh-agent`. */
export async function signStatement(statement: Statement, file: string, signal?: AbortSignal): Promise<Envelope> {
  const text = decode(readNamed(file, 'the key'));
  const payload = utf8(canonicalJson(statement));
  const message = signedBytes(payload);
  const ssh = /BEGIN OPENSSH PRIVATE KEY|^(ssh|ecdsa|sk)-\S+ AAAA/.test(text);
  const { sig, hint } = ssh
    ? { sig: await signBySsh(message, file, signal), hint: [] }
    : signByPem(message, text, file);
  const envelope = { payload: toBase64(payload), payloadType: PAYLOAD_TYPE, signatures: [{ sig: toBase64(sig) }] };
  const opened = await openEnvelope(envelope, hint);
  const [key] = 'keys' in opened ? opened.keys : [];
  if (!key) throw badKey(file, "Signatures of this type of key can't be verified.", KINDS);
  return { ...envelope, signatures: [{ keyid: `${typeOf(key)} ${key}`, sig: toBase64(sig) }] };
}

function signByPem(message: Uint8Array, text: string, file: string): { sig: Uint8Array; hint: string[] } {
  if (text.includes('ENCRYPTED')) {
    throw badKey(file, 'This PEM key has a passphrase.', 'For a key with a passphrase, use an SSH key and ssh-agent.');
  }
  const key = attempt(() => createPrivateKey(text));
  if (!key) throw badKey(file, 'This is not a private key.', KINDS);
  if (key.asymmetricKeyType !== 'ed25519') throw badKey(file, `This PEM key is ${key.asymmetricKeyType}.`, KINDS);
  const spki = createPublicKey(key).export({ type: 'spki', format: 'der' });
  return { sig: sign(null, message, key), hint: [keyOfSpki(spki)] };
}

async function signBySsh(message: Uint8Array, file: string, signal?: AbortSignal): Promise<Uint8Array> {
  const env = Object.fromEntries(
    SSH_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
  );
  const args = ['-q', '-Y', 'sign', '-f', resolve(file), '-n', SSH_NAMESPACE];
  const { exitCode, stdout, stderr } = await run('ssh-keygen', args, { env, stdin: message, signal });
  const body = /-----BEGIN SSH SIGNATURE-----([^-]+)-----END/.exec(stdout.toString())?.[1];
  if (exitCode === 0 && body) return fromBase64(body);
  const reason = stderr.toString().trim().split(/\r?\n/).at(-1)?.replace(/\.$/, '');
  throw badKey(
    file,
    `ssh-keygen could not sign (${reason}).`,
    'If the key has a passphrase, load it with ssh-add first.',
  );
}

function badKey(file: string, problem: string, next: string): CrashtestError {
  return new CrashtestError('bad-key', problem, { file, next });
}
