import { dirname, relative } from 'node:path';
import { realProgram } from '../../system/machine/follow.ts';
import { type Install, readManifest } from '../cli/install.ts';
import { askVersion, findProgram } from '../program.ts';

export async function findGemini(): Promise<Install> {
  const found = findProgram('gemini', 'Install it with `npm install -g @google/gemini-cli`, then run it to log in.');
  const program = realProgram(found);
  const root = dirname(dirname(program));
  // Asking for the version would cost seconds.
  const { name, version } = readManifest(program);
  if (name === '@google/gemini-cli' && relative(root, program) === 'bundle/gemini.js') {
    return { program, bundle: root, node: process.execPath, version };
  }
  return { program: found, version: await askVersion(found, { GEMINI_CLI_NO_RELAUNCH: 'true' }) };
}
