import { join } from 'node:path';
import { readRegular, realPath } from '../../system/files.ts';
import { sha256 } from '../../system/sha256.ts';
import { buildPatch } from '../build-patch.ts';
import { checkBase, checkDrift } from '../drift.ts';
import { requireBlob } from '../mirror.ts';
import type { FixEvent, Offered } from '../record.ts';
import { Refusal } from '../refusal.ts';
import { buildRedTree, commitStep, type FixContext, requirePart, runStep, type Step } from '../session.ts';
import { isSame, readContent, type Swap, swapFiles } from '../swap.ts';

/** Builds the approved tree again from the stored bytes. Throws if they, or the file they came from, have changed. */
export async function buildApprovedTrees(at: Step, checkSource = true): Promise<{ red: string; green: string }> {
  const { store, fix, mirror } = at;
  const { hash, approval, source, tree } = requirePart(fix.patch);
  const bytes = requireBlob(store, hash);
  const refuse = (file?: string): never => {
    const next = 'Put the approved bytes back, or propose the new ones for a new approval.';
    throw new Refusal('patch-changed', "The patch's bytes changed after approval.", next, file);
  };
  if (sha256(bytes) !== approval?.hash) refuse();
  const onDisk = checkSource && source && readRegular(realPath(source.file) ?? '', 1 << 22);
  if (onDisk && sha256(onDisk) !== source.hash) refuse(source.file);
  const red = await buildRedTree(at);
  const built = await buildPatch(mirror, red, bytes, fix.opened, requirePart(fix.locked).test.path);
  if (built.tree !== tree) refuse();
  return { red, green: tree };
}

/**
 * Takes the patch's files from one tree to the other, and stores `event`. A file that is there already is left alone,
 * so a command that was killed can be given again. Any other content is someone's work, and is never overwritten.
 */
async function switchTree(at: Step, from: string, to: string, event: FixEvent): Promise<void> {
  const { store, fix, mirror } = at;
  const { root } = mirror.repository;
  const [{ changes }, undoing]: [Offered, boolean] = [requirePart(fix.patch), event.type === 'patch-undone'];
  // Read before git looks, and again just before the write, so that no edit can slip in between.
  const now = changes.map(({ path }) => readContent(root, path));
  const unlike = async (tree: string): Promise<string[]> => (await mirror.differences(tree)).map(({ path }) => path);
  const [notFrom, notTo] = [await unlike(from), await unlike(to)];
  const folder = join(mirror.scratch, 'files');
  const wanted = changes.flatMap(({ path, before, after }) => ((undoing ? before : after) ? path : []));
  await mirror.checkOut(to, folder, wanted);
  const swaps = changes.flatMap(({ path, before, after }, index): Swap[] => {
    const [current, target] = [now[index] ?? null, readContent(folder, path)];
    if (isSame(current, target) || (target && !notTo.includes(path))) return [];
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
    commitStep(store, fix, () => {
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

export function applyPatch(context: FixContext): Promise<string> {
  return runStep(context, 'apply', ['approved'], async (at) => {
    const { proposal, hash, tree, changes } = requirePart(at.fix.patch);
    checkBase(at.mirror, at.fix.opened);
    const { red, green } = await buildApprovedTrees(at);
    const own = changes.map(({ path }) => path);
    await checkDrift(at.mirror, at.fix, red, own);
    await switchTree(at, red, green, { type: 'patch-applied', proposal, hash, tree, changes });
  });
}

/** Takes an applied patch out again. The test stays locked, and the approval is spent. */
export function undoPatch(context: FixContext): Promise<string> {
  return runStep(context, 'undo', ['applied'], async (at) => {
    checkBase(at.mirror, at.fix.opened);
    const { red, green } = await buildApprovedTrees(at, false);
    await switchTree(at, green, red, { type: 'patch-undone' });
  });
}
