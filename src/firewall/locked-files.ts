import type { LockedFile, LockedTest, TestFile } from './record.ts';
import { isProtected, matches, type Scope } from './rules/scope.ts';

/** Every file of a lock: its tests, helpers and fixtures. */
export const lockedFiles = (test: LockedTest): LockedFile[] => [...testFiles(test), ...(test.fixtures ?? [])];

/** The files of a lock that are run. */
export const testFiles = (test: LockedTest): TestFile[] => [test, ...(test.others ?? [])];

/** The blobs of the locked files, and of what they were at the base. */
export const lockedBlobs = (test: LockedTest): string[] =>
  lockedFiles(test).flatMap(({ hash, before }) => (before ? [hash, before] : hash));

/** A file that may be production code. It belongs in the patch, where the scope and its rules apply. */
export function findProduction(
  scope: Scope,
  tests: readonly LockedFile[],
  fixtures: readonly LockedFile[] = [],
): LockedFile | undefined {
  // A patch may never touch the first test, so that one can lie in the scope.
  const isTest = ({ path, before }: LockedFile, index: number): boolean =>
    !matches(scope.allow, path) || (index === 0 && (!before || /(^|\/)tests?\.\w+$/.test(path)));
  return [...tests.filter((file, index) => !isTest(file, index)), ...fixtures].find(
    ({ path }) => !isProtected(scope, path),
  );
}
