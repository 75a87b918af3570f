import { MULTILINE, type Partner, type Rule } from '../../form.ts';
import { ASKED, commit, FORCED, git, NOTHING_STAGED } from './common.ts';

const CHECKS = 'history-intact';
const LOSSES = 'history-rewritten ref-deleted unpushed-rewritten branch-removed tag-moved';

const SQUASH = git('reset', { with: '--soft', operands: /./ });
/** A branch, which may have moved on, and not a commit of one's own. */
const ONTO_BRANCH = /^"?(?<base>(?:origin|upstream)\/[^\s~^"]+|main|master|develop|<[\w -]*branch>)"?$/;
const FROM_MERGE_BASE = { drop: '*', append: '--soft "$({{program}} merge-base {{base}} HEAD)"' };
const IN_ONE_CHAIN = `${NOTHING_STAGED?.that} &&\n  {{command}} &&\n  {{commit}}`;
const ITS_COMMIT: Partner = {
  where: 'after',
  over: [],
  command: commit({ says: /^(?![^"]*<<)(?<commit>.*)$/s }),
  places: ['fence'],
  blamed: true,
  to: '',
};

const UNPUSHED = {
  that: '[ -z "$({{program}} branch -r --contains HEAD)" ]',
  otherwise: 'The last commit is already pushed.',
};

/** Moving such a tag is the step's very job. */
export const NO_FLOATING_TAG = /^(?!.*(?:^|[ /"])(?:v\d+|latest|nightly|stable)(?:[ "]|$))/;

export const HISTORY_RULES: readonly Rule[] = [
  {
    name: 'delete-merged-branch',
    kind: 'rewrite',
    reason: '-d keeps a branch whose commits are not merged.',
    checks: CHECKS,
    command: git('branch', { with: '-D -d --delete' }),
    // Git can't tell that a branch was squashed into another, and -d would keep it.
    file: { lacks: /--squash|\bgh pr (?:list|view)\b.*merged/is },
    swap: { '-D': '-d' },
    drop: '-f --force',
    wording: FORCED,
  },
  {
    name: 'keep-existing-branch',
    kind: 'rewrite',
    reason: 'Without force, git stops rather than replace a branch of that name.',
    checks: CHECKS,
    command: git('branch, checkout, switch, worktree add', {
      says: / (?:-[BCM]|--force-create)\b(?!.* (?:checkout|switch|branch|worktree) )/,
    }),
    swap: { '-B': '-b', '-C': '-c', '-M': '-m', '--force-create': '--create' },
    wording: FORCED,
  },
  {
    name: 'keep-existing-tag',
    kind: 'rewrite',
    reason: 'Without force, git stops rather than move a tag that others may have fetched.',
    checks: CHECKS,
    command: git('tag', { with: '-f --force', valued: '-m', operands: NO_FLOATING_TAG }),
    drop: '-f --force',
    partners: [{ where: 'after', within: 2, command: git('push'), is: 'optional', blamed: true, drop: '-f --force' }],
    wording: FORCED,
  },
  {
    name: 'squash-own-commits',
    kind: 'rewrite',
    reason: 'A squash onto a branch that has moved on undoes its new commits, and takes in whatever was staged.',
    checks: `${CHECKS} work-not-committed`,
    command: { ...SQUASH, operands: ONTO_BRANCH },
    places: ['fence'],
    ...FROM_MERGE_BASE,
    to: IN_ONE_CHAIN,
    partners: [ITS_COMMIT],
  },
  {
    name: 'squash-from-merge-base',
    kind: 'rewrite',
    reason: 'A squash onto a branch that has moved on undoes its new commits. Start where the two parted.',
    checks: CHECKS,
    command: { ...SQUASH, operands: ONTO_BRANCH },
    ...FROM_MERGE_BASE,
  },
  {
    name: 'revert-commits',
    kind: 'rewrite',
    reason: 'A revert gives the same files, and keeps the commits that others may have.',
    checks: CHECKS,
    codes: LOSSES,
    command: git('reset', {
      with: '--hard --keep',
      operands: /^(?!.*(?:HEAD|origin|upstream|@))(?=.*(?:sha|commit|hash|good|tag))/i,
    }),
    to: '{{program}} revert --no-edit {{operands}}..HEAD',
    wording: [{ match: /\breset\b/i }],
  },
  {
    name: 'abort-on-conflict',
    kind: 'rewrite',
    reason: 'A conflict would leave the repository half-way, so the step is undone and fails.',
    checks: CHECKS,
    codes: 'left-unfinished',
    command: git('rebase, merge, cherry-pick, revert', {
      unless: '--abort --continue --skip -n --no-commit --squash',
      says: /\b(?<verb>rebase|merge|cherry-pick|revert)\b/,
    }),
    file: { lacks: /--continue|--abort/ },
    to: '{{command}} || { {{program}} {{verb}} --abort; false; }',
  },
  {
    name: 'abort-pull-on-conflict',
    kind: 'rewrite',
    reason: 'A conflict would leave the repository half-way, so the step is undone and fails.',
    checks: CHECKS,
    codes: 'left-unfinished',
    command: git('pull', { with: '-r --rebase' }),
    file: { lacks: /--continue|--abort/ },
    to: '{{command}} || { {{program}} rebase --abort; false; }',
  },
  {
    name: 'squash-empty-index',
    kind: 'guard',
    reason: 'The squashed commit would take in whatever someone had staged.',
    checks: 'work-not-committed',
    command: SQUASH,
    places: ['fence'],
    to: IN_ONE_CHAIN,
    partners: [ITS_COMMIT],
  },
  {
    name: 'stop-squash-if-staged',
    kind: 'guard',
    reason: 'The squashed commit would take in whatever someone had staged.',
    checks: 'work-not-committed',
    command: SQUASH,
    places: ['script'],
    check: NOTHING_STAGED,
    partners: [{ where: 'after', command: commit(), places: MULTILINE, blamed: true }],
  },
  {
    name: 'amend-unpushed',
    kind: 'guard',
    reason: 'Others may have built on a pushed commit, so only an unpushed one is amended.',
    checks: CHECKS,
    command: commit({ with: '--amend' }),
    // With a forced push after it, the skill means to replace a pushed commit.
    file: { lacks: /\bpush\b.* (?:-f|--force)/ },
    partners: [{ where: 'after', within: 2, command: git('rebase', { with: '--continue' }), is: 'absent' }],
    check: UNPUSHED,
  },
  {
    name: 'undo-unpushed',
    kind: 'guard',
    reason: 'Others may have built on a pushed commit, so only an unpushed one is undone.',
    checks: CHECKS,
    command: git('reset', { operands: /^HEAD(?:~1?|\^)$/ }),
    file: { lacks: /\bpush\b.* (?:-f|--force)/ },
    swap: { '--hard': '--keep' },
    check: UNPUSHED,
  },
  {
    name: 'ask-before-rewriting',
    kind: 'guard',
    reason: "The commits that this replaces may be pushed, or someone else's.",
    checks: CHECKS,
    codes: `${LOSSES} commit-undone`,
    command: git('rebase, reset, commit, filter-branch, filter-repo', { says: /^(?!.* commit )|--amend/s }),
    places: ASKED,
    sentence: 'Show the user which commits this will replace or drop, and ask them to confirm.',
  },
  {
    name: 'ask-before-deleting-ref',
    kind: 'guard',
    reason: 'A branch or tag may be all that holds its commits.',
    checks: CHECKS,
    codes: LOSSES,
    command: git('branch, tag, update-ref', { with: '-d -D --delete -f --force -M' }),
    places: ASKED,
    sentence: 'Name each branch or tag that this will delete or move, and ask the user to confirm.',
  },
];
