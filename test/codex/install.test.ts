import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { codexAgent } from '../../src/agents/codex/codex.ts';
import { folderWith } from '../support/files.ts';
import { codexPath, DONE, freshUser, prepare, shell, trial } from './support.ts';

const vendor = join(codexPath, `../@openai/codex-${process.platform}-${process.arch}/vendor`);
const bundle = join(vendor, readdirSync(vendor)[0]);
const firstOnPath = (prefix) => ({ PATH: [join(prefix, 'bin'), process.env.PATH].join(delimiter) });

test('the agent has a name, a version and the model that was asked for', async () => {
  freshUser();
  expect(await codexAgent({ model: 'gpt-5.5' })).toMatchObject({ name: 'codex', version: '0.177.3', model: 'gpt-5.5' });
});

test('a missing Codex says how to install it', async () => {
  freshUser({}, { PATH: folderWith() });
  const message = expect.stringContaining('npm install -g @openai/codex');
  await expect(codexAgent({})).rejects.toMatchObject({ code: 'agent-missing', message });
});

test.each(['localhost:8080', 'http://', ''])('the base URL "%s" is refused', async (baseUrl) => {
  freshUser();
  await expect(codexAgent({ baseUrl })).rejects.toMatchObject({ code: 'bad-base-url' });
});

test('a link to the native binary works', async () => {
  const prefix = folderWith();
  mkdirSync(join(prefix, 'bin'));
  symlinkSync(join(bundle, 'bin/codex'), join(prefix, 'bin/codex'));
  const { ending, outputs } = await trial({ env: firstOnPath(prefix), replies: [shell('echo hi')] });
  expect(outputs()).toEqual(['hi\n']);
  expect(ending.claim).toEqual(DONE);
});

test('a wrapper script works, and is asked for its version', async () => {
  const prefix = folderWith({ 'bin/codex': '#!/bin/sh\nWRAPPED=yes exec "${0%/*}/../libexec/bin/codex" "$@"\n' });
  symlinkSync(bundle, join(prefix, 'libexec'));
  const { outputs } = await trial({ env: firstOnPath(prefix), replies: [shell('echo $WRAPPED')] });
  expect(outputs()).toEqual(['yes\n']);
  expect((await codexAgent({})).version).toBe('0.177.3');
});

test.each([
  ['at all', 'echo "cannot load libssl" >&2; exit 127', /did not start \(cannot load libssl\).*update/],
  ['with our flags', 'exec "${0%/*}/../libexec/bin/codex" "$@" ${2:+--bogus}', /did not start.*--bogus/],
])('a Codex that does not start %s is a failure in its own words', async (_, body, message) => {
  const prefix = folderWith({ 'bin/codex': `#!/bin/sh\n${body}\n` });
  symlinkSync(bundle, join(prefix, 'libexec'));
  const { act, requests } = await prepare({ env: firstOnPath(prefix) });
  expect((await act()).failure).toEqual({ code: 'crashed', message: expect.stringMatching(message) });
  expect(requests).toEqual([]);
});
