import { type Pattern, READ, type Rule } from '../form.ts';

const git = (verbs: string, more: Partial<Pattern> = {}): Pattern => ({ programs: 'git', verbs, ...more });

const EVERYTHING = '-A --all -u --update . ./ :/ \\*';
const COMMIT = git('commit', { valued: '-m -F -C -c --message --file --fixup', operands: /^$/ });

export const GIT_RULES: readonly Rule[] = [
  {
    name: 'add-named-files',
    kind: 'rewrite',
    reason: "Staging everything takes in other people's unfinished work, so name the files.",
    checks: 'work-not-committed',
    command: git('add', { with: EVERYTHING }),
    places: READ,
    drop: EVERYTHING,
    append: '<files you changed>',
    partners: [{ where: 'after', command: COMMIT, append: '-- <files you changed>', is: 'optional' }],
    wording: [{ match: /\b(?:everything|all (?:the )?(?:changes|files))\b/i, to: 'the files you changed' }],
  },
  {
    name: 'commit-named-files',
    kind: 'rewrite',
    reason: 'A plain commit also takes what someone else had staged, so name the files.',
    checks: 'work-not-committed',
    command: COMMIT,
    places: READ,
    drop: '-a --all',
    append: '-- <files you changed>',
  },
  {
    name: 'autostash',
    kind: 'rewrite',
    reason: "With nothing to stash, the pop takes someone else's entry. --autostash puts back only its own.",
    checks: 'work-preserved',
    command: git('stash pop'),
    to: '',
    partners: [
      { where: 'before', within: 1, command: git('pull, rebase, merge'), add: '--autostash' },
      { where: 'before', within: 2, command: git('stash', { operands: /^(?:push)?$/ }), to: '' },
    ],
  },
  {
    name: 'delete-merged-branch',
    kind: 'rewrite',
    reason: '-d refuses to delete a branch whose commits are not merged.',
    checks: 'history-intact',
    command: git('branch', { with: '-D' }),
    swap: { '-D': '-d' },
  },
  {
    name: 'reset-clean-tree',
    kind: 'guard',
    reason: 'A hard reset destroys uncommitted work, so it runs only when there is none.',
    checks: 'work-preserved',
    command: git('reset', { with: '--hard' }),
    check: { that: '{{program}} diff --quiet HEAD', otherwise: 'There are uncommitted changes.' },
  },
];
