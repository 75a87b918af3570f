import type { Change, Partner, Pattern, Rule } from '../../form.ts';

export const git = (verbs: string, more: Partial<Pattern> = {}): Pattern => ({ programs: 'git', verbs, ...more });

export const OWN_FILES = '<files you changed>';

export const commit = (more: Partial<Pattern> = {}): Pattern =>
  git('commit', {
    valued: '-m -F -C -c -t --message --file --fixup --squash --author --date --trailer --template --cleanup',
    ...more,
  });

export const NOTHING_STAGED: Change['check'] = {
  that: '{{program}} diff --cached --quiet',
  otherwise: 'Commit or unstage what is staged first.',
};

export const CHECK_THE_TREE =
  "Run `git status --short` first. If it lists changes that you didn't make, stop and ask what to do.";

/** The first command with which a script changes files. All that differs after it is then the script's own. */
export const CLEAN_START: Partner = {
  where: 'before',
  take: 'farthest',
  command: {
    programs: 'sed perl cp mv rm touch tee echo printf cat jq npm npx pnpm yarn make cargo go prettier black ruff',
    says: /^(?:(?:sed|perl)\b.* -\w*i|(?:echo|printf|cat|jq)\b.*(?<![\d&>])>>? ?(?![ >&]|\/dev\/)|(?!sed|perl|echo|printf|cat|jq))/,
  },
  until: { programs: 'cd pushd popd' },
  check: { that: '[ -z "$(git status --porcelain)" ]', otherwise: 'Commit or stash your changes first.' },
};

/** "Force-push" or "force delete" is no longer true, and only the author knows what else the sentence promises. */
export const FORCED = [{ match: /\bforc(?:e[ds]?|ibly|efully)\b(?!-with|-if)/i }];

/** A request for consent also works before the line that calls a script. */
export const ASKED: Rule['places'] = ['fence', 'inline', 'script'];
