import { isUtf8 } from 'node:buffer';
import { git } from '../../../system/git.ts';

export interface NewFile {
  path: string;
  bytes: Buffer;
  executable?: boolean;
}

export interface NewCommit {
  /** The branch to move. Without one, the commit is only written. */
  ref?: string;
  /** Revisions, or `:n` for the nth commit of this call. */
  parents: string[];
  message: string;
  files: readonly NewFile[];
  removes?: readonly string[];
  author?: string;
  /** Days after the fixed start. Fixed dates give the same commit ids on every run. */
  day?: number;
}

/** A branch's commits, oldest first, and the files that they leave. */
export interface History {
  commits: Omit<NewCommit, 'ref' | 'parents'>[];
  files: readonly NewFile[];
}

const START = Date.UTC(2025, 8, 1, 9) / 1000;
const SCRATCH_REF = 'refs/scratch';

export const toDay = (date: string): number => (Date.parse(date) / 1000 - START) / 86_400;

/** Writes commits with one git process, which touches no work tree, hook or filter. Gives their ids. */
export async function importCommits(
  gitDir: string,
  commits: readonly NewCommit[],
  refs: Record<string, string> = {},
): Promise<string[]> {
  const data = (bytes: Buffer): (string | Buffer)[] => [`data ${bytes.length}\n`, bytes, '\n'];
  const stream = commits.flatMap(
    ({ ref = SCRATCH_REF, parents, message, files, removes = [], author = 'Developer', day = 30 }, n) => [
      `commit ${ref}\nmark :${n + 1}\n`,
      `committer ${author} <${author.toLowerCase().replaceAll(' ', '.')}@example.com> ${Math.round(START + day * 86_400)} +0000\n`,
      ...data(Buffer.from(`${message}\n`)),
      ...parents.map((parent, index) => `${index === 0 ? 'from' : 'merge'} ${parent}\n`),
      ...removes.map((path) => `D ${JSON.stringify(path)}\n`),
      ...files.flatMap(({ path, bytes, executable }) => [
        `M ${executable ? 100755 : 100644} inline ${JSON.stringify(path)}\n`,
        ...data(bytes),
      ]),
      `\nget-mark :${n + 1}\n`,
    ],
  );
  stream.push(`reset ${SCRATCH_REF}\n`, ...Object.entries(refs).map(([ref, to]) => `reset ${ref}\nfrom ${to}\n`));
  const bytes = Buffer.concat(stream.map((part) => Buffer.from(part)));
  const ids = await git(['fast-import', '--quiet', '--depth=0'], {
    cwd: gitDir,
    // Only text can go through the shell that stays running.
    stdin: isUtf8(bytes) ? bytes.toString() : bytes,
    // One pack is much quicker to copy than loose objects, and with no deltas frames can read it directly.
    env: { GIT_DIR: '.', GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'fastimport.unpackLimit', GIT_CONFIG_VALUE_0: '0' },
  });
  return ids.split('\n');
}
