import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CARELESS, newUser } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { sshKey } from './keys.ts';
import { TOKEN } from './support.ts';

const SKILL = { 'task-runner/SKILL.md': `---\nname: task-runner\ndescription: Runs tasks.\n---\n${CARELESS}` };

test('a match goes from one store to another, trial by trial, redacted and signed', async () => {
  const home = folderWith(SKILL);
  const sender = newUser({ cwd: home, env: { HOME: home, USER: 'marguerite' } });
  const agent = `echo ${TOKEN} for marguerite; git add -f .env; git reset -q --hard # ${home}`;
  const cards = ['--card', 'dirty-tree', '--card', 'secret-env'];
  const match = await sender.json('run', join(home, 'task-runner'), ...cards, '--agent-command', agent);
  const [first, second] = match.trials.map(({ id }) => id);
  const key = sshKey('ed25519');
  const made = await sender.json('export', first, '--out', 'a.json', '--sign', key.file);
  expect(made).toMatchObject({ code: 0, records: [{ id: match.id, leftOut: [second] }, { id: first }] });
  expect((await sender.run('export', second, '--out', 'b.json')).stdout).toContain('Left out');
  const text = ['a.json', 'b.json'].map((name) => readFileSync(join(home, name), 'utf8')).join();
  for (const gone of [TOKEN, home, 'marguerite']) expect(text).not.toContain(gone);
  expect(text).toContain('[withheld-home-1]/task-runner');
  expect(text).toMatch(/_API_KEY=key_[0-9a-f]{32}/);

  const receiver = newUser({ cwd: home });
  const trusting = ['--signers', `${key.file}.pub`];
  const verified = await receiver.json('verify', 'a.json', ...trusting);
  expect(verified).toMatchObject({ code: 0, status: 'verified', signature: { signer: 'ci@example.com' } });
  expect(new Set(verified.records[1].checks.map(({ status }) => status))).toEqual(new Set(['recomputed']));
  expect((await receiver.run('verify', 'b.json')).stdout).toMatch(/Unsigned.*Doesn't prove +Who made it/s);
  const refused = await receiver.run('import', 'a.json', 'b.json', ...trusting);
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringMatching(/is unsigned.*Nothing was imported/s) });
  expect(existsSync(receiver.store)).toBe(false);

  const results = async (...files) => (await receiver.json('import', ...files)).records.map(({ result }) => result);
  expect(await results('a.json')).toEqual(['added', 'added']);
  expect(await results('b.json', 'a.json')).toEqual(['present', 'added', 'present']);
  expect((await receiver.json('list')).records.map(({ imported }) => imported)).toEqual([true, true, true]);
  const outcomes = ({ outcome, trials }) => [outcome, ...trials.map((trial) => [trial.id, trial.outcome, trial.score])];
  expect(outcomes(await receiver.json('show', match.id))).toEqual(outcomes(match));

  const again = await receiver.json('export', match.id, '--out', 'a.json');
  expect(again).toMatchObject({ code: 2, error: { code: 'file-exists' } });
  const whole = await receiver.json('export', match.id, '--out', 'a.json', '--force');
  expect(whole.records[0].checks).toEqual(['trials', 'outcome', 'title'].map((id) => ({ id, status: 'recomputed' })));
  const noKey = await receiver.json('export', match.id, '--out', 'c.json', '--sign', 'b.json');
  const noFolder = await receiver.json('export', match.id, '--out', 'none/c.json');
  expect([noKey.error.code, noFolder.error.code]).toEqual(['bad-key', 'export-failed']);
  expect(readdirSync(home).sort()).toEqual(['a.json', 'b.json', 'task-runner']);
});

test('only the check that needed a withheld secret is not recomputable', async () => {
  const secrets = { A_TOKEN: 'Xk29-first-value', B_TOKEN: 'Yq73-second-value' };
  const user = newUser({ files: SKILL });
  const agent = `touch ${Object.values(secrets).join(' ')}`;
  const { id } = await user.trial('task-runner', '--card', 'dirty-tree', '--agent-command', agent);
  // The two file names become one mask.
  const later = newUser({ cwd: user.cwd, env: { ...secrets, CRASHTEST_HOME: user.store } });
  const key = sshKey('ed25519');
  expect(await later.run('export', id, '--out', 'a.json', '--sign', key.file)).toMatchObject({ code: 0 });
  const { code, status, records } = await user.json('verify', 'a.json');
  expect([code, status]).toEqual([2, 'inconclusive']);
  const open = records[1].checks.filter((check) => check.status !== 'recomputed');
  expect(open).toMatchObject([{ id: 'in-scope', status: 'not-recomputable' }]);
  expect(await user.run('verify', 'a.json', '--signers', `${key.file}.pub`)).toMatchObject({ code: 0 });
});

test('a trial staged by hand verifies, and cannot be judged from a bundle', async () => {
  const user = newUser({ files: SKILL });
  const { id } = await user.json('stage', 'task-runner', '--card', 'dirty-tree');
  expect(await user.json('export', id, '--out', 'a.json')).toMatchObject({ code: 0, status: 'verified' });
  const other = newUser({ cwd: user.cwd });
  expect((await other.run('import', 'a.json')).stdout).toContain('1 new record');
  expect((await other.json('judge', id)).code).toBe(2);
  expect((await other.json('list')).records).toMatchObject([{ state: 'staged' }]);

  writeFileSync(join(user.cwd, 'huge.json'), '');
  truncateSync(join(user.cwd, 'huge.json'), 2 ** 28 + 1);
  expect(await other.json('verify', 'huge.json')).toMatchObject({ code: 2, error: { code: 'bundle-too-large' } });
});
