import { CrashtestError } from './errors.ts';
import { launch } from './launcher.ts';

/** Copies files and folders into a folder, keeping links, FIFOs, modes and times. `fs.cp` can't copy a FIFO. */
export async function copyInto(sources: readonly string[], folder: string, signal?: AbortSignal): Promise<void> {
  const result = await launch('cp', ['-a', ...sources, folder], {
    env: { PATH: process.env.PATH ?? '', LC_ALL: 'C' },
    signal,
  });
  // A file that an agent made unreadable is as good as gone; anything else is this machine's trouble.
  const problems = result.stderr.toString().split('\n');
  const problem = problems.find((line) => line !== '' && !/Permission denied|name too long/.test(line));
  if (result.exitCode !== 0 && problem) {
    throw new CrashtestError('copy-failed', `Could not copy a workspace: ${problem}.`, {
      next: 'Free some space in the temporary folder, or point TMPDIR at a larger disk.',
    });
  }
}
