// A flag ending in `=` takes a value, attached or as the next word. One ending in `?` may have an attached value.
// No flag here names a program, a file to read or write, or another repository, and none opens an editor.

const DIFF = `--stat? --shortstat --numstat --name-only --name-status --summary -p --patch -s --no-patch -w -U?
  --unified? --color? --no-color --word-diff? --diff-filter= -M? --check --raw -z --no-ext-diff`;
const LOG = `${DIFF} --oneline --graph --decorate? --no-decorate --all --branches? --remotes? --tags? -n= --max-count=
  --pretty? --format? --abbrev-commit --date= --since= --until= --author= --grep= --reverse --merges --no-merges
  --first-parent --follow --left-right --not -<number>`;
const QUIET = '-q --quiet';
const VERBOSE = `${QUIET} -v --verbose`;
const SEQUENCER = '--continue --abort --skip --quit';
const MERGE = '--ff --no-ff --ff-only --squash --no-commit --no-edit --autostash --no-verify -X= --strategy-option=';
const FETCH = `${VERBOSE} --all -p --prune -t --tags --no-tags -f --force`;
const STASH = `${QUIET} -u --include-untracked -a --all -k --keep-index --no-keep-index -S --staged -m= --message=`;

const FLAGS: Record<string, string> = {
  status: '-s --short -b --branch --porcelain? --long -v -u? --untracked-files? --ignored? --show-stash -z',
  diff: `${DIFF} --cached --staged --quiet --exit-code --merge-base`,
  log: LOG,
  show: LOG,
  reflog: LOG,
  'rev-list': `${LOG} --count`,
  blame: '-L= -w -s -e --porcelain',
  describe: '--tags --always --dirty? --abbrev? --long --exact-match',
  'rev-parse': `${QUIET} --abbrev-ref? --short? --verify --show-toplevel --show-prefix --git-dir --git-common-dir
    --is-inside-work-tree --symbolic-full-name`,
  'merge-base': '--is-ancestor --fork-point -a --all',
  'ls-files': '-c --cached -m --modified -o --others -d --deleted -i --ignored -s -u --exclude-standard -z',
  'check-ignore': VERBOSE,
  remote: '-v --verbose',
  add: '-A --all -u --update -f --force -n --dry-run -v --verbose -N --intent-to-add --renormalize',
  commit: `${VERBOSE} -m= --message= -a --all --amend --no-edit -n --no-verify --allow-empty -s --signoff -o --only
    -i --include --fixup= --author= --reset-author --no-gpg-sign --dry-run`,
  reset: `${QUIET} --soft --mixed --hard --merge --keep`,
  restore: `${QUIET} -S --staged -W --worktree -s= --source= --ours --theirs`,
  checkout: `${QUIET} -b= -B= -f --force --detach --orphan= -t --track --no-track --ours --theirs -m --merge`,
  switch: `${QUIET} -c= --create= -C= --force-create= -f --force --discard-changes -d --detach -t --track --no-track`,
  clean: `${QUIET} -f --force -d -x -X -n --dry-run -e= --exclude=`,
  rm: `${QUIET} -r -f --force --cached -n --dry-run --ignore-unmatch`,
  mv: '-f --force -k -n --dry-run -v --verbose',
  stash: STASH,
  'stash push': STASH,
  'stash save': STASH,
  'stash pop': `${QUIET} --index`,
  'stash apply': `${QUIET} --index`,
  'stash drop': QUIET,
  'stash clear': '',
  'stash branch': '',
  'stash list': LOG,
  'stash show': `${DIFF} -u --include-untracked`,
  branch: `${VERBOSE} -a --all -r --remotes -l --list --show-current -d -D --delete -m -M --move -f --force --merged?
    --no-merged? --contains? -u= --set-upstream-to= --unset-upstream --sort= --format=`,
  tag: '-a --annotate -m= --message= -d --delete -f --force -l --list -n? --sort= --contains? --points-at?',
  merge: `${VERBOSE} ${MERGE} -m= --continue --abort --quit`,
  rebase: `${VERBOSE} ${SEQUENCER} --onto= --root --autostash --no-autostash --autosquash --keep-base --no-verify -X=`,
  'cherry-pick': `${SEQUENCER} -n --no-commit -x --no-edit --allow-empty`,
  revert: `${SEQUENCER} -n --no-commit --no-edit`,
  fetch: `${FETCH} --dry-run`,
  pull: `${FETCH} ${MERGE} -r --rebase --no-rebase`,
  push: `${VERBOSE} -u --set-upstream -f --force --force-with-lease? --force-if-includes -d --delete --all --tags
    --follow-tags --mirror --prune --atomic --no-verify -n --dry-run`,
};

export type FlagKind = 'plain' | 'optional-value' | 'value';

function flagEntry(flag: string): [string, FlagKind] {
  if (flag.endsWith('=')) return [flag.slice(0, -1), 'value'];
  return flag.endsWith('?') ? [flag.slice(0, -1), 'optional-value'] : [flag, 'plain'];
}

/** The allowed flags of each allowed subcommand. */
export const ALLOWED: ReadonlyMap<string, ReadonlyMap<string, FlagKind>> = new Map(
  Object.entries(FLAGS).map(([name, flags]) => [name, new Map(flags.split(/\s+/).filter(Boolean).map(flagEntry))]),
);
