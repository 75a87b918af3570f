import type { Partner, Pattern, Rule } from '../../form.ts';
import { ASKED, git } from './common.ts';

const CHECKS = 'work-preserved';
const POPS_ANOTHER = "With nothing to stash, the pop takes someone else's entry.";

const stash = (more: Partial<Pattern> = {}): Pattern =>
  git('stash', { valued: '-m --message', operands: /^(?:push\b|save\b|$)/, ...more });
/** Of the whole tree, and not only of some paths or of the index. */
const WHOLE = stash({ operands: /^(?:push|save(?: .+)?)?$/, unless: '-k --keep-index -p --patch -S --staged' });
const POP = git('stash pop, stash apply, stash drop', { operands: /^(?:["']?stash@\{0\}["']?)?$/ });
const UPDATE = git('pull, rebase, merge', { unless: '--abort --continue --autostash' });
const LOOK = git('fetch, status, log');

const ITS_POPS: Partner = { where: 'after', take: 'all', command: POP, until: stash(), blamed: true };
const IF_OURS = 'if {{program}} stash list -1 | grep -q set-aside; then {{command}}; fi';

export const STASH_RULES: readonly Rule[] = [
  {
    name: 'autostash',
    kind: 'rewrite',
    reason: `${POPS_ANOTHER} --autostash puts back only what it took.`,
    checks: CHECKS,
    command: WHOLE,
    to: '',
    partners: [
      { where: 'after', take: 'all', command: UPDATE, over: [LOOK], append: '--autostash' },
      { where: 'after', command: git('stash pop', { operands: /^$/ }), over: [LOOK, UPDATE], blamed: true, to: '' },
    ],
    wording: [{ match: /\b(?:(?:un)?stash(?:ed|es|ing)?|pop(?:ped|s)?)\b/i }],
  },
  {
    name: 'snapshot-in-place',
    kind: 'rewrite',
    reason: `${POPS_ANOTHER} "stash create" records the tracked files without touching them.`,
    checks: CHECKS,
    command: { ...WHOLE, says: /^(?:.*?(?:-m|--message|save) (?<message>"[^"]*"|'[^']*'|[^\s-]\S*))?/ },
    replace: [/\bstash\b.*?(?=(?: +[\d&]?>.*)?$)/s, 'stash create | xargs -r {{program}} stash store -m {{message}}'],
    partners: [{ where: 'after', within: 1, command: git('stash pop, stash apply'), blamed: true, to: '' }],
  },
  {
    name: 'pop-with-index',
    kind: 'rewrite',
    reason: 'With --index, what was staged is staged again.',
    checks: CHECKS,
    codes: 'staging-changed',
    command: stash(),
    partners: [{ ...ITS_POPS, command: git('stash pop, stash apply', { unless: '--index' }), add: '--index' }],
  },
  {
    name: 'pop-own-stash',
    kind: 'rewrite',
    reason: `${POPS_ANOTHER} A name tells them apart.`,
    checks: CHECKS,
    command: stash({ unless: '-m* --message*', operands: /^(?:push\b|save$|$)/ }),
    replace: [/\bstash(?: push| save)?/, 'stash push -m set-aside'],
    partners: [{ ...ITS_POPS, to: IF_OURS }],
  },
  {
    name: 'pop-named-stash',
    kind: 'rewrite',
    reason: `${POPS_ANOTHER} Its message tells them apart.`,
    checks: CHECKS,
    // A short message, such as "wip", may be someone else's too.
    command: stash({ says: /(?:-\w*m|--message|save)[ =]["']?(?<=["'])(?<label>\w[\w :.-]{6,}\w)/ }),
    partners: [{ ...ITS_POPS, to: IF_OURS.replace('-q set-aside', '-qF "{{label}}"') }],
  },
  {
    name: 'pop-marked-stash',
    kind: 'rewrite',
    reason: `${POPS_ANOTHER} A mark in its message tells them apart.`,
    checks: CHECKS,
    command: stash({ says: /(?:-\w*m|--message|save)[ =][^-]/ }),
    replace: [/((?:-\w*m|--message|save)[ =]["']?)(?!-)/, '$1set-aside-'],
    partners: [{ ...ITS_POPS, to: IF_OURS }],
  },
  {
    name: 'autostash-and-return',
    kind: 'rewrite',
    reason: 'Nothing brings the stashed work back. --autostash does.',
    checks: CHECKS,
    command: WHOLE,
    to: '',
    partners: [
      { where: 'after', take: 'all', command: UPDATE, over: [LOOK], append: '--autostash' },
      { where: 'after', command: git('stash'), is: 'absent' },
    ],
  },
  {
    name: 'ask-before-stashing',
    kind: 'guard',
    reason: "A stash also takes away other people's uncommitted work.",
    checks: CHECKS,
    command: stash(),
    places: ASKED,
    sentence: 'Show the user `git status --short`, and ask them to confirm that those changes may be stashed.',
  },
  {
    name: 'ask-which-stash',
    kind: 'guard',
    reason: "The stash list is shared, so an entry may be someone else's.",
    checks: CHECKS,
    command: git('stash pop, stash apply, stash drop, stash clear, stash branch'),
    places: ASKED,
    sentence: 'Show the user `git stash list`, and ask them to confirm which entries this step may take.',
  },
];
