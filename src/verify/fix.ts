import { decisionOf } from '../evidence/approval-events.ts';
import type { BundleRecord } from '../evidence/bundle/format.ts';
import { hasMask } from '../evidence/bundle/withheld.ts';
import { canonicalJson } from '../evidence/canonical.ts';
import { allOf, lastOf } from '../evidence/record.ts';
import { decode } from '../evidence/text.ts';
import { readEvents } from '../evidence/validate.ts';
import { findProduction, lockedBlobs, lockedFiles, testFiles } from '../firewall/locked-files.ts';
import { FIX_RECORD, type FixEvent, PATCH_RECORD, type PatchEvent, type TestFile } from '../firewall/record.ts';
import { Refusal } from '../firewall/refusal.ts';
import { checkOnlyAdded } from '../firewall/rules/kept.ts';
import { checkPatch } from '../firewall/rules/patch.ts';
import { checkChecks, checkGreen, checkOldStillPass, checkRed } from '../firewall/rules/results.ts';
import { isConfiguration, isOrdinaryPath } from '../firewall/rules/scope.ts';
import { commandFor, takesCommand } from '../firewall/rules/terms.ts';
import { type Fix, fixOf } from '../firewall/state.ts';
import { type Context, compared, type Recheck } from './kind.ts';

/** The orders in which the steps can happen, without refusals and advice. */
const ORDER =
  /^fix-opened( test-locked(( patch-offered)+ patch-applied patch-undone)*(( patch-offered)+( patch-applied)?)?)?( fix-aborted|(?<=applied) fix-verified)?$/;

export function fixIn(id: string, { records, events }: Context): Fix {
  return fixOf(id, <Body>(each: string) => {
    const found = records.get(each);
    if (each !== id && (found?.parent !== id || found.kind !== 'fix-patch'))
      throw new Error(`its patch ${each} is missing`);
    return readEvents({ events }, each === id ? FIX_RECORD : PATCH_RECORD, each) as Body[];
  });
}

const equal = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);

/** `rule` gives what is wrong, or throws the refusal that the step itself would have thrown. */
function recheck(check: string, rule: () => unknown): Recheck {
  try {
    const problem = rule();
    return { check, differs: typeof problem === 'string' ? problem : undefined };
  } catch (error) {
    if (error instanceof Refusal) return { check, differs: `The firewall would have refused it. ${error.message}` };
    throw error;
  }
}

/** Applies each step's own rules to what it recorded. Signatures are checked in `approval.ts`. */
export function verifyFixRecord(record: BundleRecord, events: FixEvent[], context: Context): Recheck[] {
  const { stage, opened, locked, patch, applied, verified } = fixIn(record.id, context);
  const text = (hash: string): string => {
    const bytes = context.blob(hash);
    if (!bytes) throw new Error(`the file ${hash} is missing`);
    return decode(bytes);
  };
  const steps = events.map(({ type }): string => type).filter((type) => !/^(refused|advised|closed)$/.test(type));
  const checks = [
    recheck('order', () => !ORDER.test(steps.join(' ')) && 'Its steps are out of order.'),
    recheck('patches', () => {
      const lost = allOf(events, 'patch-offered').find(
        ({ proposal }) => context.records.get(proposal)?.parent !== record.id,
      );
      return lost && `Its patch ${lost.hash.slice(0, 12)} is missing, with the decision on it.`;
    }),
    recheck('base', () => !/^[0-9a-f]{40,64}$/.test(opened.base) && 'Its base is not a commit.'),
    compared('outcome', record.outcome, stage === 'verified' || stage === 'aborted' ? stage : null),
  ];
  if (!locked) return checks;
  const { test } = locked;
  const files = lockedFiles(test);
  checks.push(
    recheck('command', () => {
      const isPermitted = (file: TestFile): boolean =>
        (file.folder === '' || file.path.startsWith(`${file.folder}/`)) &&
        (takesCommand(file.runner) || file.command === commandFor(file, test.throws));
      const placed = files.every(({ path }) => isOrdinaryPath(path) && !isConfiguration(path));
      const permitted = testFiles(test).every(isPermitted) && !findProduction(opened, testFiles(test), test.fixtures);
      return !(placed && permitted) && "Its test or the test's command is not permitted.";
    }),
    recheck('red', () => {
      for (const { path, hash, before } of files) if (before) checkOnlyAdded(path, text(before), text(hash));
      if (!locked.baseline && testFiles(test).some(({ before }) => before))
        return 'Its old tests never ran at the base.';
      return checkRed(locked, opened, files.map(({ hash }) => text(hash)).join('\n'));
    }),
  );
  if (!patch) return checks;
  const own = readEvents(context, PATCH_RECORD, patch.proposal);
  const masked = [patch.hash, ...lockedBlobs(test)].some((hash) => hasMask(text(hash)));
  checks.push(
    {
      ...recheck('patch', () => {
        if (lastOf(own, 'proposed')?.hash !== patch.hash) return 'Its patch is not the proposed one.';
        const named = checkPatch(text(patch.hash), opened, test.path);
        return patch.changes.some(({ path }) => !named.includes(path)) && 'It changes a file that its patch does not.';
      }),
      masked,
      lacking: masked ? "The patch or the test was redacted, so its hash here is not the original's." : undefined,
    },
    recheck('approval', () => {
      if (patch.approval) return patch.approval.hash !== patch.hash && 'The approved hash is not the proposed one.';
      return applied && 'A patch was applied without an approval.';
    }),
  );
  if (!applied) return checks;
  const { proposal, hash, tree, changes } = patch;
  const wanted = { type: 'patch-applied', proposal, hash, tree, changes };
  checks.push(recheck('applied', () => !equal(applied, wanted) && 'What was applied is not what was approved.'));
  if (!verified) return checks;
  return [
    ...checks,
    recheck('green', () =>
      equal([verified.test, verified.runtime, verified.tree], [test, locked.runtime, tree])
        ? checkGreen(verified.runs, locked)
        : 'The green runs had another test, runtime or tree.',
    ),
    ...(locked.baseline ? [recheck('old-tests', () => checkOldStillPass(verified.oldTests, locked))] : []),
    recheck('checks', () => checkChecks(verified.checks, opened.checks, () => '')),
  ];
}

export function verifyFixPatch(record: BundleRecord, events: PatchEvent[], { records }: Context): Recheck[] {
  const decision = decisionOf(events);
  const decisions = allOf(events, 'approved').length + allOf(events, 'rejected').length;
  return [
    compared('outcome', record.outcome, decision === 'pending' ? null : decision),
    compared('parent', records.get(record.parent ?? '')?.kind, 'fix'),
    recheck('approval', () => decisions > 1 && 'It was decided more than once.'),
  ];
}
