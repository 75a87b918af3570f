import type { Records } from '../evidence/record.ts';
import { CrashtestError } from '../system/errors.ts';
import { realPath } from '../system/files.ts';
import { sha256 } from '../system/sha256.ts';
import { buildPatch } from './build-patch.ts';
import { pickDocumentation } from './documentation.ts';
import { checkDrift } from './drift.ts';
import { lockedFiles } from './locked-files.ts';
import { type ChangeWithModes, Mirror, requireBlob } from './mirror.ts';
import { proveGreen, proveRed } from './prove.ts';
import { type Rebased, rebaseTree } from './rebase.ts';
import type { Surroundings } from './record.ts';
import { Refusal } from './refusal.ts';
import { findRepository, pathIn, queryGit } from './repository.ts';
import { checkStillRed, UNDO } from './rules/results.ts';
import { isProtected } from './rules/scope.ts';
import { type FixContext, requirePart, withLocked } from './session.ts';
import type { Fix } from './state.ts';
import { Tester } from './tester.ts';

export interface RerunOptions {
  /** The branch that the change is for. By default, the fix's own base. */
  base: string | undefined;
  bundleFile: string;
  signerFiles: readonly string[];
  /** A trusted signer approved the commands that the bundle names. */
  trusted: boolean;
  surroundings: Surroundings;
}

export interface Rerun {
  /** What has been confirmed so far, as sentences. */
  confirmed: string[];
  refusals: Refusal[];
  rebased: Rebased | null;
  /** The documentation that comes with the fix, which the approval does not cover. */
  documentation: string[];
  /** What a working tree under review holds that may not be committed with the fix. */
  leaveOut: string[];
}

const AGAIN = 'Make the branch hold only the locked test, the approved patch and documentation.';
const ANEW = 'Make a new fix from the base under review, with `crashtest fix init`.';

