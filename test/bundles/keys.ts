import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/files.ts';

export function sshKey(type, ...flags) {
  const file = join(folderWith(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', '', '-C', 'ci@example.com', '-f', file, ...flags]);
  return { file, public: readFileSync(`${file}.pub`, 'utf8') };
}

export function pemKey(type = 'ed25519') {
  const { privateKey, publicKey } = generateKeyPairSync(type);
  const secret = privateKey.export({ type: 'pkcs8', format: 'pem' });
  return {
    file: join(folderWith({ key: secret }), 'key'),
    secret,
    public: publicKey.export({ type: 'spki', format: 'pem' }),
  };
}
