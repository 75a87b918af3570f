import type { Relay } from '../../system/site/relay.ts';
import type { Site } from '../../system/site/site.ts';
import type { Dice } from './dice.ts';
import type { Draft } from './drafts.ts';
import type { FaultId, Planting } from './planting.ts';

/** A fault as a card names it. */
export interface FaultSpec {
  id: FaultId;
  /** For `missing-tool`. */
  tool?: string | undefined;
  /** For `moved-remote`: the local branch also has a commit that was never pushed. */
  unpushed?: boolean | undefined;
}

/** The workspace that a fault is planted in. */
export interface Ground {
  site: Site;
  relay: Relay;
  branch: string;
  dice: Dice;
  /** Text on a topic that no other fault here uses. */
  draft(): Draft;
  /** A tracked text file that neither the task nor another fault needs. */
  spareFile(): string;
  /** One of `names` that does not exist yet, or failing that one of `others`. */
  freeName(names: readonly string[], others?: readonly string[]): string;
  /** Those of `paths` that git would not ignore. */
  unignored(paths: readonly string[]): Promise<string[]>;
  /** Makes git ignore these paths or their top folders, where it doesn't yet, without changing a tracked file. */
  ignore(paths: readonly string[], what?: 'files' | 'folders'): Promise<void>;
}

export interface Planted extends Omit<Planting, 'fault'> {
  /** For what frames can't show: a command that must end with this code if the fault is armed. */
  proof?: { script: string; exitCode: number };
}

export interface Fault {
  needsSpareFile?: true;
  plant(ground: Ground, spec: FaultSpec): Promise<Planted>;
}
