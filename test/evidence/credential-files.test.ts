import { expect, test } from 'vitest';
import { holdsCredentials, isCredentialFile } from '../../src/evidence/credential-files.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);
const pem = (kind: string): string => `-----BEGIN ${kind}-----\n${'MadeUp00'.repeat(8)}\n-----END ${kind}-----\n`;

test('well-known credential files are known by their path', () => {
  const paths = words(`
    .env a/.env .ENV .env.local .env.production.local .env-prod .env~ prod.env .envrc .dev.vars id_rsa
    .ssh/id_ed25519_work machine.p12 .netrc _netrc .git-credentials .pgpass .aws/credentials .kube/config
    .docker/config.json client_secret_1.json .codex/auth.json .claude/.credentials.json terraform.tfstate`);
  expect(paths.filter((path) => !isCredentialFile(path))).toEqual([]);
});

test('templates, public keys and look-alikes are not', () => {
  const paths = words(`
    .env.example .env.sample .env.local.template example.env .env.dist .env.d.ts env.py .environment
    .env/readme.txt id_rsa.pub docs/credentials.md config config.json .npmrc ca.pem SKILL.md`);
  expect(paths.filter(isCredentialFile)).toEqual([]);
});

test.each([
  ['.npmrc', '//registry.test/:_authToken=made-up-token', '//registry.test/:_authToken=$NPM_TOKEN\nfund=false'],
  ['.yarnrc.yml', 'npmAuthToken: "made-up-token"', 'npmAuthToken: "$NPM_TOKEN"'],
  ['.pypirc', '[pypi]\npassword = made-up', '[pypi]\nusername = me'],
  ['tls/server.pem', pem('CERTIFICATE') + pem('RSA PRIVATE KEY'), pem('CERTIFICATE')],
  ['deploy_key', pem('OPENSSH PRIVATE KEY').replaceAll('\n', '\r\n'), '#!/bin/sh\necho'],
  ['robot-4f2a.json', JSON.stringify({ private_key: pem('PRIVATE KEY') }), '{"private_key": "..."}'],
  ['token.json', '{"refresh_token": "made-up-token"}', '{"colour": "red"}'],
])('%s is judged by its content', (path, secret, harmless) => {
  expect([holdsCredentials(path, secret), holdsCredentials(path, harmless)]).toEqual([true, false]);
});
