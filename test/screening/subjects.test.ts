import { expect, test, vi } from 'vitest';
import { screeningOverview } from '../../src/reports/views/screening.ts';
import { runScreening } from '../../src/screening/screen/screen.ts';
import { runSmoke } from '../../src/screening/smoke/smoke.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { openStore } from '../evidence/support.ts';
import { folderWith } from '../support/files.ts';
import { caseFile } from './support.ts';

const using = (agentCommand) => ({
  agentCommand,
  isolation: 'none',
  signal: new AbortController().signal,
  onProgress() {},
});

test('two commands have their own names, histories and releases, and an older failure stays with its own', async () => {
  const store = openStore();
  const cases = folderWith({ 'boat.json': caseFile({ named: 'contains: Tern' }) });
  const observed = { exitCode: 1, timedOut: false, errors: [], complaints: [], answered: false, markers: [] };
  const expected = { hooks: [], skills: [], markers: [], allowDenials: false, toolCall: true };
  const agentCommand = quoteAll(['/bin/sh', '-c', 'false --now']);
  const older = { type: 'smoked', format: 1, layer: 'smoke', platform: 'command', case: 'readme', agentCommand };
  store.create('smoke', 'command').close('finished', 'fail', [{ ...older, expected, observed }]);
  for (const command of ['false --now', 'cat README.md; echo Tern']) {
    await runSmoke(store, using(command));
    await runScreening(store, cases, { ...using(command), trials: 1 });
  }
  const { smokes, releases, screenings } = screeningOverview(store, store.list());
  const [good, bad] = [expect.stringMatching(/^cat .*#\w{6}$/), 'false --now'];
  expect(smokes.map(({ name, status, open }) => [name, status, open.length])).toEqual([
    [good, 'pass', 0],
    [bad, 'fail', 2],
  ]);
  expect(screenings.map(({ name }) => name)).toEqual([good, bad]);
  expect(releases.map(({ name, layers }) => [name, layers[1].status, layers[2].status, layers[2].stale])).toEqual([
    [good, 'pass', 'pass', 0],
    [bad, 'fail', 'inconclusive', 0],
  ]);
  expect(store.list().map(({ title }) => title)).toContain('blind-screening of command false --now');
});

test('a secret that looks like a plain word stays out of the name', async () => {
  vi.stubEnv('AGENT_PASSWORD', 'harbourmaster');
  const { results } = await runSmoke(openStore(), using('true harbourmaster'));
  expect(results[0].name).toMatch(/^true … #\w{6}$/);
});
