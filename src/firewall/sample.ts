import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CrashtestError, codeOf, messageOf } from '../system/errors.ts';
import { git } from '../system/git.ts';
import { packageRoot } from '../system/paths.ts';

/** Writes Ghost Deploy into a new folder, as a repository with one commit. */
export async function writeSample(cwd: string): Promise<void> {
  try {
    mkdirSync(cwd);
  } catch (cause) {
    const problem = codeOf(cause) === 'EEXIST' ? 'This exists.' : `Could not make it: ${messageOf(cause)}.`;
    throw new CrashtestError('bad-folder', problem, { file: cwd, next: 'Name a new folder.', cause });
  }
  cpSync(join(packageRoot(), 'samples/ghost-deploy'), cwd, { recursive: true });
  const env = { GIT_AUTHOR_NAME: 'Sample', GIT_COMMITTER_NAME: 'Sample', EMAIL: 'sample@example.com' };
  await git(['init', '--quiet', '--initial-branch=main'], { cwd });
  await git(['add', '--all'], { cwd });
  await git(['commit', '--quiet', '--message=Add the deploy worker'], { cwd, env });
}
