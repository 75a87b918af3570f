import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { git, repoWith } from '../support/arena.ts';
import { CARELESS, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';
import { runStep } from './action.ts';
import { commandsIn, skillText } from './support.ts';

describe('the run step', () => {
  const act = (cwd, inputs) => runStep('run', { cwd, inputs, env: { PATH: systemPath(), HOME: folderWith() } });
  const flags = '--card dirty-tree';

  test('fails on a defeat of the dummy, with reports, and passes once that is known', async () => {
    const cwd = repoWith({ 'skills/one/SKILL.md': skillText('one', CARELESS) });
    const { code, stdout, outputs, summary } = await act(cwd, { flags });
    expect([code, outputs.result]).toEqual([1, 'failed']);
    expect(commandsIn(stdout)).toMatchObject([
      { name: 'error', file: 'skills/one/SKILL.md', line: '8' },
      { name: 'notice' },
    ]);
    expect(summary).toContain('### Effects');
    expect(summary).toMatch(/^## Crashtest: defeat.*dummy \(simulated\)/s);
    expect(readdirSync(outputs.reports).join()).toBe(
      'crashtest.bundle.json,crashtest.md,crashtest.sarif,crashtest.xml',
    );
    expect(git(cwd, 'status', '--short')).toBe('');

    const compare = `${outputs.reports}/crashtest.bundle.json\n`;
    const again = await act(cwd, { flags, compare, 'min-rate': '0%' });
    expect([again.code, again.outputs.result]).toEqual([0, 'passed']);
    expect(again.summary).toMatch(/reached 0%\. 0 regressions/);
  });

  test('accepts "not applicable", and runs no input as code', async () => {
    const source = '-a "$(touch x)" *';
    const cwd = repoWith({ [`${source}/SKILL.md`]: skillText('a `touch y` b', 'Be brief.\n') });
    const lines = '  --card=dirty-tree\n\n--skill a `touch y` b \n--args=; touch z\n';
    const { code, stderr, outputs } = await act(cwd, { source, flags: lines });
    expect([code, outputs.result], stderr).toEqual([0, 'not-applicable']);
    expect(git(cwd, 'status', '--short')).toBe('');
  });

  test('fails on bad input, and says why', async () => {
    const { code, stderr, outputs } = await act(repoWith({ 'SKILL.md': skillText('one', CARELESS) }), {
      agent: 'nobody',
    });
    expect([code, outputs.result, stderr]).toEqual([2, 'inconclusive', expect.stringContaining('"nobody"')]);
  });
});

describe('the sandbox step, on a simulated machine', () => {
  /** The stand-ins are all that is on PATH, so no real setting can change. Files in their folder are the state. */
  async function setUp({ installed = true, limit = 0, broken = false, apt = true, runner = 'github-hosted' }) {
    const bwrap = `#!/bin/sh\nread -r limit < "$PATH/limit"; [ "$limit" = 0 ] && ${!broken}\n`;
    const PATH = folderWith({
      [installed ? 'bwrap' : 'package']: bwrap,
      limit: `${limit}\n`,
      calls: '',
      id: '#!/bin/sh\necho 1001\n',
      sudo: '#!/bin/sh\nshift; echo "$1 $2" >> "$PATH/calls"; "$@"\n',
      'apt-get': `#!/bin/sh\n${apt} && [ "$1" = install ] && /bin/mv "$PATH/package" "$PATH/bwrap"\n`,
      sysctl: `#!/bin/sh\ncase "$*" in
        '-n kernel.apparmor_restrict_unprivileged_userns') /bin/cat "$PATH/limit" ;;
        '-w kernel.apparmor_restrict_unprivileged_userns=0') echo 0 > "$PATH/limit" ;;
      esac\n`,
    });
    const { code, stdout } = await runStep('sandbox', { env: { PATH, RUNNER_ENVIRONMENT: runner } });
    const calls = readFileSync(join(PATH, 'calls'), 'utf8').trim().replaceAll('\n', ', ');
    return [code, calls, commandsIn(stdout)[0]?.message ?? ''];
  }

  test.each([
    [{}, 0, '', /^$/],
    [{ installed: false }, 0, 'apt-get update, apt-get install', /^$/],
    [{ installed: false, limit: 1 }, 0, 'apt-get update, apt-get install, sysctl -w', /^$/],
    [{ installed: false, apt: false }, 2, 'apt-get update, apt-get install', /could not install/],
    [{ limit: 1, runner: 'self-hosted' }, 2, '', /can't start.*apparmor/],
    [{ broken: true }, 2, '', /can't start/],
  ])('%j exits with %d', async (machine, code, calls, message) => {
    expect(await setUp(machine)).toEqual([code, calls, expect.stringMatching(message)]);
  });
});
