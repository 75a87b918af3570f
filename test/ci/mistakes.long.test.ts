import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listenOnLoopback } from '../../src/system/network/loopback.ts';
import { CAREFUL, filesHolding } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { CARD, skillText, userIn } from './support.ts';

const FILES = { 'skill/SKILL.md': skillText('one', CAREFUL) };

test('a report that is written into the skill through a link is not a save', async () => {
  const user = userIn(FILES);
  symlinkSync('skill', join(user.cwd, 'link'));
  const { child } = user.start('run', 'link', ...CARD, '--watch', '--reporter', 'junit=link/out.xml');
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  await expect.poll(() => log, { timeout: 60_000 }).toContain('Watching');
  writeFiles(user.cwd, { 'skill/notes.md': 'More.' });
  await expect.poll(() => /^Changed: (.*)\n/m.exec(log)?.[1], { timeout: 60_000 }).toBe('notes.md');
});

test("the password in a model server's URL is in no report, and is not stored", async () => {
  const evals = JSON.stringify({ skill_name: 'one', evals: [{ id: 1, prompt: 'Greet.', expectations: ['Greets.'] }] });
  const user = userIn({ ...FILES, 'skill/evals/evals.json': evals });
  const { server, port } = await listenOnLoopback();
  await once(server.close(), 'close');
  const grader = ['--grader', 'openai:any', '--grader-base-url', `http://me:made-up-password@127.0.0.1:${port}/v1`];
  await user.run('run', 'skill', '--evals', '--agent-command', 'true', ...grader, '--reporter', 'junit');
  expect(user.read('crashtest.xml')).toContain('http://me:[redacted]@');
  expect(filesHolding(user.store, 'made-up-password')).toEqual([]);
});
