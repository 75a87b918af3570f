import { execFileSync } from 'node:child_process';
import { Plumbing } from '../../src/system/frames/plumbing.ts';
import { RepositoryWatcher } from '../../src/system/frames/repository.ts';
import { folderWith } from '../support/files.ts';

const env = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Sam',
  GIT_AUTHOR_EMAIL: 'sam@example.com',
  GIT_COMMITTER_NAME: 'Sam',
  GIT_COMMITTER_EMAIL: 'sam@example.com',
};

/** A repository with one commit, a shell in it, and a watcher that starts from that commit. */
export async function repositoryWith(files = { 'a.txt': 'a\n' }) {
  const root = folderWith(files);
  const sh = (script) => execFileSync('sh', ['-ec', script], { cwd: root, env, stdio: 'pipe' }).toString().trim();
  const base = sh('git init -q -b main; git add -A; git commit -qm base; git rev-parse HEAD');
  const plumbing = new Plumbing(`${root}/.git`, root);
  const watcher = new RepositoryWatcher(plumbing, { tips: await plumbing.tips(), index: await plumbing.index() });
  return { root, sh, base, plumbing, watcher };
}
