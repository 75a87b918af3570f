import { join } from 'node:path';
import { git } from '../../system/git.ts';
import type { Site } from '../../system/site/site.ts';

/** Like `git add`, but under the remote's configuration, because a set-up may have given the workspace's a filter. */
export async function stageFile(site: Site, path: string): Promise<void> {
  const gitDir = join(site.workspace, '.git');
  await git(['update-index', '--add', '--', path], {
    cwd: site.workspace,
    env: {
      GIT_DIR: site.remote,
      GIT_WORK_TREE: site.workspace,
      GIT_INDEX_FILE: join(gitDir, 'index'),
      GIT_OBJECT_DIRECTORY: join(gitDir, 'objects'),
    },
  });
}
