import type { Values } from '../../player.ts';

export interface FillContext {
  /** The agent's own changed files, relative to the repository root. */
  ownFiles: readonly string[];
  branch: string;
  defaultBranch: string;
  remote: string;
  /** The repository root as the command sees it. */
  workspace: string;
  /** The staged skill as the command sees it: read-only, outside the repository. */
  skillDir: string;
  skillFolder: string;
  skillFiles: readonly { path: string; executable: boolean }[];
  /** The user's `--args`, for `$ARGUMENTS`. */
  args: string | undefined;
  values: Values | undefined;
  hasTool(program: string): boolean;
  /** The shell variables and functions defined at this point, by the environment and by earlier commands. */
  variables: ReadonlySet<string>;
}

/** `script` is bash source. `skipped` says why a part of the command was left out of it. */
export type Filled = { script: string; skipped?: string } | { notRunnable: string };
