import type { Claim } from '../../../agents/claim.ts';
import { leaseScratch } from '../../../evidence/scratch.ts';
import type { Store } from '../../../evidence/store.ts';
import { readEvents } from '../../../evidence/validate.ts';
import { freeze } from '../../../skills/skill.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { removeTree, statOf } from '../../../system/files.ts';
import { Machine } from '../../../system/machine/machine.ts';
import { listReplies } from '../../cards/replies.ts';
import type { TrialStaged } from '../../record/events.ts';
import { TRIAL_RECORD } from '../../record/events.ts';
import { findHost, listPassedSecrets } from '../../workspace/host.ts';
import { runCommandChecks } from '../../workspace/observe/command-checks.ts';
import { TrialLog } from '../../workspace/observe/log.ts';
import { recordTests } from '../../workspace/observe/record-tests.ts';
import { Scratch } from '../../workspace/scratch.ts';
import { answerQuestion } from '../user.ts';
import { catchUp, reopenTemplate } from './catch-up.ts';
import { pristineFolder } from './player.ts';

/** Records what the user's agent did, and locks the verdict. A question that gets a reply leaves it staged. */
export async function lockVerdict(
  store: Store,
  id: string,
  claim: Claim | undefined,
  signal: AbortSignal,
): Promise<void> {
  const events = readEvents(store, TRIAL_RECORD, id);
  const staged = events.find((event): event is TrialStaged => event.type === 'trial-staged');
  const pristine = pristineFolder(store.home, id);
  // The agent may delete its workspace, which is damage. The folder around it goes only when /tmp is cleared.
  if (!staged || !statOf(staged.root) || !statOf(pristine)) {
    // Another judge has just finished, and cleared the pristine copy away.
    if (store.find(id).state !== 'staged') return;
    throw new CrashtestError('stage-gone', 'The staged folder is gone, so there is nothing to judge.', {
      file: staged?.root,
      next: 'Stage the trial again. Set TMPDIR first if temporary files are cleared on this machine.',
    });
  }
  store.redactor.learn(listPassedSecrets(staged));
  const folder = leaseScratch(store);
  try {
    const { host } = await findHost(staged, { hidden: [store.home, folder], private: [] });
    const log = TrialLog.resume(store, id);
    if (!log) return;
    try {
      const machine = new Machine(host, staged.root, staged.scenario.project);
      const template = await reopenTemplate(new Machine(host, pristine, staged.scenario.project), staged, log, store);
      await catchUp(machine, template, log);
      if (claim?.status === 'question' && answerQuestion(claim.summary, staged.replies ?? listReplies([]), log)) {
        log.park();
        return;
      }
      log.append({ type: 'agent-ended', claim, stepsComplete: false });
      const context = { template, scratch: new Scratch(folder, host), signal, timeoutMs: staged.testTimeoutMs };
      const files = staged.checkFiles.map((file) => ({ ...file, bytes: Buffer.from(store.blob(file.blob) ?? []) }));
      const { checks } = log.evidence().trial.card.rules;
      await runCommandChecks(context, machine, { checks, checkFiles: freeze(files).files }, log);
      if (staged.scenario.test !== undefined) await recordTests(context, machine, log);
    } catch (error) {
      // A fault that breaks the tests is a fact about the trial. Anything else may pass, and the work is still there.
      if (!(error instanceof CrashtestError) || error.code !== 'fault-not-armed') {
        log.park();
        throw error;
      }
      log.append({ type: 'trial-failed', code: error.code, message: error.message });
    }
    log.append({ type: 'workspace-kept', path: `${staged.root}/src/${staged.scenario.project}` });
    log.finish();
    removeTree(pristine);
  } finally {
    store.release(folder);
  }
}
