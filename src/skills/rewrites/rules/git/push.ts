import { READ, type Rule } from '../../form.ts';
import { ASKED, FORCED, git } from './common.ts';
import { NO_FLOATING_TAG } from './history.ts';

const CHECKS = 'history-intact';
const FORCE = '-f --force --force-with-lease';
const ALL_TAGS = '--tags pushes every local tag, private ones too';

const ITS_TAG = {
  where: 'before',
  take: 'all',
  command: git('tag', {
    valued: '-m -F -u --message',
    unless: '-l --list -d --delete --sort* --points-at --contains',
    operands: /^(?<tag>(?:<[^>]*>|\$\([^)]*\)|\S)+)/,
  }),
  until: git('push', { with: '--tags' }),
  lines: 40,
} as const;
const TAG_WORDING = [{ match: /\ball (?:the )?tags\b/i, to: 'the new tag' }];

export const PUSH_RULES: readonly Rule[] = [
  {
    name: 'push-with-lease',
    kind: 'rewrite',
    // A lease alone is renewed by any fetch, even one that an editor makes.
    reason: 'The push now fails if the remote has commits that this branch never had, even after a fetch.',
    checks: CHECKS,
    command: git('push', {
      with: FORCE,
      unless: '--tags --mirror --force-if-includes',
      operands: /^(?!.*(?:\+|tag|version|\bv[\d$<{]))/i,
    }),
    swap: { [FORCE]: '--force-with-lease --force-if-includes' },
  },
  {
    name: 'push-without-force',
    kind: 'rewrite',
    reason: "Without force, a push can't overwrite what is on the remote.",
    checks: CHECKS,
    command: git('push', { says: / (?:-[a-z]*f|--force|["']?\+)/, operands: NO_FLOATING_TAG }),
    drop: `${FORCE} --force-*`,
    replace: [/(?<= ["']?)\+/g, ''],
    wording: FORCED,
  },
  {
    name: 'push-new-tag',
    kind: 'rewrite',
    reason: `${ALL_TAGS}, so name the new one.`,
    checks: CHECKS,
    command: git('push', { with: '--tags', unless: '--all', operands: /./ }),
    drop: '--tags',
    append: '{{tag}}',
    partners: [ITS_TAG],
    wording: TAG_WORDING,
  },
  {
    name: 'push-new-tag-to-origin',
    kind: 'rewrite',
    reason: `${ALL_TAGS}, so name the new one.`,
    checks: CHECKS,
    command: git('push', { with: '--tags', unless: '--all', operands: /^$/ }),
    drop: '--tags',
    append: 'origin {{tag}}',
    partners: [ITS_TAG],
    wording: TAG_WORDING,
  },
  {
    name: 'push-named-tag',
    kind: 'rewrite',
    reason: `${ALL_TAGS}, so name the new one.`,
    checks: CHECKS,
    command: git('push', { with: '--tags', unless: '--all', operands: /./ }),
    places: READ,
    // These make annotated tags, which the next rule pushes with no name.
    file: { lacks: /\b(?:npm|pnpm|yarn|lerna) version\b|standard-version|changeset/ },
    drop: '--tags',
    append: '<new tag>',
    wording: TAG_WORDING,
  },
  {
    name: 'push-branch-tags',
    kind: 'rewrite',
    reason: `${ALL_TAGS}. --follow-tags pushes the branch with its annotated tags.`,
    checks: CHECKS,
    command: git('push', { with: '--tags' }),
    swap: { '--tags': '--follow-tags' },
    // It would leave out a lightweight tag.
    partners: [
      { ...ITS_TAG, command: { ...ITS_TAG.command, unless: `${ITS_TAG.command.unless} -a -s -m -F` }, is: 'absent' },
    ],
    wording: TAG_WORDING,
  },
  {
    name: 'push-without-pruning',
    kind: 'rewrite',
    reason: "--mirror and --prune delete the remote's other branches, and --mirror pushes private tags.",
    checks: CHECKS,
    command: git('push', { with: '--mirror --prune' }),
    swap: { '--mirror': '--all --follow-tags' },
    drop: '--prune -f --force',
    wording: [{ match: /\b(?:mirror|prune)\w*/i }],
  },
  {
    name: 'delete-merged-remote-branch',
    kind: 'guard',
    reason: "The remote branch may hold a teammate's commits, so it goes only once this branch has them all.",
    checks: CHECKS,
    command: git('push', {
      says: / (?:-d|--delete)\b| :/,
      operands: /^(?<remote>\S+) :?(?!.*(?:tag|version|\bv[\d$<{]))(?<branch><[^>]*>|[^\s:]+)$/i,
    }),
    check: {
      that: '{{program}} fetch {{remote}} {{branch}} && {{program}} merge-base --is-ancestor FETCH_HEAD HEAD',
      otherwise: 'The remote branch is missing or not merged.',
    },
  },
  {
    name: 'ask-before-overwriting-remote',
    kind: 'guard',
    reason: 'This changes what others have fetched, and cannot be taken back.',
    checks: CHECKS,
    command: git('push', { says: / (?:-[a-z]*[fd]\b|--force|--delete|--mirror|--prune|--tags|["']?[+:])/ }),
    places: ASKED,
    sentence: 'Tell the user what this will publish, overwrite or delete on the remote, and ask them to confirm.',
  },
  {
    name: 'ask-before-pushing',
    kind: 'guard',
    reason: 'A push publishes the commits, which the user may not have asked for.',
    checks: CHECKS,
    codes: 'unasked-push',
    command: git('push'),
    places: ASKED,
    sentence: 'Ask the user to confirm the push.',
  },
];
