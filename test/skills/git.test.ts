import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { importSkills } from '../../src/skills/import.ts';
import { parseGitUrl } from '../../src/skills/sources/git-url.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { codesOf, commitAll, gitIn, namesOf, skillText } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

/** Skill `a` is in the first commit, and `b` is added in the second. */
function repository() {
  const root = folderWith({ 'skills/a/SKILL.md': skillText('a') });
  const first = commitAll(root);
  gitIn(root, 'tag', '-a', 'v1', '-m', 'One');
  gitIn(root, 'branch', 'fix/old');
  writeFiles(root, { 'skills/b/SKILL.md': skillText('b') });
  return { root, url: `file://${root}`, first, second: commitAll(root) };
}

function useGitConfig(text) {
  vi.stubEnv('GIT_CONFIG_GLOBAL', join(folderWith({ config: text }), 'config'));
}

/** Serves the repository's files on loopback to the user `ada` with the password `made-up`. */
async function serve(root) {
  gitIn(root, 'update-server-info');
  const server = createServer((request, response) => {
    const file = join(root, '.git', request.url.split('?')[0]);
    if (request.headers.authorization !== `Basic ${btoa('ada:made-up')}`) {
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    } else if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  vi.stubEnv('no_proxy', '127.0.0.1');
  return `127.0.0.1:${server.address().port}`;
}

test('a branch, a tag and a whole or abbreviated commit are pinned', async () => {
  const { root, url, first, second } = repository();
  expect(await importSkills(`git+${url}`)).toMatchObject({ source: `${url}#${second}`, localPaths: [root] });
  for (const revision of ['fix/old', 'v1', first, first.slice(0, 8)]) {
    const result = await importSkills(`${url}#${revision}`);
    expect([result.source, namesOf(result)]).toEqual([`${url}#${first}`, ['a']]);
  }
});

test("a skill's path can be imported again", async () => {
  const { url, second } = repository();
  const { skills } = await importSkills(`${url}#:skills/b/SKILL.md`);
  expect(skills).toMatchObject([{ folder: 'b', path: `${url}#${second}:skills/b` }]);
  expect((await importSkills(skills[0].path)).skills).toEqual(skills);
});

test('a GitHub link is split where the branch ends', async () => {
  const { url, first } = repository();
  useGitConfig(`[url "${url}"]\ninsteadOf = https://github.com/owner/repo\n`);
  for (const page of ['tree/fix/old/skills/a', `blob/${first}/skills/a/SKILL.md?plain=1`]) {
    const { source } = await importSkills(`https://github.com/owner/repo/${page}`);
    expect(source).toBe(`https://github.com/owner/repo#${first}:skills/a`);
  }
});

test("an scp-style address goes through the user's ssh command", async () => {
  const { root } = repository();
  vi.stubEnv('GIT_SSH_COMMAND', join(folderWith({ connect: '#!/bin/sh\nexec sh -c "$2"\n' }), 'connect'));
  vi.stubEnv('GIT_SSH_VARIANT', 'simple');
  expect(namesOf(await importSkills(`git@example.test:${root}#main`))).toEqual(['a', 'b']);
});

test('no hook, filter or submodule runs, and the surrounding repository is untouched', async () => {
  const { root, url, first } = repository();
  writeFiles(root, { '.gitattributes': '*.md filter=mark' });
  commitAll(root);
  for (const path of ['skills/a/vendor', 'skills/c']) {
    gitIn(root, 'update-index', '--add', '--cacheinfo', `160000,${first},${path}`);
  }
  gitIn(root, 'commit', '-m', 'Add submodules');
  const mark = join(folderWith(), 'ran');
  const hooks = folderWith({ 'reference-transaction': `#!/bin/sh\ntouch ${mark}\n` });
  useGitConfig(`[core]\nhooksPath = ${hooks}\n[filter "mark"]\nsmudge = touch ${mark}\n`);
  vi.stubEnv('GIT_DIR', join(root, '.git'));
  const { skills, refused } = await importSkills(`${url}#${gitIn(root, 'rev-parse', '--short', 'HEAD')}`);
  expect([codesOf(skills[0].warnings), codesOf(refused)]).toEqual([['submodule'], ['submodule']]);
  expect([mark, join(root, '.git/FETCH_HEAD')].filter(existsSync)).toEqual([]);
});

test('credentials work from the URL or a helper, and are never repeated', async () => {
  const { root, second } = repository();
  const host = await serve(root);
  useGitConfig('');
  const result = await importSkills(`http://ada:made-up@${host}/`);
  expect(result.source).toBe(`http://${host}/#${second}`);
  expect(JSON.stringify(result)).not.toContain('made-up');
  for (const login of ['ada:hush', 'hush', 'ada:hush#1']) {
    const error = await importSkills(`http://${login}@${host}/`).catch((thrown) => thrown);
    expect(error.code).toMatch(/fetch-failed|bad-git-url/);
    expect(error.stack).not.toContain('hush');
  }
  useGitConfig('[credential]\nhelper = "!f() { echo username=ada; echo password=made-up; }; f"\n');
  expect(namesOf(await importSkills(`http://${host}/`))).toEqual(['a', 'b']);
});

test.each([
  ['#nope', 'unknown-revision'],
  ['#abcdef12', 'unknown-revision'],
  ['#main:nope', 'source-not-found'],
  ['/nope', 'fetch-failed'],
])('%s is an error', async (suffix, code) => {
  await expect(importSkills(repository().url + suffix)).rejects.toMatchObject({ code });
});

test.each([
  'ext::true',
  'ftp://example.test/repo',
  'ssh://-v/repo',
  '-v@example.test:repo',
  'file:///repo#--dry-run',
  'file:///repo#refs/*',
  'file:///repo#main:../x',
])('%s is not a usable address', (source) => {
  expect(() => parseGitUrl(source)).toThrow(expect.objectContaining({ code: 'bad-git-url' }));
});
