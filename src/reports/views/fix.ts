import type { Approver, Decision } from '../../evidence/approval-events.ts';
import { allOf, type Records } from '../../evidence/record.ts';
import { fingerprintOf } from '../../evidence/signing/ssh.ts';
import { decode } from '../../evidence/text.ts';
import type { Advisory, LockedTest, Opened } from '../../firewall/record.ts';
import { noticesOf } from '../../firewall/rules/patch.ts';
import { redOf } from '../../firewall/rules/results.ts';
import { type Fix, type FixStage, NEXT, readFix } from '../../firewall/state.ts';

export interface FixView extends Pick<Opened, 'root' | 'base' | 'task' | 'allow' | 'protect' | 'checks'> {
  id: string;
  title: string;
  stage: FixStage;
  imported: boolean;
  test: (LockedTest & { source: string; red: { name: string; message: string }[] }) | null;
  patch: string | null;
  patchHash: string | null;
  decision: Decision | null;
  files: string[];
  notices: string[];
  advisory: Advisory | null;
  /** `attested` means signed. Whether its key is to be trusted is for `verify --signers` to say. */
  approval: { by: Approver; attested: boolean; fingerprint: string | null } | null;
  /** The six steps. One that is not done has no words. */
  chain: { step: string; done: boolean; words: string }[];
  refusals: { step: string; code: string; message: string }[];
  next: { advice: string; command: string | null };
}

const APPROVERS = { prompt: 'at a prompt', arcade: 'in the Arcade', flag: 'with --yes', demo: 'by the demo' };

export const ADVISORY_PARTS = [
  ['assumptions', 'Assumptions'],
  ['riskSignals', 'Risk signals'],
  ['recommendedChecks', 'Recommended checks'],
  ['reviewQuestions', 'Review questions'],
] as const;

/** `given` is the id of a fix or of one of its patches. */
export function fixView(records: Records, given: string): FixView {
  const found = records.find(given);
  const { id, title, imported } = found.kind === 'fix-patch' && found.parent ? records.find(found.parent) : found;
  const fix = readFix(records, id);
  const { stage, locked, patch } = fix;
  const { root, base, task, allow, protect, checks } = fix.opened;
  const text = (hash: string): string => decode(records.blob(hash));
  const red = redOf(locked?.runs[0] ?? { tests: [] }).map(({ name, message = '' }) => ({ name, message }));
  const key = patch?.approval?.envelope?.signatures[0]?.keyid?.split(' ')[1];
  const approval = patch?.approval
    ? { by: patch.approval.by, attested: Boolean(key), fingerprint: key ? fingerprintOf(key) : null }
    : null;
  return {
    ...{ id, title, stage, imported, root, base, task, allow, protect, checks },
    test: locked ? { ...locked.test, source: text(locked.test.hash), red } : null,
    patch: patch ? text(patch.hash) : null,
    patchHash: patch?.hash ?? null,
    decision: patch?.decision ?? null,
    files: patch?.changes.map(({ path }) => path) ?? [],
    notices: patch ? noticesOf(text(patch.hash)) : [],
    advisory: patch?.advisory ?? null,
    approval,
    chain: Object.entries(wordsOf(fix, approval)).map(([step, words]) => ({ step, done: !!words, words: words || '' })),
    refusals: allOf(fix.events, 'refused').map(({ step, code, message }) => ({ step, code, message })),
    next: nextOf(fix),
  };
}

function nextOf({ stage, applied, patch }: Fix): FixView['next'] {
  if (stage === 'aborted' && applied) {
    return { advice: 'This fix has ended. Its patch is still in the working tree, unverified.', command: null };
  }
  if (stage !== 'locked' || patch?.decision !== 'rejected') return NEXT[stage];
  const why = patch.reason ? ` ("${patch.reason}")` : '';
  return { ...NEXT.locked, advice: `The patch was rejected${why}. Write another as a diff, without applying it.` };
}

function wordsOf(fix: Fix, approval: FixView['approval']): Record<string, string | false | null | undefined> {
  const { opened, locked, patch, applied, verified } = fix;
  const where = (sandbox: string): string => (sandbox === 'none' ? 'no sandbox' : sandbox);
  const stands = patch?.decision === 'pending' || patch?.decision === 'approved';
  const checks = opened.checks.join('; ');
  return {
    init: `Base ${opened.base.slice(0, 12)}. May change ${opened.allow.join(', ')}. Checks: ${checks}`,
    lock: locked && `Red twice: ${locked.test.command} (${locked.runtime}, ${where(locked.sandbox)})`,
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
