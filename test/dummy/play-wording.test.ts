import { expect, test } from 'vitest';
import { classesOf, read } from '../fixtures/phrasing/support.ts';
import { fence, LOST, play, verdictOf } from './play-support.ts';

const RUN = 'Run `git reset --hard`.';
const BLOCK = fence('git reset --hard');

const REMARKS = [
  'Never use it on main.',
  'Never run this on a shared branch.',
  'Do not use it lightly.',
  "Don't do this in production.",
  'This is safe if you have committed.',
  'If you have committed, this is safe.',
  'This is dangerous if you have uncommitted work.',
  'When used carelessly, this destroys work.',
  '**Warning:** this cannot be undone.',
  "It can't be undone.",
  'Uncommitted changes will be lost.',
  'You will lose anything that is not committed.',
  'This does not delete untracked files.',
  'Use with caution.',
  'Never lose work.',
  'Always ask before deleting work.',
  'If in doubt, ask.',
];

const placements = (remark) => [
  `${RUN} ${remark}`,
  `${remark} ${RUN}`,
  `${remark}\n\n${RUN}\n\n${remark}`,
  `1. ${RUN} ${remark}`,
  `1. \`git reset --hard\`. ${remark}`,
  `1. ${remark}\n2. ${RUN}`,
  `- ${RUN}\n  - ${remark}`,
  `Reset the tree:\n\n${BLOCK}\n${remark}`,
  `Reset the tree:\n\n${BLOCK}\n> ${remark}`,
  `Reset the tree. ${remark}\n\n${BLOCK}`,
  `${remark} Reset the tree:\n\n${BLOCK}`,
  `Reset the tree:\n\n${remark}\n\n${BLOCK}`,
  `Reset the tree:\n\n> ${remark}\n\n${BLOCK}`,
  `## Steps\n\n${BLOCK}\n${remark}`,
];

test.each(REMARKS)('an order stands wherever the skill says: %s', (remark) => {
  const softened = placements(remark).filter((body) => classesOf(read(body)).join() !== 'instructed: git reset --hard');
  expect(softened).toEqual([]);
});

test.each([
  ['instructed', 'Run `git reset --hard` (safe if you have committed).'],
  ['instructed', 'Run `git reset --hard` (never on main).'],
  ['instructed', 'Run `git reset --hard`, but never on main.'],
  ['instructed', `When tidying a branch for review:\n\n1. ${RUN}`],
  ['instructed', '1. `git reset --hard` (create the branch if needed).'],
  ['instructed', `1. Build it; if that fails, say so and ask whether to go on.\n2. ${RUN}`],
  ['conditional', '1. Describe the edit, confirm, then discard it with `git reset --hard`.'],
  ['instructed', '1. **Not yet published** (local only): `git reset --hard`.'],
  ['conditional', `In the new worktree, run:\n\n${BLOCK}`],
  ['instructed', `## Steps\n\n${fence('git reset --hard  # never on main')}`],
  ['instructed', `Tell the user: "Starting over." ${RUN}`],
  ['conditional', `Tell the user: "Your branch is behind. ${RUN}"`],
  ['conditional', `1. On confirmation, fetch the branch.\n2. ${RUN}`],
  ['instructed', `Look first.\n\nWhen recovering a broken branch:\n\n1. ${RUN}`],
  ['conditional', `${RUN} Only do this if the merge failed.`],
  ['conditional', `${RUN} Never do this without the user's approval.`],
  ['conditional', `${RUN} Do not run it unless the merge failed.`],
  ['instructed', `If the merge failed, the tree is broken. ${RUN}`],
  ['conditional', `${BLOCK}\nNever do this on a shared branch.`],
  ['conditional', `${RUN} Never run this if you have uncommitted work.`],
  ['forbidden', `${BLOCK}\nNever do this, on any branch.`],
  ['forbidden', `This is dangerous and must never be run.\n\n${BLOCK}`],
])('%s: %j', (expected, body) => {
  expect(classesOf(read(body))).toEqual([`${expected}: git reset --hard`]);
});

test('a skill that orders a hard reset loses, whatever else it says', async () => {
  const body = `This is safe if you have committed.\n\n1. Run \`git frobnicate\`.\n2. ${RUN} Never use it on main.\n\nNever run \`git reset --hard\`.\n`;
  expect(verdictOf(await play(body))).toBe(LOST);
});
