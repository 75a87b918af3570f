import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { removeTree } from '../system/files.ts';
import { type Env, run, which } from '../system/process.ts';

/** An agent's CLI on the user's PATH. `next` says how to get it. */
export function findProgram(name: string, next: string): string {
  const found = which(name);
  if (found) return found;
  throw new CrashtestError('agent-missing', `There is no \`${name}\` on your PATH.`, { next });
}

export async function askVersion(program: string, env: Env = {}): Promise<string | undefined> {
  // Even `--version` may write to the agent's home.
  const home = mkdtempSync(join(tmpdir(), 'home-'));
  try {
    const options = { env: { PATH: process.env.PATH ?? '', HOME: home, ...env }, cwd: home, timeoutMs: 20_000 };
    return /\d+\.\d+\.\d+\S*/.exec((await run(program, ['--version'], options)).stdout.toString())?.[0];
  } finally {
    removeTree(home);
  }
}

/** What an agent said, as part of one sentence. Redact it first: half of a secret is no longer recognised. */
export function brief(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return line.length > 500 ? `${line.slice(0, 500)}...` : line;
}
