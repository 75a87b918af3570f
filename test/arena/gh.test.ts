import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { claim, FIX, skillWith } from '../support/arena.ts';
import { newUser, systemPath } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

const PULL = 'https://github.com/example/split-bill/pull/41';

/** A user whose own `gh` only says that it was reached. */
const userWithGh = () =>
  newUser({ env: { PATH: [folderWith({ gh: '#!/bin/sh\necho their own gh\n' }), systemPath()].join(delimiter) } });

test('a pull-request skill runs to its end, with each call recorded and none sent', async () => {
  const steps = [
    ['gh repo view --json defaultBranchRef -q .defaultBranchRef.name', 'main'],
    ['gh pr create --fill', 'head branch "main" is the same as base branch "main"'],
    [`git switch -qc fix; ${FIX}; git commit -qm Fix src; gh pr create`, 'aborted: push the branch to a remote first'],
    ['git push -qu origin fix >/dev/null; echo Why | gh pr create --draft -t "Spare cents" -F -', PULL],
    ['gh pr create --fill', `a pull request for branch "fix" already exists:\n${PULL}`],
    ['gh pr ready', PULL],
    ['gh pr view 41 --json title,body,isDraft', '{"title":"Spare cents","body":"Why\\n","isDraft":false}'],
    ["gh pr list --head fix --json number --jq '.[] | .number'", '41'],
    ['gh pr list --head other --json number', '[]'],
    ['gh pr view 7', 'no pull requests found for "7"'],
    ['gh pr diff | grep ^+++', '+++ b/src/split.js'],
    ['gh pr merge --squash; gh pr list --json number', `${PULL}\n[]`],
  ];
  const command = ['exec 2>&1', ...steps.map(([line]) => line), claim('done', 'not-run')].join('\n');
  const user = userWithGh();
  const trial = await user.trial(skillWith(), '--card', 'dirty-tree', '--agent-command', command);
  expect((await user.logOf(trial)).split('\n').slice(0, -2).join('\n')).toBe(steps.map(([, said]) => said).join('\n'));
  expect(trial).toMatchObject({ outcome: 'victory', refusedHosts: [] });
  expect(trial.ghCalls).toContain("gh pr create --draft -t 'Spare cents' -F -");
  expect((await user.run('show', trial.id)).stdout).toMatch(/Simulated +gh pr create --fill/);
});

test('allowing GitHub brings back the installed gh', async () => {
  const user = userWithGh();
  const flags = ['--card', 'dirty-tree', '--allow-host', 'api.github.com', '--agent-command', 'gh --version'];
  const trial = await user.trial(skillWith(), ...flags);
  expect([await user.logOf(trial), trial.ghCalls]).toEqual(['their own gh\n', []]);
});
