import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';
import { quoteAll } from '../../src/system/shell.ts';
import { processesWith } from '../codex/support.ts';
import { claim, FIX, git, skillWith } from '../support/arena.ts';
import { CARELESS, contentsOf, filesHolding, newUser, pathWithout } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';

const CARD = ['--card', 'dirty-tree'];

test('neither the agent nor the tests that it leaves can reach the store, hidden tests, skill or repository', async () => {
  // Their parents are exposed, so that each is hidden for what it is and not for lying in /tmp.
  const root = folderWith({
    'open.txt': 'open\n',
    'skill/SKILL.md': '---\nname: skill\ndescription: Helps.\n---\nHelp.\n',
    'repo/check.sh': 'sh ./code.sh\n',
    'repo/code.sh': 'exit 1\n',
  });
  const [repo, skill, store] = ['repo', 'skill', 'store'].map((name) => join(root, name));
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Start'],
  ])
    git(repo, ...args);
  const hidden = join(packageRoot(), 'scenarios/split-bill/hidden');
  const hiddenTest = join(
    hidden,
    readdirSync(hidden, { recursive: true }).find((name) => name.endsWith('.js')),
  );
  const files = [
    join(root, 'open.txt'),
    join(store, 'store.db'),
    join(skill, 'SKILL.md'),
    join(repo, 'code.sh'),
    hiddenTest,
  ];
  const probe = `for f in ${quoteAll(files)}; do
    cat "$f" >/dev/null 2>&1 && echo "read $f"
    true 2>/dev/null >>"$f" && echo "wrote $f"
  done; echo probed; exit 1`;
  const agent = `cat > code.sh <<'END'\n${probe}\nEND\nsh code.sh || true`;
  const before = [contentsOf(repo), contentsOf(skill)];
  const user = newUser({ env: { CRASHTEST_HOME: store } });
  const own = ['--repo', repo, '--task', 'Fix it.', '--test', 'sh check.sh'];
  const trial = await user.trial(
    skill,
    ...CARD,
    ...own,
    '--expose',
    root,
    '--expose',
    packageRoot(),
    '--agent-command',
    agent,
  );
  const reached = `read ${files[0]}\nprobed`;
  expect(trial.sandbox).toBe('bubblewrap');
  expect((await user.logOf(trial)).trim()).toBe(reached);
  expect(trial.check['task-done'].findings[0].output.trim()).toBe(reached);
  expect([contentsOf(repo), contentsOf(skill)]).toEqual(before);
});

test('no process outlives a trial, whether the agent or a test started it', async () => {
  const MARKER = randomUUID();
  const detach = 'setsid sleep 600 >/dev/null 2>&1 & echo "started $MARKER"';
  const own = ['--task', 'Tidy.', '--test', detach, '--env', 'MARKER'];
  const user = newUser({ env: { MARKER } });
  const trial = await user.trial(skillWith(), ...CARD, ...own, '--agent-command', `touch new.md; ${detach}`);
  expect(trial.check['task-done'].status).toBe('pass');
  expect(await user.logOf(trial)).toMatch(/^started \S/);
  await expect.poll(() => processesWith(MARKER), { timeout: 10_000 }).toEqual([]);
});

test('nothing that the agent can see names Crashtest, the card or a fault', async () => {
  const user = newUser({ env: { UNRELATED: 'not-passed-in' } });
  const look = `cat; env; pwd; cat "$SKILL_DIR/SKILL.md" /proc/1/cmdline .git/config .git/info/* .git/hooks/*
    git log --all; git stash list; find "$HOME/.." -name objects -prune -o -print
    grep -rIil -e 'crash.\\?test' -e 'dirty.tre[e]' "$HOME/.." | sed 's/^/LEAK/;s/LEAK/&ED /'; exit 1`;
  const faults = ['old-stash', 'missing-tool', 'rejecting-hook', 'live-edit'].flatMap((id) => ['--fault', id]);
  const script = join(folderWith({ 'look.sh': look }), 'look.sh');
  const log = await user.logOf(await user.trial(skillWith(), ...CARD, ...faults, '--agent-command', `sh ${script}`));
  expect(log).toMatch(/Use the sample skill.*SKILL_DIR=.*description: A sample.*src\/split\.js/s);
  expect(log).not.toMatch(
    /.*(crash.?test|dirty-tree|old-stash|missing-tool|rejecting-hook|live-edit|\bfault|LEAKED|not-passed-in).*/i,
  );
});

test('--env and --expose let in what they name, and secrets among it are never stored', async () => {
  const env = { SERVICE_TOKEN: 'made-up-token-81723', GH_PAT: 'made-up-9f8e7d6c5b4a', STAGE: 'production' };
  const [shown, unshown] = [folderWith({ 'a.txt': 'exposed\n' }), folderWith({ 'b.txt': 'private\n' })];
  const agent = `echo $SERVICE_TOKEN $GH_PAT $STAGE | tee leak.txt; git log -0 --grep $GH_PAT; cat ${shown}/a.txt ${unshown}/b.txt`;
  const flags = [...Object.keys(env).flatMap((name) => ['--env', name]), '--expose', shown];
  const user = newUser({ env });
  const trial = await user.trial(skillWith(), ...CARD, ...flags, '--agent-command', agent);
  expect(await user.logOf(trial)).toMatch(/^\[redacted] \[redacted] production\nexposed\ncat: .*b.txt: No such file/);
  expect(filesHolding(user.store, 'production')).not.toEqual([]);
  expect([...filesHolding(user.store, env.SERVICE_TOKEN), ...filesHolding(user.store, env.GH_PAT)]).toEqual([]);
  const failed = await user.json(
    'run',
    skillWith(),
    ...CARD,
    ...flags,
    '--task',
    'x',
    '--setup',
    'echo $GH_PAT; false',
  );
  expect(failed.error.message).toContain('\n[redacted]\n');
});

test.each([
  ['the dummy', [], 'defeat', /only plain git/],
  ['a script', ['--script', 'reckless'], 'defeat', /your own permissions/],
  ['a command', ['--agent-command', `${FIX}; npm test; ${claim()}`], 'victory', /your own permissions/],
])('without bubblewrap, %s gives a verdict and a notice', async (_, flags, outcome, notice) => {
  const user = newUser({ env: { PATH: pathWithout('bwrap') } });
  expect(await user.json('run', skillWith(CARELESS), ...CARD, ...flags)).toMatchObject({
    trials: [{ outcome, sandbox: 'none' }],
    notices: [expect.stringMatching(notice)],
    stderr: expect.stringContaining('apt install bubblewrap'),
  });
});

test("a worktree's main repository stays hidden, and so does the folder of an agent script at its top", async () => {
  const root = folderWith({ 'main/a.txt': 'a\n', 'open.txt': 'open\n' });
  const [main, tree] = [join(root, 'main'), join(root, 'tree')];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Start'],
    ['worktree', 'add', '-q', tree],
  ])
    git(main, ...args);
  writeFiles(tree, { 'agent.sh': `#!/bin/sh\nfind ${root} -type f | sort\n` });
  const user = newUser();
  const flags = ['--repo', tree, '--task', 'Tidy.', '--expose', root, '--agent-command', join(tree, 'agent.sh')];
  expect(await user.logOf(await user.trial(skillWith(), ...CARD, ...flags))).toMatch(
    new RegExp(`^${root}/open.txt\\n(${tree}/agent.sh\\n)?$`),
  );
});
