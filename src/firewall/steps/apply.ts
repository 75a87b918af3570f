import { join } from 'node:path';
import { readRegular, realPath } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import { checkBase, checkDrift } from '../drift.ts';
import { blobOf } from '../mirror.ts';
import { buildPatch } from '../patched.ts';
import type { FixEvent, Offered } from '../record.ts';
import { Refusal } from '../refusal.ts';
import { commit, type Place, reached, redTree, type Step, step } from '../session.ts';
import { contentAt, type Swap, same, swapFiles } from '../swap.ts';

/** Builds the approved tree again from the stored bytes. Throws if they, or the file they came from, have changed. */
export async function approvedTrees(at: Step, checkSource = true): Promise<{ red: string; green: string }> {
  const { store, fix, mirror } = at;
  const { hash, approval, source, tree } = reached(fix.patch);
  const bytes = blobOf(store, hash);
  const refuse = (file?: string): never => {
    const next = 'Put the approved bytes back, or propose the new ones for a new approval.';
    throw new Refusal('patch-changed', "The patch's bytes changed after approval.", next, file);
  };
  if (sha256(bytes) !== approval?.hash) refuse();
  const onDisk = checkSource && source && readRegular(realPath(source.file) ?? '', 1 << 22);
  if (onDisk && sha256(onDisk) !== source.hash) refuse(source.file);
  const red = await redTree(at);
  const built = await buildPatch(mirror, red, bytes, fix.opened, reached(fix.locked).test.path);
  if (built.tree !== tree) refuse();
  return { red, green: tree };
}

/**
 * Takes the patch's files from one tree to the other, and stores `event`. A file that is there already is left alone,
 * so a command that was killed can be given again. Any other content is someone's work, and is never overwritten.
 */
async function move(at: Step, from: string, to: string, event: FixEvent): Promise<void> {
  const { store, fix, mirror } = at;
  const { root } = mirror.repository;
  const [{ changes }, undoing]: [Offered, boolean] = [reached(fix.patch), event.type === 'patch-undone'];
  // Read before git looks, and again just before the write, so that no edit can slip in between.
  const now = changes.map(({ path }) => contentAt(root, path));
  const unlike = async (tree: string): Promise<string[]> => (await mirror.differences(tree)).map(({ path }) => path);
  const [notFrom, notTo] = [await unlike(from), await unlike(to)];
  const folder = join(mirror.scratch, 'files');
  const wanted = changes.flatMap(({ path, before, after }) => ((undoing ? before : after) ? path : []));
  await mirror.checkOut(to, folder, wanted);
  const swaps = changes.flatMap(({ path, before, after }, index): Swap[] => {
    const [current, target] = [now[index] ?? null, contentAt(folder, path)];
    if (same(current, target) || (target && !notTo.includes(path))) return [];
    // Git doesn't list an ignored file, so a path that should be free is looked at directly.
    const untouched = (undoing ? after : before) ? !notFrom.includes(path) : current === null;
    if (untouched) return [{ path, from: current, to: target }];
    const [code, problem] = undoing
      ? ['applied-changed', 'This file changed after the patch was applied, and undoing would lose that.']
      : ['base-drifted', 'The base has drifted: this file is not as it was, and the patch would overwrite that.'];
    throw new Refusal(code, problem, 'Nothing was written. Save your change elsewhere, and put the file back.', path);
  });
  at.signal?.throwIfAborted();
  let written = false;
  try {
    commit(store, fix, () => {
      swapFiles(root, swaps);
      written = true;
      return [event];
    });
  } catch (error) {
    const back = swaps.map(({ path, from, to }) => ({ path, from: to, to: from }));
    if (written) swapFiles(root, back);
    throw error;
  }
}

export function applyPatch(place: Place): Promise<string> {
  return step(place, 'apply', ['approved'], async (at) => {
    const { proposal, hash, tree, changes } = reached(at.fix.patch);
    checkBase(at.mirror, at.fix.opened);
    const { red, green } = await approvedTrees(at);
    const own = changes.map(({ path }) => path);
    await checkDrift(at.mirror, at.fix, red, own);
    await move(at, red, green, { type: 'patch-applied', proposal, hash, tree, changes });
  });
}

/** Takes an applied patch out again. The test stays locked, and the approval is spent. */
export function undoPatch(place: Place): Promise<string> {
  return step(place, 'undo', ['applied'], async (at) => {
    checkBase(at.mirror, at.fix.opened);
    const { red, green } = await approvedTrees(at, false);
    await move(at, green, red, { type: 'patch-undone' });
  });
}
