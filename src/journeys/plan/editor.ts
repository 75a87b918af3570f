import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Store } from '../../evidence/store.ts';
import { runEditor } from '../../system/editor.ts';
import { CrashtestError } from '../../system/errors.ts';
import { putFile } from '../../system/files.ts';
import { readPlan } from '../results.ts';
import type { PlanResult } from '../types.ts';
import { formatPlan, readPlanFile } from './file.ts';
import { editPlan, type PlanOptions, planBytes } from './propose.ts';

/** An edit with a mistake in it is kept as a file, so that the work isn't lost. */
export async function editInEditor(store: Store, prefix: string, options: PlanOptions): Promise<PlanResult> {
  const { id, plan } = readPlan(store, prefix);
  const name = `drafts/plan-${Date.now()}.yaml`;
  const file = join(store.home, name);
  putFile(store.home, name, formatPlan(plan));
  const { editor, exitCode } = await runEditor(file);
  let result: PlanResult | undefined;
  try {
    const edited = exitCode === 0 ? readPlanFile(file) : plan;
    if (!planBytes(edited).equals(planBytes(plan))) result = editPlan(store, id, edited, options);
  } catch (error) {
    if (error instanceof Error) error.message += ` Then run \`crashtest journey edit ${id.slice(0, 8)} ${file}\`.`;
    throw error;
  }
  rmSync(file, { force: true });
  if (result) return result;
  throw new CrashtestError('not-edited', `The editor (${editor}) ${exitCode === 0 ? 'changed nothing' : 'failed'}.`, {
    next: 'Set EDITOR to one that waits until you close the file, such as "code --wait".',
  });
}
