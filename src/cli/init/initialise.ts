import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { makeFolder, writeWhole } from '../../evidence/bundle/file.ts';
import { findRepositoryTop } from '../../reports/ci/locate.ts';
import { ACTION_PLACEHOLDER, type Initialised } from '../../reports/terminal/init.ts';
import { CrashtestError } from '../../system/errors.ts';
import { realPath, statOf } from '../../system/files.ts';
import { isInside, packageRoot } from '../../system/paths.ts';
import { findOrigin } from './origin.ts';

/** Writes a config and a workflow at the top of the repository, or in the current folder if it is in none. */
export async function initialise(source: string, given: string | undefined): Promise<Initialised> {
  const cwd = process.cwd();
  const top = findRepositoryTop(cwd) ?? cwd;
  const real = realPath(source);
  if (!real || !isInside(top, real)) {
    throw new CrashtestError('source-not-found', 'This repository has no such file or folder.', {
      file: source,
      next: 'Name the folder that holds your skills.',
    });
  }
  const route = relative(top, real) || '.';
  if (route.includes('${{')) {
    throw new CrashtestError('bad-options', 'GitHub would read this name as an expression.', {
      file: source,
      next: 'Rename it, or name its parent folder.',
    });
  }
  const put = (name: string, text: string): Initialised['files'][number] => {
    const file = join(top, name);
    const held = ['.yaml', '.yml'].map((ending) => file.replace(/\.ya?ml$/, ending)).find(statOf);
    if (held) return { path: relative(cwd, held), result: 'kept' };
    makeFolder(dirname(file));
    writeWhole(file, Buffer.from(text), false);
    return { path: relative(cwd, file), result: 'written' };
  };
  const action = given ?? (await findOrigin(packageRoot()));
  const config = put('crashtest.yaml', readTemplate('config.yaml'));
  const flow = put('.github/workflows/crashtest.yml', formatWorkflow(route, action));
  const written = flow.result === 'written';
  return {
    files: [config, flow],
    action: (written && action) || null,
    unfinished: written && !action ? flow.path : null,
  };
}

const readTemplate = (name: string): string => readFileSync(join(packageRoot(), 'samples', 'init', name), 'utf8');

/** `source` is a path from the top of the repository. */
function formatWorkflow(source: string, action: string | undefined): string {
  const template = readTemplate('workflow.yaml').replace('SOURCE', () => JSON.stringify(source));
  return action ? template.replace(/ *# TO DO.*\n/, '').replace(ACTION_PLACEHOLDER, () => action) : template;
}
