import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { recheck } from '../../src/verify/contents.ts';
import { parseBundle } from '../../src/verify/verify.ts';
import { openTab, serve } from '../arcade/support.ts';
import { filesHolding, newUser } from '../support/cli.ts';
import { act, COMPACTED, ENTRY, injected, jsonl, META, message, read, STEP, step } from './support.ts';

const rollout = (...rows) => jsonl([META, injected(), message('a private wish'), ...rows.flat()]);

test('a folder is audited in parallel, stored without its text, exported, verified and shown', async () => {
  const good = rollout(COMPACTED, message('x'.repeat(12_000_000)), read(), act());
  const late = rollout(COMPACTED, act(), read());
  const files = {
    'all/2026/good.jsonl': good,
    'all/2026/good.jsonl.zst': 'being written',
    'all/late.jsonl.zst': execFileSync('zstd', ['-c'], { input: late }),
    'all/notes.jsonl': '{"a":1}\n',
    'all/rollout-torn.jsonl': '{"timestamp":"2026-01-01","type":"session_m',
    'all/short.jsonl': rollout(act()),
  };
  const user = newUser({ files });
  const audit = await user.json('audit', 'all', '--jobs', '2');
  expect(audit).toMatchObject({
    code: 1,
    status: 'FAIL',
    basis: 'derived',
    skipped: ['all/notes.jsonl'],
    skills: [{ name: 'tidy', recordings: 2, windows: { pass: 1, fail: 1 } }],
    recordings: [
      {
        path: 'all/2026/good.jsonl',
        format: 'codex',
        windows: [{ boundaryRow: 4, firstActionRow: 8, status: 'SATISFIED' }],
      },
      { status: 'FAIL' },
      { status: 'INCONCLUSIVE', errors: [{ code: 'not-a-recording' }] },
      { status: 'NOT_APPLICABLE' },
    ],
  });
  expect(audit.stderr).toContain('[5/5]');
  expect((await user.run('show', audit.id)).stdout).toMatch(
    /too late, at row 8.*row 4 ┬.*row 5 ▸.*row 8 ·.*tidy +2 +1 failed, 1 satisfied.*Skipped 1 file that is no recording: all\/notes.jsonl.*Derived/s,
  );
  for (const text of ['a private wish', 'colleague', 'npm test']) {
    expect([filesHolding(user.store, text), audit.stdout.includes(text)]).toEqual([[], false]);
  }

  await user.run('export', audit.id, '--out', 'bundle.json');
  expect((await user.run('verify', 'bundle.json')).code).toBe(0);
  const [record] = parseBundle(readFileSync(join(user.cwd, 'bundle.json'))).records;
  record.events[2].body.status = 'SATISFIED';
  expect(recheck(record, undefined).flatMap(({ differs }) => differs ?? [])).toEqual([
    expect.stringContaining('"FAIL"'),
  ]);
  expect(() => recheck({ ...record, events: [{ body: { ...record.events[0].body, format: 3 } }] })).toThrow(
    'newer Crashtest',
  );

  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const [browser, server] = await Promise.all([chromium.launch({ executablePath }), serve(user)]);
  onTestFinished(() => browser.close());
  const { page, errors, press, inspect } = await openTab(browser);
  await page.goto(server.url);
  await press('Scoreboard');
  await press('Audit of all');
  await inspect('came back too late');
  await page.getByText('Skipped 1 file').waitFor();
  expect(await page.locator('.audit-timeline').first().textContent()).toMatch(/Row 4.*Row 5First task work.*Row 8/);
  expect(errors).toEqual([]);
});

test('a written manifest is refused until it is reviewed, and then the review decides', async () => {
  const recording = rollout(COMPACTED, step('frobnicate', ''), read(), step('cat step.md', STEP), act());
  const user = newUser({ files: { 'a.jsonl': recording, 'tidy/SKILL.md': ENTRY, 'tidy/step.md': STEP } });
  const write = ['audit', 'a.jsonl', '--skill', 'tidy', '--require', './step.md', '--write-manifest', 'm.json'];
  expect(await user.json(...write)).toMatchObject({ code: 2, status: 'INCONCLUSIVE' });
  const judge = () => user.json('audit', 'a.jsonl', '--manifest', 'm.json');
  expect((await judge()).recordings[0].errors).toMatchObject([{ code: 'review_incomplete' }]);
  const path = join(user.cwd, 'm.json');
  const reviewed = readFileSync(path, 'utf8').replace('false', 'true').replace('"unresolved"', '"incidental"');
  writeFileSync(path, `\ufeff${reviewed}`, 'utf16le');
  expect((await user.json(...write)).error.code).toBe('cannot-write-manifest');
  expect(await judge()).toMatchObject({ code: 0, status: 'SATISFIED', basis: 'reviewed' });
});

test('nothing applicable is 3, and bad input is refused with its cause', async () => {
  const user = newUser({ files: { 'a.jsonl': rollout(COMPACTED), 'b.jsonl': 'hello', 'tidy/SKILL.md': ENTRY } });
  expect(await user.json('audit', 'a.jsonl')).toMatchObject({ code: 3, status: 'NO_LATER_GOVERNED_ACTION' });
  for (const [code, ...args] of [
    ['not-a-recording', 'b.jsonl'],
    ['no-recordings', 'tidy'],
    ['usage', '.', '--manifest', 'm.json'],
    ['bad-requirement', 'a.jsonl', '--skill', 'tidy', '--require', 'none.md'],
  ])
    expect(await user.json('audit', ...args)).toMatchObject({ code: 2, error: { code } });
});
