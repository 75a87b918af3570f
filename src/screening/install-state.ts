import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { CrashtestError } from '../system/errors.ts';
import { realPath } from '../system/files.ts';
import { dirtyState, gitHead, type Provenance, sha256Hex, utcTime } from './record.ts';
import { readSealed, text } from './sealed-file.ts';

const RUNTIME = '_shared';

const runtime = z.looseObject({
  target_name: z.literal(RUNTIME),
  source_path: text,
  dest_path: text,
  install_mode: z.enum(['copy', 'copy-fallback', 'symlink', 'junction']),
  target_tree_hash: sha256Hex,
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

/** Four fields of the state file that Ghost-ALICE OS's installer writes. The caller has no say in its path. */
export function readInstallState(platform: string): NonNullable<Provenance['installState']> {
  const file = join(realPath(homedir()) ?? homedir(), '.ghost-alice', 'install-state', `${platform}.json`);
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
  return {
    platform,
    installedAt: value.installed_at,
    sourceHead: value.source_head,
    sourceDirtyState: value.source_dirty_state,
  };
}
