import type { EventBody } from './record.ts';

/** `prompt`: a person answered at a terminal. `arcade`: they pressed its button. `flag`: `--yes`. `demo`: the demo approved its own sample. */
export type Approver = 'prompt' | 'arcade' | 'flag' | 'demo';

export type ApprovalEvent =
  /** `hash` is also the blob of the exact bytes. */
  | { type: 'proposed'; hash: string; scope: string }
  | { type: 'approved'; hash: string; by: Approver }
  | { type: 'rejected'; reason?: string | undefined }
  | { type: 'superseded' };

const DECISIONS = ['approved', 'rejected', 'superseded'] as const;

export type Decision = 'pending' | (typeof DECISIONS)[number];

export function decisionOf(events: readonly EventBody[]): Decision {
  return DECISIONS.find((decision) => events.some(({ type }) => type === decision)) ?? 'pending';
}
