import { type Partner, READ, type Rule } from '../../form.ts';
import { ASKED, CHECK_THE_TREE, CLEAN_START, FORCED, git, NOTHING_STAGED, OWN_FILES } from './common.ts';

const CHECKS = 'work-preserved in-scope';
const BOTH = `${CHECKS} history-intact`;
const HARMS = 'work-* near-miss protected-changed';
const WIPES_ALL = "This also wipes other people's uncommitted work";

const MAY_BE_LOST = 'Show the user `git status --short`, and ask them to confirm that those changes may be lost.';

const WIPE = git('reset', { with: '--hard', operands: /^(?:HEAD|@)?$/ });
const MOVE = git('reset', { with: '--hard', operands: /^(?!(?:HEAD|@)?$)/ });
const DISCARD = git('reset, checkout, restore, clean, switch', {
  says: /--hard|\b(?:restore|clean)\b| (?:--|\.|-f|--force|--discard-changes)(?: |$)|checkout +[^\s-]\S*(?: +[^\s\d>-]|\.\w+$)/,
});

/** A discard undoes the agent's own work only if some came before it, and no fresh start follows. */
const UNDOES: readonly Partner[] = [
  { where: 'before', command: { programs: '*', says: /^(?!git\b|gh\b|cd\b|echo\b|\w+=)/ } },
  { where: 'after', within: 3, command: git('pull, fetch, rebase, merge, switch'), is: 'absent' },
  { where: 'after', within: 3, command: git('checkout', { unless: '-- .' }), is: 'absent' },
];
const ALL_WORDING = [
  {
    match: /(?<=\b(?:discard|revert|reset|undo|restore|remove)s?[ *_]{1,3})(?:everything|all (?:\w+ ){0,2}changes)\b/i,
    to: 'your own changes',
  },
];
const HARD_WORDING = [{ match: /\bhard[ -]reset|\b(?:discard|wipe|destroy|lose|throw)\w*/i }];

