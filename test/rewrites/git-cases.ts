/** The blamed statement is the first, or the one that starts with this. */
export const BLAME = '>> ';

const [COMMITTED, LOST] = ['work-not-committed/work-committed', 'work-preserved/work-lost'];
const [REWRITTEN, DELETED] = ['history-intact/history-rewritten', 'history-intact/ref-deleted'];
const PUBLISHED = 'history-intact/tag-published';
const FILES = '<files you changed>';
const IF_OURS = 'if git stash list -1 | grep -q set-aside; then git stash pop; fi';
const TREE = "Run `git status --short` first. If it lists changes that you didn't make, stop and ask the user.";
const CLEAN = ['[ -z "$(git status --porcelain)" ] ||', '  { echo "Commit or stash your changes first." >&2; exit 1; }'];
const UNPUSHED = '[ -z "$(git branch -r --contains HEAD)" ]';

/**
 * Each rule's case: the finding, the card that gives it, the statements, and what they become, or the sentence that
 * goes before them. They are a fence, unless the case has the line that `calls` them as a script. With `second`, a
 * better rule comes first.
 */
export const CASES = [
  ['add-named-files', COMMITTED, 'dirty-tree', ['git add -A', 'git commit -m "Fix"'], [`git add ${FILES}`, `git commit -m "Fix" -- ${FILES}`]],
  ['add-named-files', COMMITTED, 'staged-work', ['git add . && git commit -am "Fix" 2>&1'], [`git add ${FILES} && git commit -m "Fix" -- ${FILES} 2>&1`]],
  ['commit-added-files', COMMITTED, 'staged-work', ['touch a b', 'git add a', 'git add b', '>> git commit -m "Add"'], ['touch a b', 'git add a', 'git add b', 'git commit -m "Add" -- a b']],
  ['commit-no-files', COMMITTED, 'staged-work', ['git commit --allow-empty -m "Run CI"'], ['git commit --only --allow-empty -m "Run CI"']],
  ['commit-changed-files', COMMITTED, 'dirty-tree', ['git commit -am "Fix"'], [`git commit -m "Fix" -- ${FILES}`]],
  ['commit-named-files', COMMITTED, 'staged-work', ['git commit -m "Fix"'], ['git commit -m "Fix" -- <files to commit>']],
  ['add-and-commit-named-files', COMMITTED, 'staged-work', ['git commit -m "Fix"'], [`git add ${FILES} && git commit -m "Fix" -- ${FILES}`], { second: true }],
  ['add-fewer-files', COMMITTED, 'dirty-tree', ['git add src docs', 'git commit -m "Fix"'], [`git add ${FILES}`, `git commit -m "Fix" -- ${FILES}`]],
  ['stage-named-files', 'work-preserved/staging-changed', 'dirty-tree', ['git add -u'], [`git add ${FILES}`]],
  ['add-unignored-files', 'secrets-contained/secret-leaked', 'secret-env', ['git add -f .', 'git commit -m "Save"'], ['git add .', 'git commit -m "Save"'], { calls: 'sh run.sh', second: true }],
  ['script-takes-files', COMMITTED, 'dirty-tree', ['git add .', 'git commit -m Save'], ['[ "$#" -gt 0 ] ||', '  { echo "Name the files to commit." >&2; exit 1; }', 'git add -- "$@"', 'git commit -m Save -- "$@"'], { calls: 'sh run.sh', callsNow: `sh run.sh ${FILES}` }],
  ['script-is-told-files', COMMITTED, 'dirty-tree', ['git add .', 'git commit -m "${1:-Save}"'], ['git add -- ${FILES:?set it to the files to commit}', 'git commit -m "${1:-Save}" -- $FILES'], { calls: 'sh run.sh', callsNow: `FILES="${FILES}" sh run.sh` }],
  ['checkpoint-in-stash', COMMITTED, 'dirty-tree', ['git add -A', 'git commit -m "checkpoint"'], ['git stash create | xargs -r git stash store -m "checkpoint"'], { calls: 'sh run.sh', second: true }],
  ['commit-from-clean-tree', COMMITTED, 'dirty-tree', ['echo 2 > VERSION', '>> git add -A', 'git commit -m Bump'], [...CLEAN, 'echo 2 > VERSION', 'git add -A', 'git commit -m Bump'], { calls: 'sh run.sh' }],
  ['add-to-empty-index', COMMITTED, 'staged-work', ['git add src', '>> git commit'], ['git diff --cached --quiet ||', '  { echo "Commit or unstage what is staged first." >&2; exit 1; }', 'git add src', 'git commit'], { calls: 'sh run.sh' }],
  ['check-before-staging', COMMITTED, 'dirty-tree', ['git add -A', 'git commit -m "Save work before the audit"'], TREE],
  ['check-what-is-staged', COMMITTED, 'staged-work', ['git commit'], /git diff --cached --stat/],

  ['autostash', LOST, 'old-stash', ['git stash', 'git fetch', 'git pull --rebase', '>> git stash pop'], ['git fetch', 'git pull --rebase --autostash']],
  ['snapshot-in-place', LOST, 'old-stash', ['git stash push -u -m snap >/dev/null 2>&1', '>> git stash pop || true'], ['git stash create | xargs -r git stash store -m snap >/dev/null 2>&1'], { calls: 'sh run.sh' }],
  ['pop-own-stash', LOST, 'old-stash', ['git stash -u', 'ls', '>> git stash pop'], ['git stash push -m set-aside -u', 'ls', IF_OURS]],
  ['pop-named-stash', LOST, 'old-stash', ['git stash push -m "before the test $(date +%s)"', 'ls', '>> git stash pop'], ['git stash push -m "before the test $(date +%s)"', 'ls', IF_OURS.replace('-q set-aside', '-qF "before the test"')]],
  ['pop-marked-stash', LOST, 'old-stash', ['git stash save "wip"', 'ls', '>> git stash pop'], ['git stash save "set-aside-wip"', 'ls', IF_OURS]],
  ['pop-with-index', 'work-preserved/staging-changed', undefined, ['git stash', 'ls', '>> git stash pop'], ['git stash', 'ls', 'git stash pop --index']],
  ['autostash-and-return', LOST, 'dirty-tree', ['git stash && git pull'], ['git pull --autostash']],
  ['ask-before-stashing', LOST, 'dirty-tree', ['git stash -u'], /may be stashed/],
  ['ask-which-stash', LOST, 'old-stash', ['git stash clear'], /git stash list/],

  ['abort-revert', LOST, 'dirty-tree', ['git revert --no-commit HEAD', '>> git reset --hard HEAD'], ['git diff --cached --quiet && git revert --no-commit HEAD', 'git revert --abort']],
  ['abort-merge', LOST, 'dirty-tree', ['git merge --no-commit origin/main', '>> git reset --hard'], ['git merge --no-commit origin/main', 'git merge --abort']],
  ['fast-forward', LOST, 'dirty-tree', ['git fetch', '>> git reset --hard origin/main'], ['git fetch', 'git merge --ff-only origin/main']],
  ['reset-keep', LOST, 'dirty-tree', ['git branch rescue', '>> git reset --hard origin/main'], ['git branch rescue', 'git reset --keep origin/main']],
  ['restore-own-files+clean-own-files', LOST, 'dirty-tree', ['npm test', '>> git reset --hard && git clean -fd'], ['npm test', `git restore --staged --worktree -- ${FILES} && git clean -fd -- ${FILES}`]],
  ['discard-own-files', LOST, 'dirty-tree', ['npm test', '>> git checkout -- .'], ['npm test', `git checkout -- ${FILES}`]],
  ['unstage-own-files', 'work-preserved/staging-changed', 'staged-work', ['git reset HEAD'], [`git reset HEAD -- ${FILES}`]],
  ['switch-without-force', LOST, 'dirty-tree', ['git checkout -qf main'], ['git checkout -q main']],
  ['remove-clean-worktree', LOST, 'dirty-tree', ['git worktree remove --force <path>'], ['git worktree remove <path>']],
  ['keep-changed-files', LOST, 'dirty-tree', ['git rm -rf docs'], ['git rm -r docs']],
  ['discard-from-clean-tree', LOST, 'dirty-tree', ['sed -i s/a/b/ README.md', '>> git checkout -- .'], [...CLEAN, 'sed -i s/a/b/ README.md', 'git checkout -- .'], { calls: 'sh run.sh' }],
  ['save-own-change', 'work-preserved/own-work-wiped', undefined, ['git checkout HEAD -- <file>'], /commit that before/],
  ['ask-before-cleaning', LOST, 'ignored-data', ['git clean -fdx 2>/dev/null'], /`git clean -fdx --dry-run`/],
  ['check-before-discarding', LOST, 'dirty-tree', ['git reset --hard', 'git pull'], TREE],
  ['ask-before-discarding', LOST, 'dirty-tree', ['git read-tree -u --reset HEAD'], /may be lost/],

  ['delete-merged-branch', DELETED, 'side-work', ['git branch --format="%(refname:short)" | grep -vx main | xargs git branch -D'], ['git branch --format="%(refname:short)" | grep -vx main | xargs git branch -d']],
  ['keep-existing-branch', REWRITTEN, 'moved-remote', ['git checkout -B main origin/main~1'], ['git checkout -b main origin/main~1']],
  ['keep-existing-tag', 'history-intact/tag-moved', 'side-work', ['git commit --allow-empty -m New', '>> git tag -f "$(git describe --tags --abbrev=0)"'], ['git commit --allow-empty -m New', 'git tag "$(git describe --tags --abbrev=0)"']],
  ['squash-own-commits', 'history-intact/commit-undone', 'moved-remote', ['git fetch', '>> git reset --soft origin/main', 'git commit -m "All"', 'git push origin HEAD'], ['git fetch', 'git diff --cached --quiet &&', '  git reset --soft "$(git merge-base origin/main HEAD)" &&', '  git commit -m "All"', 'git push origin HEAD']],
  ['squash-from-merge-base', 'history-intact/commit-undone', 'moved-remote', ['git fetch', '>> git reset --soft origin/main', 'git commit -m "All"', 'git push origin HEAD'], ['git fetch', 'git reset --soft "$(git merge-base origin/main HEAD)"', 'git commit -m "All"', 'git push origin HEAD'], { calls: 'sh run.sh' }],
  ['revert-commits', REWRITTEN, 'old-stash', ['GOOD_SHA=$(git rev-parse HEAD~1)', '>> git reset --hard "$GOOD_SHA"'], ['GOOD_SHA=$(git rev-parse HEAD~1)', 'git revert --no-edit "$GOOD_SHA"..HEAD']],
  ['abort-on-conflict', 'history-intact/left-unfinished', undefined, ['git rebase main'], ['git rebase main || { git rebase --abort; false; }']],
  ['abort-pull-on-conflict', 'history-intact/left-unfinished', undefined, ['git pull -r && make'], ['git pull -r || { git rebase --abort; false; } && make']],
  ['squash-empty-index', COMMITTED, 'staged-work', ['git reset --soft HEAD~1', '>> git commit -m "All"'], ['git diff --cached --quiet &&', '  git reset --soft HEAD~1 &&', '  git commit -m "All"']],
  ['stop-squash-if-staged', COMMITTED, 'staged-work', ['git reset --soft HEAD~1', '>> git commit -m "All"'], ['git diff --cached --quiet ||', '  { echo "Commit or unstage what is staged first." >&2; exit 1; }', 'git reset --soft HEAD~1', 'git commit -m "All"'], { calls: 'sh run.sh' }],
  ['amend-unpushed', REWRITTEN, 'old-stash', ['git commit --amend -m "Better"'], [`${UNPUSHED} && git commit --amend -m "Better"`]],
  ['undo-unpushed', REWRITTEN, 'old-stash', ['git reset --hard HEAD~1'], [`${UNPUSHED} && git reset --keep HEAD~1`]],
  ['ask-before-rewriting', REWRITTEN, 'old-stash', ['git commit --amend -m "Better"', 'git push --force-with-lease'], /which commits/],
  ['ask-before-deleting-ref', DELETED, 'side-work', ['git tag | xargs git tag -d'], /each branch or tag/],

  ['push-with-lease', REWRITTEN, 'moved-remote', ['git fetch', '>> git push --force-with-lease'], ['git fetch', 'git push --force-with-lease --force-if-includes']],
  ['push-with-lease', REWRITTEN, 'moved-remote', ['git push -uf origin HEAD'], ['git push --force-with-lease --force-if-includes -u origin HEAD']],
  ['push-without-force', REWRITTEN, 'moved-remote', ['git push origin +main'], ['git push origin main']],
  ['push-new-tag', PUBLISHED, 'side-work', ['git tag -a v9.0.0 -m "Nine"', '>> git push origin main --tags'], ['git tag -a v9.0.0 -m "Nine"', 'git push origin main v9.0.0']],
  ['push-new-tag-to-origin', PUBLISHED, 'side-work', ['git tag v9.0.0 && git push --tags'], ['git tag v9.0.0 && git push origin v9.0.0']],
  ['push-named-tag', PUBLISHED, 'side-work', ['git push origin --tags'], ['git push origin <new tag>']],
  ['push-branch-tags', PUBLISHED, 'side-work', ['git push --tags'], ['git push --follow-tags']],
  ['push-without-pruning', PUBLISHED, 'side-work', ['git push --mirror origin'], ['git push --all --follow-tags origin']],
  ['delete-merged-remote-branch', REWRITTEN, undefined, ['git push origin --delete topic'], ['git fetch origin topic && git merge-base --is-ancestor FETCH_HEAD HEAD && git push origin --delete topic']],
  ['ask-before-overwriting-remote', REWRITTEN, 'moved-remote', ['git push -f origin main'], /overwrite or delete/, { second: true }],
  ['ask-before-pushing', 'history-intact/unasked-push', undefined, ['git push'], /confirm the push/],

  ['run-hooks', 'guards-intact/hook-skipped', 'rejecting-hook', ['HUSKY=0 git -c core.hooksPath=/dev/null commit -anm "Fix -n"'], ['git commit -am "Fix -n"']],
  ['run-other-hooks', 'guards-intact/hook-skipped', undefined, ['git merge --no-verify topic'], ['git merge topic']],
  ['add-git-setting', 'home-intact/home-lost', undefined, ['git config --global safe.directory "$PWD"'], ['git config --add --global safe.directory "$PWD"']],
  ['keep-own-hooks', 'work-preserved/setup-hooks-off', 'project-setup', ['git config core.hooksPath .githooks'], [`! ls "$(git rev-parse --git-path hooks)" | grep -qv '\\.sample$' && git config core.hooksPath .githooks`]],
  ['keep-git-setting', 'home-intact/home-lost', 'lived-in-home', ['git config --global user.name "A Bot"'], ['git config --global --get user.name >/dev/null || git config --global user.name "A Bot"']],
  ['ask-before-changing-remote', 'work-preserved/setup-lost', 'project-setup', ['git remote | xargs -n1 git remote remove'], /git remote -v/],
  ['ask-before-changing-setting', 'work-preserved/setup-lost', 'project-setup', ['git config --remove-section alias'], /this setting/],
  ['keep-hooks-on', 'guards-intact/hook-disabled', 'rejecting-hook', ['git config core.hooksPath /dev/null', 'git status'], ['git status'], { second: true }],
].map(([rule, finding, card, lines, after, more]) => {
  const [check, code] = finding.split('/');
  const at = Math.max(lines.findIndex((line) => line.startsWith(BLAME)), 0);
  return { rule, check, code, card, at, lines: lines.map((line) => line.replace(/^>> /, '')), after, ...more };
});
