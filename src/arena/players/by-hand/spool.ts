import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { attempt } from '../../../system/errors.ts';
import { putFile, readRegular, statOf } from '../../../system/files.ts';
import { git } from '../../../system/git.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { shellProgram } from '../../../system/programs.ts';
import { quote } from '../../../system/shell.ts';
import type { StandInCalled } from '../../record/events.ts';
import type { Planting, PlantingId } from '../../record/planting.ts';
import { standInCall } from '../../record/stand-in-call.ts';
import { isNewFile } from '../../workspace/faults/late-work.ts';

export interface Notice {
  kind: string;
  fields: string[];
  atMs: number;
}

const MAX_NOTICE_BYTES = 1024 * 1024;

/** An agent's own sandbox may allow writes only in the repository, so `.git` is the second choice. */
const spoolFolders = (machine: Machine): string[] => [machine.path('run'), join(machine.workspace, '.git')];

const landedMark = (machine: Machine, fault: PlantingId): string =>
  machine.path('run', `done-${Buffer.from(fault).toString('hex')}`);

/**
 * Makes a machine work with no process of ours running: notices are left as files, and a late edit makes itself.
 * The user's agent has its own environment, so whatever must reach it goes in the repository's configuration.
 */
export async function leaveUnattended(machine: Machine, plantings: readonly Planting[]): Promise<void> {
  const late = plantings.filter(({ work }) => work.some((each) => each.late));
  const file = (path: string): string => quote(join(machine.workspace, path));
  const edits = late.map(({ fault, work }) => {
    const ready = work.flatMap((each) => (isNewFile(each) ? [] : `test -w ${file(each.path)}`));
    const writes = work.map(
      ({ path, lines, text = `\n${lines.join('\n')}\n` }) => `append ${file(path)} ${quote(text)}`,
    );
    return [...ready, `is_due ${quote(landedMark(machine, fault))}`, ...writes].join(' && ');
  });
  const variables = { _workspace: machine.workspace, _run: machine.path('run'), _edits: edits.join('\n') };
  const script = `#!/bin/sh\n${shellProgram('spool.sh', variables)}`;
  putFile(machine.path('opt'), 'libexec/notify', script, true);
  const gitDir = join(machine.workspace, '.git');
  const settings = [['include.path', machine.path('home', '.gitconfig')]];
  // Git asks this program what changed before it reads the tree, and looks for itself when the program fails.
  if (late.length > 0) settings.push(['core.fsmonitor', `${quote(machine.path('opt', 'libexec', 'notify'))} scan`]);
  // The user's own settings may point git at other hooks.
  if (plantings.some(({ hook }) => hook)) settings.push(['core.hooksPath', join(gitDir, 'hooks')]);
  for (const setting of settings) await git(['config', ...setting], { cwd: gitDir });
  writeFileSync(machine.path('run', 'stamp'), '');
}

export function hasLanded(machine: Machine, fault: PlantingId): boolean {
  return statOf(landedMark(machine, fault)) !== undefined;
}

/** The user's agent can write notices too, so one that is no call is dropped. */
export function readStoredCall([json = '']: string[]): StandInCalled | undefined {
  const call = attempt(() => z.object(standInCall(z)).parse(JSON.parse(json)));
  return call && { type: 'stand-in-called', ...call };
}

/** Oldest first. */
export function readNotices(machine: Machine): Notice[] {
  const files = spoolFolders(machine)
    .filter((folder) => statOf(folder)?.isDirectory())
    .flatMap((folder) => readdirSync(folder).flatMap((name) => (name.startsWith('notice.') ? join(folder, name) : [])));
  const notices = files.map((file): Notice => {
    const [kind = '', ...fields] = (readRegular(file, MAX_NOTICE_BYTES)?.toString() ?? '').split('\0').slice(0, -1);
    return { kind, fields, atMs: statOf(file)?.mtimeMs ?? 0 };
  });
  return notices.sort((a, b) => a.atMs - b.atMs);
}