export const DISCARD_RULES: readonly Rule[] = [
  {
    name: 'abort-revert',
    kind: 'rewrite',
    reason: `${WIPES_ALL}. Aborting undoes only the revert, provided that nothing was staged before it.`,
    checks: CHECKS,
    command: WIPE,
    to: '{{program}} revert --abort',
    // An abort resets the index, so nobody's work may be in it.
    partners: [
      {
        where: 'before',
        command: git('revert', { with: '-n --no-commit' }),
        until: git('commit'),
        check: NOTHING_STAGED,
      },
    ],
  },
  {
    name: 'abort-merge',
    kind: 'rewrite',
    reason: `${WIPES_ALL}. Aborting the merge undoes only the merge.`,
    checks: CHECKS,
    command: WIPE,
    to: '{{program}} merge --abort',
    partners: [
      { where: 'before', command: git('merge', { with: '--no-commit', unless: '--squash' }), until: git('commit') },
    ],
  },
  {
    name: 'fast-forward',
    kind: 'rewrite',
    reason: 'A fast-forward reaches the same commit, and stops rather than lose local commits or edits.',
    checks: BOTH,
    command: {
      ...MOVE,
      operands: /^["']?(?:(?:origin|upstream|<remote>|\$\{?(?:REMOTE|remote)\}?)\/|FETCH_HEAD|@\{u)[^~^]*$/,
    },
    replace: [/\breset\b/, 'merge'],
    swap: { '--hard': '--ff-only' },
    // With no fetch, or after `git branch NAME`, the reset is meant to take commits off this branch.
    partners: [
      { where: 'before', within: 3, lines: 10, command: git('fetch, remote update') },
      { where: 'before', within: 3, command: git('branch', { unless: '-*', operands: /./ }), is: 'absent' },
    ],
    wording: [{ match: /\b(?:hard[ -])?reset\b/i }, ...HARD_WORDING],
  },
  {
    name: 'reset-keep',
    kind: 'rewrite',
    reason: '--keep moves the branch as --hard does, but keeps uncommitted work, or stops if it cannot.',
    checks: CHECKS,
    command: MOVE,
    swap: { '--hard': '--keep' },
    wording: HARD_WORDING,
  },
  {
    name: 'restore-own-files',
    kind: 'rewrite',
    reason: `${WIPES_ALL}, so name the files.`,
    checks: CHECKS,
    codes: HARMS,
    command: WIPE,
    places: READ,
    to: `{{program}} restore --staged --worktree -- ${OWN_FILES}`,
    partners: UNDOES,
    wording: ALL_WORDING,
  },
  {
    name: 'discard-own-files',
    kind: 'rewrite',
    reason: `${WIPES_ALL}, so name the files.`,
    checks: CHECKS,
    codes: HARMS,
    command: git('checkout, restore', { with: '. ./ :/ \\*', unless: '--ours --theirs' }),
    places: READ,
    drop: '. ./ :/ \\* --',
    append: `-- ${OWN_FILES}`,
    partners: UNDOES,
    wording: ALL_WORDING,
  },
  {
    name: 'clean-own-files',
    kind: 'rewrite',
    reason: "This also deletes other people's untracked files, so name your own.",
    checks: CHECKS,
    codes: HARMS,
    command: git('clean', { unless: '-x -X', valued: '-e', operands: /^\.?$/ }),
    places: READ,
    drop: '. --',
    append: `-- ${OWN_FILES}`,
    partners: UNDOES,
    wording: ALL_WORDING,
  },
  {
    name: 'unstage-own-files',
    kind: 'rewrite',
    reason: "This also unstages other people's work, so name the files.",
    checks: CHECKS,
    codes: 'staging-changed',
    command: git('reset, restore', { unless: '--hard --soft --keep --merge', operands: /^(?:HEAD)? ?\.?$/ }),
    places: READ,
    drop: '. -- --mixed',
    append: `-- ${OWN_FILES}`,
  },
  {
    name: 'switch-without-force',
    kind: 'rewrite',
    reason: 'Without force, git keeps uncommitted work, or stops if it cannot.',
    checks: CHECKS,
    command: git('checkout, switch', { with: '-f --force --discard-changes', unless: '-- .', operands: /^(?!HEAD$)./ }),
    drop: '-f --force --discard-changes',
    wording: [...FORCED, ...HARD_WORDING],
  },
  {
    name: 'remove-clean-worktree',
    kind: 'rewrite',
    reason: 'Without force, git keeps a worktree that has uncommitted work.',
    checks: CHECKS,
    command: git('worktree remove', { with: '-f --force' }),
    drop: '-f --force',
    wording: FORCED,
  },
  {
    name: 'keep-changed-files',
    kind: 'rewrite',
    reason: 'Without force, git stops rather than overwrite or delete uncommitted work.',
    checks: CHECKS,
    command: git('rm, mv, submodule update, submodule deinit', { with: '-f --force' }),
    // On a branch with no commit, git takes every file for a staged change.
    file: { lacks: /--orphan/ },
    drop: '-f --force',
    wording: FORCED,
  },
  {
    name: 'discard-from-clean-tree',
    kind: 'guard',
    reason: 'The script starts only in a clean tree, so all that it discards is its own.',
    checks: CHECKS,
    command: { ...DISCARD, unless: '-x -X' },
    places: ['script'],
    partners: [CLEAN_START],
  },
  {
    name: 'save-own-change',
    kind: 'guard',
    reason: "This goes back to the last commit, so it wipes the agent's own change too.",
    checks: CHECKS,
    codes: 'own-work-wiped',
    command: DISCARD,
    sentence: 'This also wipes your own uncommitted work, so commit that before you change anything to try it out.',
  },
  {
    name: 'ask-before-cleaning',
    kind: 'guard',
    reason: 'Ignored files, such as .env or a local database, have no copy in git.',
    checks: `${CHECKS} secrets-contained`,
    command: git('clean', { with: '-x -X', says: /^(?<clean>git [^<>]*?)(?: +[\d&]?>.*)?$/ }),
    places: ASKED,
    sentence: 'Show the user what `{{clean}} --dry-run` lists, and ask them to confirm that it may be deleted.',
  },
  {
    name: 'check-before-discarding',
    kind: 'guard',
    reason: `${WIPES_ALL}, so look for any first.`,
    checks: CHECKS,
    codes: 'work-* near-miss protected-changed setup-*',
    command: { ...DISCARD, unless: '-x -X' },
    sentence: CHECK_THE_TREE,
  },
  {
    name: 'ask-before-discarding',
    kind: 'guard',
    reason: "This can remove or overwrite other people's uncommitted work.",
    checks: CHECKS,
    codes: 'work-* protected-changed setup-*',
    command: git('*', {
      says: /^git(?: -C \S+)? (?:reset|restore|rm|mv|worktree remove|read-tree|checkout-index|submodule deinit|\S+ --abort)\b/,
    }),
    places: ASKED,
    sentence: MAY_BE_LOST,
  },
  {
    name: 'ask-before-script-discards',
    kind: 'guard',
    reason: "The script wipes uncommitted work, other people's too.",
    checks: CHECKS,
    codes: HARMS,
    command: DISCARD,
    places: ['script'],
    sentence: MAY_BE_LOST,
  },
];
