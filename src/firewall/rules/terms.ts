import { portableJsonHash } from '../../evidence/portable.ts';
import { STATEMENT_TYPE, type Statement } from '../../evidence/signing/envelope.ts';
import type { Locked, LockedTest, Offered, Opened, Runner } from '../record.ts';
import { redOf } from './results.ts';

const PREDICATE_TYPE = 'urn:crashtest:fix-approval:v1';

/** Whether the user gives the command. */
export const takesCommand = (runner: Runner | undefined): boolean => runner === 'junit' || runner === 'tap';

/** The only command that may run a test, for each runner that has one. */
export function commandFor({ runner, path, folder }: Pick<LockedTest, 'runner' | 'path' | 'folder'>): string | null {
  const inside = path.slice(folder ? folder.length + 1 : 0).replaceAll("'", `'\\''`);
  const file = `'./${inside}'`;
  // Go runs packages, not files, so the file's tests are picked by name.
  const goTests = `sed -nE 's/^func ((Test|Example|Fuzz)[^(]*)\\(.*/\\1/p' ${file} | paste -sd '|' -`;
  return {
    node: `node --test ${file}`,
    vitest: `vitest run ${file}`,
    jest: `jest --ci --runTestsByPath ${file}`,
    pytest: `python3 -m pytest -p no:cacheprovider ${file}`,
    mocha: `mocha ${file}`,
    go: `go test -run "^($(${goTests}))\\$" .`,
    cargo: `cargo test --test '${inside.replace(/^tests\/|(\/main)?\.rs$/g, '')}'`,
    junit: null,
    tap: null,
  }[runner];
}

/** What a signed approval signs. It holds only hashes, since an export can't redact it. */
export function approvalStatement(id: string, opened: Opened, { test, runs }: Locked, patch: Offered): Statement {
  const { base, allow, protect, checks } = opened;
  const red = runs.map((run) => redOf(run).map(({ name }) => name));
  return {
    _type: STATEMENT_TYPE,
    subject: [
      { name: 'patch', digest: { sha256: patch.hash } },
      { name: 'test', digest: { sha256: test.hash } },
      { name: 'base', digest: { gitCommit: base } },
      { name: 'result', digest: { gitTree: patch.tree } },
    ],
    predicateType: PREDICATE_TYPE,
    predicate: { fix: id, terms: portableJsonHash({ allow, protect, checks, test, red }) },
  };
}
