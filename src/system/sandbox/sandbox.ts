import type { Gateway } from '../network/gateway.ts';
import type { RunOptions, RunResult } from '../process.ts';

export interface Mount {
  source: string;
  /** Where it appears inside. A sandbox with no `fixedRoot` ignores this, and allows `source` where it is. */
  target: string;
  writable: boolean;
}

/** What one confined process may touch, beyond a read-only view of the system. */
export interface Confinement {
  mounts: readonly Mount[];
  /** Paths inside private folders that stay readable where they are. */
  expose: readonly string[];
  /** Files among those that stay unreadable. */
  hide?: readonly string[] | undefined;
  /** None, this machine's own, or only what a gateway lets through. */
  network: boolean | Gateway;
  /** The process starts a sandbox of its own. */
  nests?: boolean | undefined;
}

/** What a sandbox keeps from every process in it. The user's home and the temporary folders are always private. */
export interface Secrecy {
  /** Never visible. */
  hidden: readonly string[];
  /** Not visible, apart from what a confinement exposes. */
  private: readonly string[];
}

export type SandboxName = 'bubblewrap' | 'seatbelt' | 'none';

export interface Sandbox {
  name: SandboxName;
  /** The path at which every machine appears inside, when the sandbox can move folders. */
  fixedRoot?: string;
  /** `options.cwd` is a path as seen inside. */
  run(confinement: Confinement, command: string, args: readonly string[], options: RunOptions): Promise<RunResult>;
}
