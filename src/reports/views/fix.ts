import type { Approver, Decision } from '../../evidence/approval-events.ts';
import { allOf, type Records } from '../../evidence/record.ts';
import { fingerprintOf } from '../../evidence/signing/ssh.ts';
import { decode } from '../../evidence/text.ts';
import { type Earlier, findStandingRefusal, listRejected, type Rejected, readEarlier } from '../../firewall/history.ts';
import { testFiles } from '../../firewall/locked-files.ts';
import type { Advisory, Opened } from '../../firewall/record.ts';
import { noticesOf } from '../../firewall/rules/patch.ts';
import { UNDO } from '../../firewall/rules/results.ts';
import { type Fix, type FixStage, NEXT, readFix } from '../../firewall/state.ts';
import { describeRejection, describeStuck } from './fix-wording.ts';
import { type LockedView, lockedView } from './locked.ts';

export interface ChainStep {
  step: string;
  done: boolean;
  /** Empty unless it is done. */
  words: string;
  /** Why it is not done, if it was tried. */
  failure?: { word: 'failed' | 'refused' | 'rejected'; message: string } | undefined;
}

export interface FixView extends Pick<Opened, 'root' | 'base' | 'task' | 'allow' | 'protect' | 'checks'> {
  id: string;
  title: string;
  stage: FixStage;
  imported: boolean;
  test: LockedView | null;
  patch: string | null;
  patchHash: string | null;
  decision: Decision | null;
  files: string[];
  notices: string[];
  advisory: Advisory | null;
  /** `attested` means signed. Whether its key is to be trusted is for `verify --signers` to say. */
  approval: { by: Approver; attested: boolean; fingerprint: string | null } | null;
  /** Set for a patch that is no longer the fix's own. All else is then as it was while it was. */
  earlier?: Earlier | undefined;
  /** The six steps. */
  chain: ChainStep[];
  /** Every patch that was rejected, oldest first. */
  rejected: Rejected[];
  refusals: { step: string; code: string; message: string }[];
  next: { advice: string; command: string | null };
}

const APPROVERS = { prompt: 'at a prompt', arcade: 'in the Arcade', flag: 'with --yes', demo: 'by the demo' };

/** `given` is the id of a fix or of one of its patches. */
export function fixView(records: Records, given: string): FixView {
  const found = records.find(given);
  const { id, title, imported } = found.kind === 'fix-patch' && found.parent ? records.find(found.parent) : found;
  const now = readFix(records, id);
  const { fix = now, earlier } = readEarlier(records, now, found.id) ?? {};
  const { stage, locked, patch } = fix;
  const { root, base, task, allow, protect, checks } = fix.opened;
  const text = (hash: string): string => decode(records.blob(hash));
  const chain = chainOf(fix);
  return {
    ...{ id, title, stage, imported, root, base, task, allow, protect, checks },
    test: locked ? lockedView(records, locked, fix.opened) : null,
    patch: patch ? text(patch.hash) : null,
    patchHash: patch?.hash ?? null,
    decision: patch?.decision ?? null,
    files: patch?.changes.map(({ path }) => path) ?? [],
    notices: patch ? noticesOf(text(patch.hash)) : [],
    advisory: patch?.advisory ?? null,
    approval: approvalOf(fix),
    earlier,
    chain,
    rejected: listRejected(records, fix),
    refusals: allOf(fix.events, 'refused').map(({ step, code, message }) => ({ step, code, message })),
    next: earlier ? { advice: describeEarlier(earlier), command: `crashtest show ${id}` } : nextOf(fix, chain),
  };
}

function approvalOf({ patch }: Fix): FixView['approval'] {
  if (!patch?.approval) return null;
  const key = patch.approval.envelope?.signatures[0]?.keyid?.split(' ')[1];
  return { by: patch.approval.by, attested: Boolean(key), fingerprint: key ? fingerprintOf(key) : null };
}

function chainOf(fix: Fix): ChainStep[] {
  const steps = Object.entries(wordsOf(fix));
  // Only the step that is due can stand refused: a later one was tried on a patch that has since been rejected.
  const due = steps.find(([, words]) => !words)?.[0];
  return steps.map(([step, words]) => {
    return { step, done: !!words, words: words || '', failure: step === due ? failureOf(fix, step) : undefined };
  });
}

function failureOf(fix: Fix, step: string): ChainStep['failure'] {
  const refusal = findStandingRefusal(fix, step);
  if (refusal) return { word: step === 'verify' ? 'failed' : 'refused', message: refusal.message };
  if (step !== 'propose' || fix.patch?.decision !== 'rejected') return undefined;
  return { word: 'rejected', message: describeRejection(fix.patch) };
}

/** What a list says of a fix. */
export function summariseFix(records: Records, id: string): { stage: FixStage; stuck: string | null } {
  const fix = readFix(records, id);
  return { stage: fix.stage, stuck: describeStuck(chainOf(fix)) };
}

function describeEarlier({ fate, stage, later }: Earlier): string {
  const now = stage === 'proposed' ? 'waits for approval' : `is ${stage}`;
  return `This patch was ${fate}. The fix ${now}${later ? ', with a later patch' : ''}.`;
}

function nextOf({ stage, applied, patch }: Fix, chain: readonly ChainStep[]): FixView['next'] {
  if (stage === 'aborted' && applied) {
    return { advice: 'This fix has ended. Its patch is still in the working tree, unverified.', command: null };
  }
  const failure = chain.find((each) => each.failure)?.failure;
  if (stage === 'applied' && failure?.message.includes(UNDO)) {
    return { advice: 'The patch did not pass. Take it out, and propose another.', command: 'crashtest fix undo' };
  }
  // A refused approval leaves nothing to mend: the patch still waits.
  if (failure && failure.word !== 'rejected' && stage !== 'aborted' && stage !== 'proposed') {
    return { ...NEXT[stage], advice: 'Mend what stopped this step, and try it again.' };
  }
  if (stage !== 'locked' || patch?.decision !== 'rejected') return NEXT[stage];
  const why = patch.reason ? ` ("${patch.reason}")` : '';
  return { ...NEXT.locked, advice: `The patch was rejected${why}. Write another as a diff, without applying it.` };
}

function wordsOf(fix: Fix): Record<string, string | false | null | undefined> {
  const { opened, locked, patch, applied, verified } = fix;
  const approval = approvalOf(fix);
  const where = (sandbox: string): string => (sandbox === 'none' ? 'no sandbox' : sandbox);
  const stands = patch?.decision !== 'rejected';
  const checks = opened.checks.join('; ');
  const commands = locked && [...new Set(testFiles(locked.test).map(({ command }) => command))];
  return {
    init: `Base ${opened.base.slice(0, 12)}. May change ${opened.allow.join(', ')}. Checks: ${checks}`,
    lock: locked && `Red twice: ${commands?.join('; ')} (${locked.runtime}, ${where(locked.sandbox)})`,
    propose:
      patch && stands && `Patch ${patch.hash.slice(0, 12)} to ${patch.changes.map(({ path }) => path).join(', ')}`,
    approve:
      approval &&
      (approval.attested
        ? `Signed by the key ${approval.fingerprint}`
        : `Unattested: ${APPROVERS[approval.by]}, unsigned`),
    apply: applied && `Wrote the approved bytes, which give the tree ${applied.tree.slice(0, 12)}`,
    verify: verified && `Green twice, and every check passed (${where(verified.sandbox)})`,
  };
}
