// Apart from the views, which would bring the schemas and the firewall's rules into the Arcade's first download.
import type { ChainStep, FixView } from './fix.ts';
import type { LockedFileView, LockedView } from './locked.ts';

export const ADVISORY_PARTS = [
  ['assumptions', 'Assumptions'],
  ['riskSignals', 'Risk signals'],
  ['recommendedChecks', 'Recommended checks'],
  ['reviewQuestions', 'Review questions'],
] as const;

export function describeRejection({ hash, reason }: { hash: string; reason: string | null | undefined }): string {
  return `A person said no to patch ${hash.slice(0, 12)}${reason ? ` ("${reason}")` : ''}.`;
}

/** The rejections that stand in the chain before `propose`. That step itself tells of one that nothing has followed. */
export function listEarlierRejections({ chain, rejected }: FixView): { id: string; message: string }[] {
  const isTold = chain.some(({ failure }) => failure?.word === 'rejected');
  return rejected.slice(0, isTold ? -1 : undefined).map((each) => ({ id: each.id, message: describeRejection(each) }));
}

/** The step at which a fix is stuck, in two words. A rejected patch is a decision, and no failure. */
export function describeStuck(chain: readonly ChainStep[]): string | null {
  const { step, failure } = chain.find((each) => each.failure) ?? {};
  return failure && failure.word !== 'rejected' ? `${step} ${failure.word}` : null;
}

/** What stands beside a locked file's name. */
export function describeFile({ change, text, bytes, hash }: LockedFileView): string {
  return change === 'unchanged' || text !== null ? change : `${change}, binary, ${bytes} bytes, SHA-256 ${hash}`;
}

/** What a person should know of the red tests and the old ones, as sentences. */
export function describeLock({ throws, oldPassed, oldFailing }: LockedView): string[] {
  return [
    throws && `${throws === 'panic' ? 'A panic' : throws} from the code in scope counts as red.`,
    oldPassed > 0 && `Old tests that passed at the base, and must pass with the patch: ${oldPassed}.`,
    oldFailing.length > 0 && `Already failing at the base, and not required to pass: ${oldFailing.join('; ')}.`,
  ].filter((words) => typeof words === 'string');
}
