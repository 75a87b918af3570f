import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Plumbing } from '../../src/system/frames/plumbing.ts';
import { MAX_FILE_BYTES } from '../../src/system/frames/walk.ts';
import { git } from '../../src/system/git.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { repositoryWith } from './repository.ts';

async function contents(plumbing, ids) {
  const found = [];
  for await (const [id, bytes] of plumbing.blobs(ids)) found.push([id, bytes.toString()]);
  return found;
}

test("runs none of a repository's hooks, aliases, filters, diff drivers, fsmonitor or transports", async () => {
  const { root, sh, base, plumbing, watcher } = await repositoryWith({ 'a.txt': 'a\n', '.gitignore': '*.log' });
  sh('echo b >a.txt; git commit -qam next; echo c >a.txt; git stash -q; echo d >a.txt');
  const marks = folderWith();
  const trap = (name) => `touch ${marks}/${name}; cat`;
  const commands = ['show-ref', 'rev-list', 'for-each-ref', 'ls-files', 'check-ignore', 'diff-tree', 'cat-file'];
  const settings = {
    ...Object.fromEntries(commands.map((name) => [`alias.${name}`, `!${trap('alias')}`])),
    'core.fsmonitor': `touch ${marks}/fsmonitor; false`,
    'core.pager': trap('pager'),
    'filter.x.clean': trap('filter'),
    'filter.x.smudge': trap('filter'),
    'diff.x.textconv': trap('textconv'),
    // A partial clone fetches a missing object unasked. This remote is the repository itself.
    'remote.origin.url': root,
    'remote.origin.promisor': 'true',
    'remote.origin.uploadpack': `touch ${marks}/transport; false`,
  };
  for (const [name, value] of Object.entries(settings)) sh(`git config ${name} '${value}'`);
  const hook = `#!/bin/sh\ntouch ${marks}/hook`;
  writeFiles(root, {
    '.gitattributes': '* filter=x diff=x',
    '.git/hooks/post-index-change': hook,
    '.git/hooks/reference-transaction': hook,
  });

  const { refs, commits } = await watcher.history();
  const [change] = await watcher.index();
  expect(refs).toMatchObject({ holders: { [base]: ['refs/heads/main', 'refs/stash'] }, stashes: [expect.any(String)] });
  expect(commits).toHaveLength(3);
  expect(await contents(plumbing, [change.object])).toEqual([[change.object, 'b\n']]);
  expect(await contents(plumbing, ['1'.repeat(40)])).toEqual([]);
  expect(await plumbing.ignored(['a.txt', 'x.log'])).toEqual(new Set(['x.log']));
  expect(Object.keys((await watcher.hooks()).active)).toHaveLength(2);
  await git(['update-ref', 'refs/heads/other', base], { cwd: root });
  expect(readdirSync(marks)).toEqual([]);

  // The traps work: ordinary git springs them.
  sh(`git add a.txt; git diff --cached; git cat-file -e ${'1'.repeat(40)} || true`);
  expect(readdirSync(marks)).toEqual(['filter', 'fsmonitor', 'hook', 'textconv', 'transport']);
});

test('knows what is ignored, with odd names, tracked files and a submodule among the paths', async () => {
  const { sh, base, plumbing } = await repositoryWith({ 'kept.log': '' });
  sh(`echo '*.log' >.gitignore; mkdir sub; git update-index --add --cacheinfo 160000,${base},sub`);
  const ignored = [':(top)a.log', 'é\n.log', '*.log', 'sub/x.log'];
  expect(await plumbing.ignored([...ignored, 'kept.log', 'sub/x.js'])).toEqual(new Set(ignored));
  expect(await plumbing.ignored(['kept.log', 'x.js'])).toEqual(new Set());
});

test('a path whose folder became a link does not spoil the answer about the others', async () => {
  const { sh, plumbing } = await repositoryWith({ '.gitignore': '*.log', 'lib/a.js': '' });
  sh('mv lib source; ln -s source lib');
  expect(await plumbing.ignored(['lib/a.js', 'x.log'])).toEqual(new Set(['x.log']));
});

test('reads blobs, leaving out missing and oversized ones', async () => {
  const { sh, plumbing } = await repositoryWith();
  const sources = ["printf 'x\\n\\0y'", `head -c ${MAX_FILE_BYTES + 1} /dev/zero`, 'true', 'echo z'];
  const ids = sources.map((source) => sh(`${source} | git hash-object -w --stdin`));
  expect(await contents(plumbing, ['1'.repeat(40), ...ids])).toEqual([
    [ids[0], 'x\n\0y'],
    [ids[2], ''],
    [ids[3], 'z\n'],
  ]);
});

test('reads a bare repository, and an empty one', async () => {
  const { root, sh, base } = await repositoryWith();
  const remote = new Plumbing(`${root}/origin.git`);
  sh('git init -q --bare -b main origin.git');
  expect(await remote.tips()).toEqual({});
  sh('git tag -am release v1; git push -q origin.git main v1');
  expect(await remote.tips()).toEqual({ HEAD: base, 'refs/heads/main': base, 'refs/tags/v1': base });
});

test('git explains a failure', async () => {
  await expect(git(['cat-file', '-p', 'nothing'], { cwd: (await repositoryWith()).root })).rejects.toMatchObject({
    code: 'git-failed',
    message: expect.stringContaining('nothing'),
  });
});
