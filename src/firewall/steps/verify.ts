import { checkBase, checkDrift, type OtherEdits } from '../drift.ts';
import { testFiles } from '../locked-files.ts';
import { proveGreen } from '../prove.ts';
import { Refusal } from '../refusal.ts';
import { findRepository, pathIn } from '../repository.ts';
import { checkStillRed } from '../rules/results.ts';
import { commitStep, type FixContext, requirePart, runStep } from '../session.ts';
import { readContent } from '../swap.ts';
import { buildApprovedTrees } from './apply.ts';
import { openTester } from './lock.ts';

export interface VerifyOptions {
  /** Where the bundle goes. It may be committed with the fix. */
  out?: string | undefined;
  onOtherEdits?(edits: { documentation: string[]; leaveOut: string[] }): void;
}

/** A fix that is verified already is only compared with the working tree again, so that its bundle can be written. */
export function verifyFix(context: FixContext, { out, onOtherEdits }: VerifyOptions = {}): Promise<string> {
  return runStep(context, 'verify', ['applied', 'verified'], async (at) => {
    const { store, fix, mirror } = at;
    const [locked, { root }] = [requirePart(fix.locked), mirror.repository];
    if (fix.verified && mirror.repository.head !== fix.opened.base) {
      const next = `Write its bundle with \`crashtest export ${fix.id.slice(0, 8)} --out <file>\`.`;
      throw new Refusal('base-drifted', 'This fix is verified already, and HEAD has moved since.', next);
    }
    checkBase(mirror, fix.opened);
    const { red, green: tree } = await buildApprovedTrees(at);
    const checkTree = async (): Promise<OtherEdits> => {
      const edits = await checkDrift(mirror, fix, tree);
      const back = requirePart(fix.patch).changes.find(({ path, after }) => !after && readContent(root, path));
      if (back) throw new Refusal('applied-changed', 'The patch removed this file.', 'Remove it again.', back.path);
      const bundle = out && pathIn(root, out);
      onOtherEdits?.({
        documentation: edits.documentation.map(({ path }) => path),
        leaveOut: edits.leaveOut.filter((path) => path !== bundle),
      });
      return edits;
    };
    const { documentation } = await checkTree();
    if (fix.verified) return;

    const tester = await openTester(at);
    const copy = await tester.makeCopy(tree);
    const runtime = await tester.findRuntime(copy, locked.test);
    if (runtime !== locked.runtime) {
      const problem = `The test was red on ${locked.runtime}, and this is ${runtime}.`;
      throw new Refusal('runtime-changed', problem, 'Verify with the same runtime.');
    }
    const trees = { base: fix.opened.base, red, green: tree, documentation };
    const proof = await proveGreen(tester, copy, trees, locked, fix.opened.checks);
    // Dependencies and variables are not locked, so a change to them, and not the patch, may have made it green.
    if (copy.readsUncommitted || fix.opened.surroundings.env.length > 0) {
      const runs = await tester.runTests(await tester.makeCopy(red), testFiles(locked.test), 1);
      checkStillRed({ ...locked, runs }, locked, fix.opened);
    }
    // The runs may have taken minutes.
    mirror.repository.head = (await findRepository(root)).head;
    await checkTree();
    const verified = { tree, test: locked.test, runtime, sandbox: tester.host.sandbox.name, ...proof };
    const outputs = [...proof.runs.concat(proof.oldTests ?? []), ...proof.checks].map(tester.readOutput);
    commitStep(store, fix, () => [{ type: 'fix-verified', ...verified }], outputs);
  });
}