/** Confirms that the change under review is the approved one, and runs red, green and the checks again. */
export async function rerunFix(context: FixContext, records: Records, fix: Fix, options: RerunOptions): Promise<Rerun> {
  const result: Rerun = { confirmed: [], refusals: [], rebased: null, documentation: [], leaveOut: [] };
  const repository = await findRepository(context.cwd);
  try {
    if (fix.stage !== 'verified') {
      throw new Refusal('not-verified', `This fix is ${fix.stage}, not verified.`, 'Run `crashtest fix verify`.');
    }
    await Mirror.with({ ...context, repository }, async (mirror) => {
      const recorded = requirePart(fix.locked);
      const { from, ...trees } = await compareReview(mirror, records, fix, options, result);
      if (result.refusals.length > 0) return;
      const tester = await Tester.open(context.store, mirror, options.surroundings, (problem) => {
        if (!options.trusted) {
          throw new CrashtestError('no-sandbox', `A bundle's commands won't run without a sandbox. ${problem}`, {
            next: 'Or name whom you trust with --signers, or pass --isolation none.',
          });
        }
        context.onNotice?.(`No sandbox: tests run with your own permissions. ${problem}`);
      });
      const lock = await proveRed(tester, { base: from, ...trees }, recorded.test, fix.opened);
      checkStillRed(lock, recorded, fix.opened);
      result.confirmed.push(`The test is red at ${from.slice(0, 12)}, twice.`);
      const { checks } = fix.opened;
      const copy = await tester.makeCopy(trees.green);
      const { oldTests } = await proveGreen(tester, copy, { base: from, ...trees }, lock, checks);
      result.confirmed.push('It is green with the patch, twice.');
      if (oldTests)
        result.confirmed.push("The old tests are kept, and the base's own version of them passes as it did.");
      result.confirmed.push(...checks.map((check) => `\`${check}\` passes.`));
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A verified fix is closed, so it can't be undone.
    error.message = error.message.replace(UNDO, ANEW);
    result.refusals.push(error);
  }
  return result;
}

async function findMergeBase({ repository: { root, head } }: Mirror, fix: Fix, given?: string): Promise<string> {
  const { base } = fix.opened;
  for (const name of [base, given ?? base]) {
    if (await queryGit(root, 'rev-parse', '--verify', '--end-of-options', `${name}^{commit}`)) continue;
    throw new CrashtestError('unknown-base', `This repository has no commit ${name}.`, {
      next: 'Check the repository and --base, and fetch the whole history (`fetch-depth: 0` on GitHub).',
    });
  }
  const from = await queryGit(root, 'merge-base', '--end-of-options', given ?? base, head);
  if (from && (given !== undefined || from === base)) return from;
  throw new Refusal('base-drifted', `HEAD does not descend from ${given ?? base}.`, 'Check out the branch of the fix.');
}

/** What to run: the trees of the fix on the base under review, and the documentation that comes with it. */
interface Review {
  from: string;
  red: string;
  green: string;
  documentation: ChangeWithModes[];
}

async function compareReview(
  mirror: Mirror,
  records: Records,
  fix: Fix,
  options: RerunOptions,
  result: Rerun,
): Promise<Review> {
  const { root, head } = mirror.repository;
  const [{ test }, patch, { base }] = [requirePart(fix.locked), requirePart(fix.patch), fix.opened];
  const from = await findMergeBase(mirror, fix, options.base);
  const locked = await withLocked(mirror, base, test, records);
  const { tree } = await buildPatch(mirror, locked, requireBlob(records, patch.hash), fix.opened, test.path);
  if (tree !== patch.tree) {
    throw new Refusal('patch-changed', 'The patch does not give the tree that was approved.', 'Ask for a new bundle.');
  }
  const approved = await mirror.changes(base, tree);
  const next = options.base === undefined ? `${AGAIN} If it was rebased, name its target with --base.` : AGAIN;
  const refuse = (path: string, problem: string, code = 'diff-differs'): number =>
    result.refusals.push(new Refusal(code, problem, next, path));
  // The approver was shown each locked file as a change to what the record says the base had.
  for (const file of lockedFiles(test)) {
    const change = approved.find(({ path }) => path === file.path);
    const had = change ? (change.before ? sha256(await mirror.readBlob(change.before)) : undefined) : file.hash;
    if (had !== file.before) refuse(file.path, 'At the base, this file is not as the record has it.', 'test-existed');
  }
  const red = (await rebaseTree(mirror, base, locked, from)).tree;
  const { tree: green, merged } = await rebaseTree(mirror, base, tree, from);
  const uncommitted = head === base && from === base;
  const bundle = pathIn(root, options.bundleFile);
  const isBundle = ({ path, before }: ChangeWithModes): boolean =>
    path === bundle && before === null && !isProtected(fix.opened, path);
  const isApproved = ({ path }: { path: string }): boolean => approved.some((each) => each.path === path);
  const unlike = uncommitted ? [] : (await mirror.changes(green, head)).filter((change) => !isBundle(change));
  const beside = unlike.filter((change) => !isApproved(change));
  let documentation = await pickDocumentation(mirror, fix.opened, green, beside);
  const signers = options.signerFiles.flatMap((file) => [pathIn(root, file), pathIn(root, realPath(file) ?? file)]);
  for (const path of new Set([...approved, ...unlike].map((change) => change.path))) {
    const change = unlike.find((each) => each.path === path);
    if (signers.includes(path)) refuse(path, 'The change edits the list of its own signers.', 'signers-changed');
    else if (!change || documentation.includes(change)) continue;
    else if (isApproved(change)) refuse(path, 'This is not the approved change.');
    else refuse(path, 'The diff under review changes this file, and the approved one does not.');
  }
  for (const { path } of (await mirror.differences(uncommitted ? tree : head)).filter(isApproved)) {
    refuse(path, 'In the working tree, this is not what was approved.');
  }
  if (result.refusals.length > 0) return { from, red, green, documentation };
  if (uncommitted)
    ({ documentation, leaveOut: result.leaveOut } = await checkDrift(mirror, fix, tree, bundle ? [bundle] : []));
  result.documentation = documentation.map(({ path }) => path);
  const range = uncommitted ? 'The working tree' : `The diff ${from.slice(0, 12)}..${head.slice(0, 12)}`;
  result.confirmed.push(`${range} holds the locked test and the approved patch.`);
  if (from !== base) result.rebased = { from: base, onto: from, merged };
  return { from, red, green, documentation };
}
