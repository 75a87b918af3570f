import { checkBase, checkDrift } from '../drift.ts';
import { Refusal } from '../refusal.ts';
import { findRepository } from '../repository.ts';
import { checkChecks, checkGreen, checkStillRed } from '../rules/results.ts';
import { commit, type Place, reached, step } from '../session.ts';
import { contentAt } from '../swap.ts';
import { approvedTrees } from './apply.ts';
import { openBench } from './lock.ts';

/** A fix that is verified already is only compared with the working tree again, so that its bundle can be written. */
export function verifyFix(place: Place): Promise<string> {
  return step(place, 'verify', ['applied', 'verified'], async (at) => {
    const { store, fix, mirror } = at;
    const [locked, { root }] = [reached(fix.locked), mirror.repository];
    if (fix.verified && mirror.repository.head !== fix.opened.base) {
      const next = `Write its bundle with \`crashtest export ${fix.id.slice(0, 8)} --out <file>\`.`;
      throw new Refusal('base-drifted', 'This fix is verified already, and HEAD has moved since.', next);
    }
    checkBase(mirror, fix.opened);
    const { red, green: tree } = await approvedTrees(at);
    const checkTree = async (): Promise<void> => {
      await checkDrift(mirror, fix, tree);
      const back = reached(fix.patch).changes.find(({ path, after }) => !after && contentAt(root, path));
      if (back) throw new Refusal('applied-changed', 'The patch removed this file.', 'Remove it again.', back.path);
    };
    await checkTree();
    if (fix.verified) return;

    const bench = await openBench(at);
    const copy = await bench.copy(tree);
    const runtime = await bench.runtime(copy, locked.test);
    if (runtime !== locked.runtime) {
      const problem = `The test was red on ${locked.runtime}, and this is ${runtime}.`;
      throw new Refusal('runtime-changed', problem, 'Verify with the same runtime.');
    }
    const runs = await bench.test(copy, locked.test);
    checkGreen(runs, locked.runs, locked.test);
    // What tests borrow is outside the lock, so an edit there may have done what the patch gets credit for.
    if (copy.borrows || fix.opened.surroundings.env.length > 0) {
      checkStillRed(await bench.test(await bench.copy(red), locked.test, 1), locked.runs, locked.test);
    }
    const checks = await bench.checks(copy, fix.opened.base, fix.opened.checks);
    const outputOf = ({ output }: { output: string }): string => bench.outputs.get(output) ?? '';
    checkChecks(checks, fix.opened.checks, outputOf);
    // The runs may have taken minutes.
    mirror.repository.head = (await findRepository(root)).head;
    await checkTree();
    const verified = { tree, test: locked.test, runtime, sandbox: bench.host.sandbox.name, runs, checks };
    commit(store, fix, () => [{ type: 'fix-verified', ...verified }], [...runs, ...checks].map(outputOf));
  });
}
