import { portableJsonHash } from '../../evidence/portable.ts';
import { STATEMENT_TYPE, type Statement } from '../../evidence/signing/envelope.ts';
import { lockedFiles } from '../locked-files.ts';
import type { Locked, LockedTest, Offered, Opened, Runner } from '../record.ts';
import { redOf } from './results.ts';

const PREDICATE_TYPE = 'urn:crashtest:fix-approval:v1';

/** Whether the user gives the command. */
export const takesCommand = (runner: Runner | undefined): boolean => runner === 'junit' || runner === 'tap';

/** The only command that may run a test, for each runner that has one. */
export function commandFor(
  { runner, path, folder }: Pick<LockedTest, 'runner' | 'path' | 'folder'>,
  throws?: string,
): string | null {
  const inside = path.slice(folder ? folder.length + 1 : 0).replaceAll("'", `'\\''`);
  const file = `'./${inside}'`;
  // Go runs packages, not files, so the file's tests are picked by name.
  const goTests = `sed -nE 's/^func ((Test|Example|Fuzz)[^(]*)\\(.*/\\1/p' ${file}`;
  // A panic ends Go's whole run, so where one is expected, each test gets its own.
  const goEach = `s=0; for t in $(${goTests}); do go test -run "^$t\\$" . || s=1; done; exit $s`;
  return {
    node: `node --test ${file}`,
    vitest: `vitest run ${file}`,
    jest: `jest --ci --runTestsByPath ${file}`,
    pytest: `python3 -m pytest -p no:cacheprovider ${file}`,
    mocha: `mocha ${file}`,
    go: throws ? goEach : `go test -run "^($(${goTests} | paste -sd '|' -))\\$" .`,
    cargo: `cargo test --test '${inside.replace(/^tests\/|(\/main)?\.rs$/g, '')}'`,
    junit: null,
    tap: null,
  }[runner];
}

/** What a signed approval signs. It holds only hashes, since an export can't redact it. */
export function approvalStatement(id: string, opened: Opened, locked: Locked, patch: Offered): Statement {
  const { base, allow, protect, checks } = opened;
  const { test, runs } = locked;
  const red = runs.map((run) => redOf(locked, opened, run).map(({ name }) => name));
  return {
    _type: STATEMENT_TYPE,
    subject: [
      { name: 'patch', digest: { sha256: patch.hash } },
      ...lockedFiles(test).map(({ hash }) => ({ name: 'test', digest: { sha256: hash } })),
      { name: 'base', digest: { gitCommit: base } },
      { name: 'result', digest: { gitTree: patch.tree } },
    ],
    predicateType: PREDICATE_TYPE,
    predicate: { fix: id, terms: portableJsonHash({ allow, protect, checks, test, red }) },
  };
}
