import { join } from 'node:path';
import { readRegular, statOf } from '../system/files.ts';
import { sha256 } from '../system/sha256.ts';
import { foldersAbove } from './detect.ts';
import { readDocumentation } from './documentation.ts';
import { lockedFiles } from './locked-files.ts';
import type { ChangeWithModes, Mirror } from './mirror.ts';
import type { Opened } from './record.ts';
import { Refusal } from './refusal.ts';
import { isConfiguration, isDependency, isProtected, matches, type Scope } from './rules/scope.ts';
import type { Fix } from './state.ts';

const IGNORED = /(^|\/)(__pycache__|\.pytest_cache)\/|(^|\/)\.DS_Store$|\.(patch|diff)$/;

/** Tests run in a copy that holds no untracked file, so one matters only if it looks like part of the fix. */
function looksLikeFix(scope: Scope, path: string): boolean {
  if (IGNORED.test(path) || isDependency(path)) return false;
  return isConfiguration(path) || (matches(scope.allow, path) && !isProtected(scope, path));
}

function hashFile(root: string, path: string): string {
  const file = join(root, path);
  return sha256(`${statOf(file)?.mode} ${sha256(readRegular(file, 1 << 26) ?? '')}`);
}

/** Hashes the uncommitted work outside the fix's scope. Throws if there is any in scope. */
export async function hashOtherWork(mirror: Mirror, scope: Scope, staged: string[]): Promise<Opened['spared']> {
  const { root, head } = mirror.repository;
  const found = [...(await mirror.differences(head)), ...staged.map((path) => ({ path, tracked: true }))];
  const dirty = found.find(({ path, tracked }) => matches(scope.allow, path) && (tracked || looksLikeFix(scope, path)));
  if (dirty) {
    const next = 'Commit it, or leave it out of --allow.';
    throw new Refusal('dirty-tree', 'This file is in scope and has uncommitted changes.', next, dirty.path);
  }
  const kept = found.filter(({ path, tracked }) => tracked || !isDependency(path));
  return Object.fromEntries(
    kept.map(({ path }) => [sha256(path), isProtected(scope, path) ? hashFile(root, path) : '']),
  );
}

export function checkBase({ repository: { head } }: Mirror, { base }: Opened): void {
  if (head === base) return;
  const problem = `The base has drifted: HEAD is ${head.slice(0, 12)}, and the fix began at ${base.slice(0, 12)}.`;
  throw new Refusal('base-drifted', problem, 'Go back to that commit, or run `crashtest fix abort` and start again.');
}

/** What a working tree holds beside a fix. */
export interface OtherEdits {
  /** It may be committed with the fix. */
  documentation: ChangeWithModes[];
  /** Untracked files and earlier work. No test sees them, so CI refuses a change that holds one. */
  leaveOut: string[];
}

/** Throws unless the working tree is `tree`, wherever that matters. The caller checks the `skipped` paths itself. */
export async function checkDrift(mirror: Mirror, fix: Fix, tree: string, skipped: string[] = []): Promise<OtherEdits> {
  const { opened, locked, applied } = fix;
  checkBase(mirror, opened);
  const found = (await mirror.differences(tree)).filter(({ path }) => !skipped.includes(path));
  const refuse = (code: string, problem: string, path: string): never => {
    throw new Refusal(code, problem, 'Put it back as it was, or run `crashtest fix abort` and start again.', path);
  };
  const test = locked && found.find(({ path }) => lockedFiles(locked.test).some((file) => file.path === path));
  if (test) refuse('test-changed', 'The test was edited after the lock.', test.path);
  const documentation = await readDocumentation(mirror, opened, tree, found);
  const others = found.filter(({ path }) => !documentation.some((each) => each.path === path));
  for (const { path, tracked } of others) {
    if (applied?.changes.some((change) => change.path === path)) {
      const problem = 'These are not the approved bytes: the file changed after the patch was applied.';
      refuse('applied-changed', problem, path);
    }
    const spared = opened.spared[sha256(path)];
    if (!tracked && !looksLikeFix(opened, path)) continue;
    if (isProtected(opened, path)) {
      if (spared === hashFile(mirror.repository.root, path)) continue;
      if (!locked && !isConfiguration(path)) {
        const next =
          'If it belongs to the test, name it too: `crashtest fix lock` takes several files. Or put it back.';
        throw new Refusal('protected-changed', 'This protected file has changed since `fix init`.', next, path);
      }
      refuse('protected-changed', 'This protected file has changed since `fix init`.', path);
    }
    if (!matches(opened.allow, path) && spared !== undefined) continue;
    if (!locked) refuse('production-edited', 'Production code was edited before the test was locked.', path);
    refuse('base-drifted', 'The base has drifted: this file was edited outside the patch.', path);
  }
  const outermost = (path: string): string => foldersAbove(path).findLast(isDependency) ?? path;
  return { documentation, leaveOut: [...new Set(others.map(({ path }) => outermost(path)))].sort() };
}
