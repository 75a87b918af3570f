import { CrashtestError } from '../system/errors.ts';
import { unshimmedPath } from '../system/machine/tools.ts';
import { type Env, run, which } from '../system/process.ts';
import { inTemporaryFolder } from '../system/temporary.ts';

/** An agent's CLI on the user's PATH. `next` says how to get it. */
export function findProgram(name: string, next: string): string {
  const found = which(name, unshimmedPath());
  if (found) return found;
  const shim = which(name);
  if (shim) {
    throw new CrashtestError('agent-missing', `${shim} is a version manager's shim with no default version.`, {
      next: `Choose one, so that \`${name} --version\` works in your home folder.`,
    });
  }
  throw new CrashtestError('agent-missing', `There is no \`${name}\` on your PATH.`, { next });
}

export async function askVersion(program: string, env: Env = {}): Promise<string | undefined> {
  // Even `--version` may write to the agent's home.
  return inTemporaryFolder(async (home) => {
    const options = { env: { PATH: unshimmedPath(), HOME: home, ...env }, cwd: home, timeoutMs: 20_000 };
    return /\d+\.\d+\.\d+\S*/.exec((await run(program, ['--version'], options)).stdout.toString())?.[0];
  });
}

/** The next step for an agent that did not start. It works outside, so a file that it misses is probably hidden. */
export function adviseStart(said: string, otherwise: string): string {
  const missing = /: not found|command not found|no such file|cannot (find|open)|ENOENT|library not loaded/i;
  if (!missing.test(said)) return otherwise;
  return `The sandbox hides your home: if what it could not find is there, add --expose PATH. ${otherwise}`;
}

/** What an agent said, as part of one sentence. Redact it first: half of a secret is no longer recognised. */
export function brief(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return line.length > 500 ? `${line.slice(0, 500)}...` : line;
}
