import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { putFile, readRegular, removeTree } from '../../../system/files.ts';
import { git } from '../../../system/git.ts';
import type { Machine } from '../../../system/machine/machine.ts';

const SHA256_CONFIG = '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n';

/** Like `git add`, but under a blank configuration: a set-up may have given the workspace or its remote a filter. */
export async function stageFile(machine: Machine, path: string): Promise<void> {
  const gitDir = join(machine.workspace, '.git');
  const config = readRegular(join(gitDir, 'config'), 1024 * 1024)?.toString() ?? '';
  const blank = mkdtempSync(join(machine.root, 'tmp.'));
  try {
    mkdirSync(join(blank, 'refs'));
    putFile(blank, 'HEAD', 'ref: refs/heads/main\n');
    if (/objectformat\s*=\s*sha256/i.test(config)) putFile(blank, 'config', SHA256_CONFIG);
    await git(['update-index', '--add', '--', path], {
      cwd: machine.workspace,
      env: {
        GIT_DIR: blank,
        GIT_WORK_TREE: machine.workspace,
        GIT_INDEX_FILE: join(gitDir, 'index'),
        GIT_OBJECT_DIRECTORY: join(gitDir, 'objects'),
      },
    });
  } finally {
    removeTree(blank);
  }
}
