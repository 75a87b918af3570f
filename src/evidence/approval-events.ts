import type { EventBody, EventsOf, Infer, Zod } from './record.ts';

/** `prompt`: a person answered at a terminal. `arcade`: they pressed its button. `flag`: `--yes`. `demo`: the demo approved its own sample. */
export const approver = (z: Zod) => z.enum(['prompt', 'arcade', 'flag', 'demo']);
export type Approver = Infer<typeof approver>;

export const approvalEvents = (z: Zod) => ({
  /** `hash` is also the blob of the exact bytes. */
  proposed: { hash: z.string(), scope: z.string() },
  approved: { hash: z.string(), by: approver(z) },
  rejected: { reason: z.string().optional() },
  superseded: {},
});
export type ApprovalEvent = EventsOf<typeof approvalEvents>;

const DECISIONS = ['approved', 'rejected', 'superseded'] as const;

export type Decision = 'pending' | (typeof DECISIONS)[number];

export function decisionOf(events: readonly EventBody[]): Decision {
  return DECISIONS.find((decision) => events.some(({ type }) => type === decision)) ?? 'pending';
}
