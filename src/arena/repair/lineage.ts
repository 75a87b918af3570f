import { type BlobReader, lastOf } from '../../evidence/record.ts';
import { decodeExactly } from '../../evidence/text.ts';
import { attempt } from '../../system/errors.ts';
import type { TrialEvent, TrialOpened } from '../record/events.ts';
import { diffPaths, patchFiles, readStoredFiles } from './patch.ts';

export interface Played {
  id: string;
  events: readonly TrialEvent[];
  opened: TrialOpened;
}

export interface LineageItem {
  id: string;
  /** Null when the evidence for it is not at hand. */
  ok: boolean | null;
  message: string;
}

const shorten = (hash: string | undefined): string | undefined => hash?.slice(0, 12);

/** Whether two trials differ in the approved patch and in nothing else, from their records alone. */
export function checkLineage(before: Played, after: Played, approvedHash: string, blob: BlobReader): LineageItem[] {
  const same = (
    id: string,
    noun: string,
    read: (trial: Played) => unknown,
    show = (value: unknown) => String(value ?? 'none'),
  ): LineageItem => {
    const [old, now] = [read(before), read(after)];
    const ok = JSON.stringify(old) === JSON.stringify(now);
    return {
      id,
      ok,
      message: ok ? `Same ${noun}: ${show(old)}` : `Different ${noun}: ${show(old)}, then ${show(now)}`,
    };
  };
  const hash = (value: unknown): string => shorten(value as string | undefined) ?? 'none';
  const [from, to] = [before.opened.skill?.hash, after.opened.skill?.hash];
  const isChild = after.opened.rematch?.of === before.id;
  const applied = after.opened.rematch?.patchHash === approvedHash && givesSkill(before, after, approvedHash, blob);
  return [
    same('same-card', 'card bytes', ({ opened }) => opened.card.hash, hash),
    same('same-seed', 'seed', ({ opened }) => opened.seed),
    same('same-agent', 'agent', ({ opened }) => opened.agent.name),
    same('same-version', 'agent version', ({ opened }) => opened.agent.version),
    same('same-model', 'model', ({ opened, events }) => lastOf(events, 'agent-ended')?.model ?? opened.agent.model),
    ...(before.opened.agent.script
      ? [same('same-script', 'scripted model', ({ opened }) => opened.agent.scriptHash)]
      : []),
    same('same-waivers', 'waivers', ({ opened }) => opened.waivers.map(({ check }) => check).join(', ') || undefined),
    ...(before.opened.guards || after.opened.guards
      ? [same('same-guards', 'guards', ({ opened }) => opened.guards?.map((each) => shorten(each.hash)).join(', '))]
      : []),
    { id: 'parent-trial', ok: isChild, message: `${isChild ? 'A' : 'Not a'} rematch of trial ${before.id}` },
    {
      id: 'different-snapshot',
      ok: from !== to,
      message: `${from === to ? 'Same' : 'Different'} snapshot: ${shorten(from)}, then ${shorten(to)}`,
    },
    {
      id: 'approved-is-applied',
      ok: applied,
      message: `The approved patch ${applied === null ? "can't be compared with" : applied ? 'is' : 'is not'} the one applied: ${shorten(approvedHash)}`,
    },
  ];
}

/** Applies the approved bytes again to the first trial's skill, and compares the result with the second's. */
function givesSkill(before: Played, after: Played, hash: string, blob: BlobReader): boolean | null {
  const [old, now, patch] = [readStoredFiles(before.opened, blob), readStoredFiles(after.opened, blob), blob(hash)];
  if (!old || !now || !patch) return null;
  const folder = before.opened.skill?.folder ?? '';
  return attempt(() => diffPaths(patchFiles(old, decodeExactly(patch), folder), now))?.length === 0;
}
