import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { CrashtestError } from '../system/errors.ts';
import { realPath, statOf } from '../system/files.ts';
import { dirtyState, gitHead, type Provenance, sha256Hex, utcTime } from './record.ts';
import { readSealed, text } from './sealed-file.ts';
import { PLATFORMS } from './subject.ts';
import { hasTreeHash } from './tree-hash.ts';

const RUNTIME = '_shared';

const hashed = z.looseObject({ dest_path: text, install_mode: text, target_tree_hash: sha256Hex });

const runtime = hashed.extend({
  target_name: z.literal(RUNTIME),
  source_path: text,
  install_mode: z.enum(['copy', 'copy-fallback', 'symlink', 'junction']),
  managed_markers: z.array(z.string()).refine((markers) => markers.includes(RUNTIME)),
  installed_at: utcTime,
});

const NEEDS = {
  schema_version: '1',
  platform: 'the agent that is screened',
  installed_at: 'a time in UTC',
  source_head: 'a Git id or unknown',
  source_dirty_state: 'clean, dirty or unknown',
  targets: `a list with an installed ${RUNTIME} entry that has a tree hash and a time in UTC`,
};

function stateFile(platform: string): string {
  return join(realPath(homedir()) ?? homedir(), '.ghost-alice', 'install-state', `${platform}.json`);
}

/** A command may wrap either agent, so it is taken for the only one that the installer has set up. */
function findWrappedPlatform(): string {
  const [platform, ...others] = PLATFORMS.filter((name) => statOf(stateFile(name)));
  if (platform && others.length === 0) return platform;
  const problem = `A command needs the state file of exactly one of ${PLATFORMS.join(' and ')} here.`;
  throw new CrashtestError('bad-install-state', problem, {
    file: dirname(stateFile('')),
    next: 'Use --agent NAME, or leave out --install-state.',
  });
}

/** Four fields of the state file that Ghost-ALICE OS's installer writes. Its path is fixed. */
export function readInstallState(subject: string): NonNullable<Provenance['installState']> {
  const platform = subject === 'command' ? findWrappedPlatform() : subject;
  const file = stateFile(platform);
  const refusal = { code: 'bad-install-state', next: 'Run the installer again, or leave out --install-state.' };
  if ((realPath(file) ?? file) !== file) {
    throw new CrashtestError(refusal.code, 'It is reached through a link.', { file, next: refusal.next });
  }
  const schema = z.strictObject({
    schema_version: z.literal(1),
    platform: z.literal(platform),
    installed_at: utcTime,
    source_root: text,
    source_branch: text,
    source_head: gitHead,
    source_dirty_state: dirtyState,
    remote_freshness_state: text,
    targets: z.array(z.unknown()).refine((targets) => targets.some((target) => runtime.safeParse(target).success)),
    system_env_changes: z.array(z.unknown()),
  });
  const { value } = readSealed(file, schema, { ...refusal, needs: NEEDS });
  const changed = value.targets
    .flatMap((target) => hashed.safeParse(target).data ?? [])
    .find((target) => !hasTreeHash(target.dest_path, target.install_mode, target.target_tree_hash));
  if (changed) {
    throw new CrashtestError('install-edited', 'It is gone, or no longer has the hash that the installer recorded.', {
      file: changed.dest_path,
      next: refusal.next,
    });
  }
  return {
    platform,
    installedAt: value.installed_at,
    sourceHead: value.source_head,
    sourceDirtyState: value.source_dirty_state,
  };
}
