import { join } from 'node:path';
import { lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { importSkills } from '../../skills/import.ts';
import { findRoot, nameKind, type Origin } from '../../skills/kinds/kind.ts';
import { MAX_SKILL_BYTES } from '../../skills/limits.ts';
import { isEntryName } from '../../skills/names.ts';
import { attempt, CrashtestError, messageOf } from '../../system/errors.ts';
import { isExecutable, readRegular, realPath, statOf } from '../../system/files.ts';
import { isInside, packageRoot } from '../../system/paths.ts';
import { resolveLinks } from '../../system/resolve-links.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import { readTrialEvents } from './defeats.ts';
import { finishPatching, listTouched, type Version } from './finish-patching.ts';
import { toPlainFiles } from './fork.ts';
import { diffPaths, type PlainFile, type PlainFiles, patchFiles, readStoredFiles } from './patch.ts';
import type { ApplyEvent } from './record.ts';
import { findRepair, findRepairAbove, type RepairResult, readOpening, readRepair } from './results.ts';
import { clearDrafts, writeFiles } from './write.ts';

/** Writes an approved patch to the source, if that is exactly what was tested, or has a part of the patch already. */
export async function applyRepair(store: Store, prefix: string): Promise<RepairResult & { files: string[] }> {
  const id = findRepair(store, prefix, 'to-change');
  const repair = readRepair(store, id);
  const { status, skillPath, patchedHash, patchHash } = repair;
  const [origin, noun] = [toOrigin(repair), nameKind(repair.skillKind)];
  const refuse = (code: string, problem: string, next: string): never => {
    throw new CrashtestError(code, problem, { file: skillPath, next });
  };
  const byHand = `Save the patch with \`crashtest repair patch ${id} > repair.patch\`, and apply it yourself.`;
  if (status !== 'approved') {
    throw new CrashtestError('not-approved', `${id} is ${status}, and only an approved patch is applied.`, {
      next: status === 'pending' ? `Read it with \`crashtest show ${id}\`, and approve it first.` : 'Propose again.',
    });
  }
  const obstacle = whyUnwritable(repair);
  if (obstacle) refuse('source-not-writable', obstacle, byHand);
  const root = realPath(findRoot(origin)) ?? findRoot(origin);
  const versions = listVersions(store, id);
  // A linked SKILL.md is the skill's own wherever it lies. Any other link could lead a write out of the skill.
  const isOwn = (path: string): boolean =>
    path === versions[0]?.entry || isInside(root, resolveLinks(join(root, path)));
  // What a killed command left would otherwise count as a change to the source.
  attempt(() => clearDrafts(root, listTouched(versions).filter(isOwn)));
  const before = await readCurrent(origin, versions);
  const after = before && finishPatching(before, versions, patchedHash);
  if (!before || !after) {
    return refuse(
      'source-changed',
      `The ${noun} has changed since it was tested, so nothing was written.`,
      'Run it again, and repair that.',
    );
  }
  const files = diffPaths(before, after);
  const stray = files.find((path) => !isOwn(path));
  if (stray)
    refuse('patch-outside-skill', `${stray} leads out of ${root} through a link, so nothing was written.`, byHand);
  try {
    writeFiles(root, files, after);
  } catch (cause) {
    refuse(
      'source-not-writable',
      `Could not write the ${noun}: ${messageOf(cause)}.`,
      'Check its permissions, and apply again.',
    );
  }
  // With nothing left to write and no record, a kill came after the last file.
  if (files.length > 0 || !repair.applied) {
    const event = { type: 'applied', format: RECORD_FORMAT, patchHash, path: skillPath, files } as const;
    store.atOnce(() => store.create<ApplyEvent>('apply', repair.skill, id).close('finished', null, [event]));
  }
  return { ...readRepair(store, id), files };
}

const toOrigin = ({ skillKind: kind, skillPath: path, skillEntry: entry }: RepairResult): Origin => ({
  kind,
  path,
  entry,
});

/**
 * The source as it is now. The files of every version count, even if git ignores them. So a file that was left out is
 * never touched, and one that a patch would create over it shows as a change. Of a project or plugin, no others count.
 */
async function readCurrent(origin: Origin, versions: readonly Version[]): Promise<PlainFiles | undefined> {
  const root = findRoot(origin);
  const tested = [...new Set(versions.flatMap(({ before, after }) => [...before.keys(), ...after.keys()]))];
  if (root === origin.path) {
    const skill = (await importSkills(root, { known: tested })).skills.find(({ path }) => path === root);
    return skill && toPlainFiles(skill.snapshot);
  }
  const files = new Map<string, PlainFile>();
  for (const path of tested) {
    const real = resolveLinks(join(root, path));
    const bytes = readRegular(real, MAX_SKILL_BYTES);
    if (bytes) files.set(path, { bytes, executable: isExecutable(real) });
  }
  return files;
}

/** Oldest first. A repair may stand on one that was never applied. */
function listVersions(store: Store, id: string): Version[] {
  const opened = lastOf(readTrialEvents(store, readOpening(store, id).lost[0]?.id ?? ''), 'trial-opened');
  const before = opened && readStoredFiles(opened, store.blob, 'own');
  if (!opened?.skill || !before) return [];
  const { patch } = readRepair(store, id);
  const apply = (files: PlainFiles): PlainFiles => patchFiles(files, patch, opened.skill?.folder ?? '');
  const earlier = findRepairAbove(store, id);
  const version = {
    entry: opened.skill.entry ?? [...before.keys()].find(isEntryName),
    before,
    after: apply(before),
    apply,
  };
  return [...(earlier ? listVersions(store, earlier) : []), version];
}

export function whyUnwritable(repair: RepairResult): string | undefined {
  const path = realPath(findRoot(toOrigin(repair)));
  if (!path || !statOf(path)?.isDirectory())
    return `The ${nameKind(repair.skillKind)} is not in a folder on this machine.`;
  return isInside(join(packageRoot(), 'samples'), path)
    ? "This is Crashtest's own sample, which the demo needs as it is."
    : undefined;
}
