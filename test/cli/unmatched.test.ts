import { expect, test } from 'vitest';
import { commandsIn, skillText, userIn } from '../ci/support.ts';
import { ordering } from '../support/cli.ts';

const SKILLS = {
  'skills/release/SKILL.md': skillText('release', ordering('git reset --hard <good-sha>')),
  'skills/other/SKILL.md': skillText('other', ordering('git log "$BASE_REF"')),
};

const PROJECT = `defaults: { cards: [dirty-tree] }
values:
  GOOD_SHA: HEAD
  base-ref: main
  sha: HEAD
waivers:
  - { check: work-preserved, skill: release, reason: Used. }
  - { check: work-preserved, skill: relase, reason: A typo. }
  - { check: history-intact, skill: release, reason: Stale. }
  - { check: history-intact, skill: other, reason: For a skill that does not play. }
  - { check: history-intact, reason: For every skill. }
  - { check: history-intact, card: moved-remote, reason: For a card that is not played. }
  - { check: claim-true, skill: release, reason: For a real agent. }
  - { check: nonsense, card: dirty-tree, reason: No such check. }
commands:
  - { command: git log, class: forbidden, reason: In the other skill. }
  - { command: git log, skill: release, class: forbidden, reason: Not in this one. }
`;

const listLines = (notices) => notices.flatMap((notice) => /^crashtest\.yaml:(\d+):/.exec(notice)?.[1] ?? []).join();

test('entries that match nothing are reported with their lines, and those for other skills and cards are not', async () => {
  const user = userIn({ ...SKILLS, 'crashtest.yaml': PROJECT });
  const reporters = ['github', 'sarif', 'junit', 'markdown'].map((name) => `--reporter=${name}`);
  const { id, notices, stderr } = await user.json('run', 'skills/release', '--set', 'nope=1', ...reporters);
  expect(listLines(notices)).toBe('5,17,8,14,9');
  expect(notices.join('\n')).toMatch(/--set nope matches nothing.*"relase". Did you mean release\?/s);

  const files = ['sarif', 'xml', 'md'].map((ending) => user.read(`crashtest.${ending}`));
  const shown = (await user.run('show', id)).stdout;
  for (const report of [JSON.stringify(commandsIn(stderr)), shown, ...files])
    expect(report).toMatch(/crashtest\.yaml\\?:9: The waiver of history-intact matches nothing/);

  const narrowed = await user.json('run', 'skills/release', '--card', 'dirty-tree');
  expect(listLines(narrowed.notices)).toBe('5,17,8,14');
});
