import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../system/errors.ts';
import { tryGit } from '../../system/git.ts';

const ON_GITHUB = /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?github\.com[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?#([0-9a-f]{40})$/;

/** `OWNER/REPO@COMMIT`, if the package in `root` is a clone of a GitHub repository or npm installed it from one. */
export async function findOrigin(root: string): Promise<string | undefined> {
  const url = existsSync(join(root, '.git')) ? await readCloneUrl(root) : readInstallUrl(root);
  const [, repository, commit] = ON_GITHUB.exec(url ?? '') ?? [];
  return repository && `${repository}@${commit}`;
}

async function readCloneUrl(cwd: string): Promise<string> {
  const ask = async (...args: string[]): Promise<string> => (await tryGit(args, { cwd })).stdout.toString().trim();
  // GitHub has only the commits that were pushed.
  const pushed = await ask('for-each-ref', '--contains=HEAD', 'refs/remotes/origin');
  return pushed && `${await ask('config', 'remote.origin.url')}#${await ask('rev-parse', 'HEAD')}`;
}

function readInstallUrl(root: string): string | undefined {
  const lockfile = join(dirname(root), '.package-lock.json');
  return attempt(() => JSON.parse(readFileSync(lockfile, 'utf8')).packages[`node_modules/${basename(root)}`].resolved);
}
