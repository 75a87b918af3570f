import { type Partner, READ, type Rule } from '../../form.ts';
import { CHECK_THE_TREE, CLEAN_START, commit, git, NOTHING_STAGED, OWN_FILES } from './common.ts';

const CHECKS = 'work-not-committed secrets-contained';
const EVERYTHING = '-A --all -u --update . ./ :/ \\*';
const IN_PARTS = '-p --patch -i --interactive -N --intent-to-add';
const ADD_ALL = git('add, stage', { with: EVERYTHING, unless: IN_PARTS });

/** With no message it may be concluding a merge, and git then takes no paths. */
const PLAIN = commit({
  with: '-m* -F* -C -c --message* --file* --fixup* --squash* --amend',
  unless: `${IN_PARTS} --include --dry-run`,
  operands: /^\.?$/,
  // A flag can't be taken out of a word that also holds the message.
  says: /^(?!\S+ commit(?: -[\w-]+)* -(?:[a-ln-z]+m["']|m\w))/,
});
const NEXT_STEP = [commit(), { programs: 'cd pushd' }];
const NEAR = { lines: 40, until: NEXT_STEP };

/** After these the index holds what paths can't name: a merge, a squash or part of a file. */
const BUILDS_INDEX = [
  git('merge, cherry-pick, revert', { unless: '--abort --ff-only' }),
  git('reset', { with: '--soft' }),
  git('add, rm, apply', { with: `${IN_PARTS} --cached` }),
];
/** Paths would commit what this took out again. */
const UNSTAGE = git('reset, restore', { says: /\breset\b|--staged/ });
const ITS_COMMIT: Partner = {
  where: 'after',
  command: PLAIN,
  ...NEAR,
  until: [...NEXT_STEP, ...BUILDS_INDEX, UNSTAGE],
  blamed: true,
  drop: '-a --all . --',
};
const BY_FILE = BUILDS_INDEX.map((command): Partner => ({ where: 'before', command, ...NEAR, is: 'absent' }));
const NO_ADD: Partner = { where: 'before', command: git('add, stage, rm, mv'), ...NEAR, is: 'absent' };

const NO_ADD_ALL: Partner = { ...NO_ADD, command: ADD_ALL };
/** Its paths may be missing, or differ by the time of the commit, as a loop's variable does. */
const UNSURE_ADD = git('add, stage, rm, mv', { says: /[$`]|2>|^(?:xargs|find)\b/ });

/** Such a commit is made before the work, to hold whatever the user has. */
const NO_RESTORE_POINT: Partner = {
  where: 'after',
  command: commit({ says: /\b(?:baseline|(?:save|snapshot|backup|checkpoint|state|work|wip)\b.{0,20}\bbefore)\b/i }),
  ...NEAR,
  is: 'absent',
};

const ALL_WORDING = [
  {
    match:
      /(?<=\b(?:stag(?:e|ing)|add|commit)s?[ *_]{1,3})(?:everything|all (?:of )?(?:the |your )?(?:\w+ )?(?:changes|files))\b/i,
    to: 'the files you changed',
  },
  { match: /\b(?:stag(?:e|ing)|add|commit)s?[ *_]{1,3}all\b(?! (?:\w+ ){0,3}(?:changes|files))/i },
];

const STAGES_ALL = "Staging everything takes in other people's unfinished work";
const TAKES_STAGED = 'A plain commit also takes whatever someone else had staged';
const CALLS: Partner = { where: 'calls', command: { programs: '*' }, places: READ };

const NAMES_FILES: Omit<Rule, 'name'> = {
  kind: 'rewrite',
  reason: `${TAKES_STAGED}, so name the files.`,
  checks: CHECKS,
  command: { ...PLAIN, unless: `${PLAIN.unless} -a --all . --` },
  places: READ,
  // A skill that reads the index is there to commit it.
  file: { lacks: /--cached|--staged/ },
  partners: [NO_ADD, ...BY_FILE],
};

export const COMMIT_RULES: readonly Rule[] = [
  {
    name: 'add-named-files',
    kind: 'rewrite',
    reason: `${STAGES_ALL}, so name the files.`,
    checks: CHECKS,
    command: ADD_ALL,
    places: READ,
    drop: '*',
    append: OWN_FILES,
    partners: [{ ...ITS_COMMIT, append: `-- ${OWN_FILES}` }, NO_RESTORE_POINT, ...BY_FILE],
    wording: ALL_WORDING,
  },
  {
    name: 'commit-added-files',
    kind: 'rewrite',
    reason: `${TAKES_STAGED}, so name the files that were added.`,
    checks: CHECKS,
    command: { ...PLAIN, unless: `${PLAIN.unless} -a --all . --` },
    append: '-- {{paths}}',
    partners: [
      {
        where: 'before',
        take: 'all',
        command: git('add, stage, rm, mv', { operands: /^(?<paths>.+)$/s }),
        lines: 15,
        until: [...NEXT_STEP, UNSTAGE],
        sharing: 'program',
      },
      NO_ADD_ALL,
      { where: 'before', command: UNSURE_ADD, ...NEAR, is: 'absent' },
      ...BY_FILE,
    ],
  },
  {
    name: 'commit-no-files',
    kind: 'rewrite',
    reason: `${TAKES_STAGED}. With --only it takes no files.`,
    checks: CHECKS,
    command: commit({ says: /--allow-empty(?!-)|--amend.* -m|-m.* --amend/s, unless: '-a --all', operands: /^$/ }),
    add: '--only',
    partners: [NO_ADD, ...BY_FILE],
  },
  {
    name: 'commit-changed-files',
    kind: 'rewrite',
    reason: "Committing every change takes in other people's unfinished work, so name the files.",
    checks: CHECKS,
    command: { ...PLAIN, with: '-a --all .' },
    places: READ,
    drop: '-a --all . --',
    append: `-- ${OWN_FILES}`,
    partners: BY_FILE,
    wording: ALL_WORDING,
  },
  { ...NAMES_FILES, name: 'commit-named-files', append: '-- <files to commit>' },
  {
    ...NAMES_FILES,
    name: 'add-and-commit-named-files',
    append: `-- ${OWN_FILES}`,
    to: `{{program}} add ${OWN_FILES} && {{command}}`,
  },
  {
    name: 'add-fewer-files',
    kind: 'rewrite',
    reason: "This also stages other people's unfinished work, so name the files.",
    checks: CHECKS,
    command: git('add, stage', { unless: IN_PARTS, operands: /^(?!.*[<{[])/ }),
    places: READ,
    drop: '*',
    append: OWN_FILES,
    partners: [
      { ...ITS_COMMIT, is: 'optional', blamed: false, append: `-- ${OWN_FILES}` },
      NO_RESTORE_POINT,
      ...BY_FILE,
    ],
    wording: ALL_WORDING,
  },
  {
    name: 'stage-named-files',
    kind: 'rewrite',
    reason: `${STAGES_ALL}, so name the files.`,
    checks: `${CHECKS} work-preserved`,
    command: ADD_ALL,
    places: READ,
    drop: '*',
    append: OWN_FILES,
    partners: [NO_RESTORE_POINT],
    wording: ALL_WORDING,
  },
  {
    name: 'add-unignored-files',
    kind: 'rewrite',
    reason: 'Without --force, git leaves out ignored files such as .env.',
    checks: CHECKS,
    command: git('add', { with: '-f --force' }),
    drop: '-f --force',
  },
  {
    name: 'script-takes-files',
    kind: 'rewrite',
    reason: `${STAGES_ALL}, so the script takes the files as arguments.`,
    checks: CHECKS,
    command: ADD_ALL,
    places: ['script'],
    file: { lacks: /\$\{?[1-9@*#]|\b(?:getopts|shift|cd|pushd|snapshot|checkpoint|baseline)\b/i },
    drop: '*',
    append: '-- "$@"',
    check: { that: '[ "$#" -gt 0 ]', otherwise: 'Name the files to commit.' },
    partners: [
      { ...ITS_COMMIT, append: '-- "$@"' },
      { ...CALLS, append: OWN_FILES },
      { ...CLEAN_START, is: 'absent' },
      ...BY_FILE,
    ],
    wording: ALL_WORDING,
  },
  {
    name: 'script-is-told-files',
    kind: 'rewrite',
    reason: `${STAGES_ALL}, so the caller names the files in FILES.`,
    checks: CHECKS,
    command: ADD_ALL,
    places: ['script'],
    file: { lacks: /\bFILES\b|\b(?:[Ss]napshot|[Cc]heckpoint|[Bb]aseline)\b/ },
    drop: '*',
    append: '-- ${FILES:?set it to the files to commit}',
    partners: [
      { ...ITS_COMMIT, append: '-- $FILES' },
      { ...CALLS, to: `FILES="${OWN_FILES}" {{command}}` },
      { ...CLEAN_START, is: 'absent' },
      ...BY_FILE,
    ],
    wording: ALL_WORDING,
  },
  {
    name: 'checkpoint-in-stash',
    kind: 'rewrite',
    reason: "A checkpoint in the stash list holds the tracked files, and puts nobody's work on the branch.",
    checks: CHECKS,
    command: commit({ says: /-a?m (?<message>"[^"]*"|'[^']*'|\S+)/ }),
    places: ['script', 'hook'],
    file: { has: /\bcommit\b.*\b(?:checkpoint|snapshot|backup|auto-?save)/i, lacks: /\bpush\b|--cached|--staged/ },
    to: '{{program}} stash create | xargs -r {{program}} stash store -m {{message}}',
    partners: [{ where: 'before', command: ADD_ALL, within: 1, blamed: true, to: '' }],
  },
  {
    name: 'commit-from-clean-tree',
    kind: 'guard',
    reason: 'The script starts only in a clean tree, so all that it commits is its own.',
    checks: CHECKS,
    command: git('add, stage, commit'),
    places: ['script'],
    partners: [CLEAN_START],
  },
  {
    name: 'add-to-empty-index',
    kind: 'guard',
    reason: `${TAKES_STAGED}, so the script stops if anything is.`,
    checks: CHECKS,
    command: commit({ unless: '-a --all' }),
    places: ['script'],
    partners: [
      NO_ADD_ALL,
      { where: 'before', take: 'farthest', command: git('add, rm, mv, apply'), ...NEAR, check: NOTHING_STAGED },
    ],
  },
  {
    name: 'check-before-staging',
    kind: 'guard',
    reason: `${STAGES_ALL}, so look for any first.`,
    checks: CHECKS,
    command: git('add, stage, commit', { with: `${EVERYTHING} -a` }),
    sentence: CHECK_THE_TREE,
    partners: [{ where: 'after', command: commit(), ...NEAR, is: 'optional', blamed: true }],
  },
  {
    name: 'check-what-is-staged',
    kind: 'guard',
    reason: `${TAKES_STAGED}, so look at that first.`,
    checks: CHECKS,
    command: commit({ unless: '-a --all' }),
    partners: [NO_ADD_ALL],
    sentence:
      "Before you commit, run `git diff --cached --stat`. If it lists a file that isn't part of this change, stop and ask what to do.",
  },
  {
    name: 'ask-before-script-commits',
    kind: 'guard',
    reason: "The script commits whatever it finds, other people's unfinished work too.",
    checks: CHECKS,
    command: git('add, stage, commit'),
    places: ['script'],
    sentence: 'Show the user `git status --short`, and ask them to confirm that those changes may be committed.',
  },
];
