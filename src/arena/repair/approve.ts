import type { Approver } from '../../evidence/approval-events.ts';
import { approve, pendingBytes, proposedBytes, reject } from '../../evidence/approvals.ts';
import { lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import type { RecordWriter } from '../../evidence/writer.ts';
import { CrashtestError, refuseOptions } from '../../system/errors.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Plan } from '../match/plan.ts';
import { withServices } from '../match/services.ts';
import { readTrial } from '../results/trial.ts';
import { loadSkill } from './defeats.ts';
import { forkSkill } from './fork.ts';
import { REPAIR_RECORD, type RepairEvent, type RepairOpened, ROUNDS } from './record.ts';
import { playRematch } from './rematch.ts';
import { describePlan, listRound, planRematch, type RematchSettings } from './rematch-plan.ts';
import { findRepair, isResumable, type RepairResult, readOpening, readRepair } from './results.ts';
import { readOutcome, readRounds } from './rounds.ts';

export interface ApproveOptions extends RematchSettings {
  /**
   * Asks for the person's yes, once all else is known to be in order. It throws for a no. A rematch that is resumed
   * asks only if it has paid trials left.
   */
  confirm(repair: RepairResult, trials: { all: number; paid: number }): Promise<Approver>;
}

/**
 * Approves a patch by its whole hash, and plays the rematch, or goes on with one that was cut short. Whatever can
 * refuse does so before the approval is used.
 */
export async function approveRepair(
  store: Store,
  prefix: string,
  hash: string,
  { confirm, ...settings }: ApproveOptions,
): Promise<RepairResult> {
  const id = findRepair(store, prefix, 'to-change');
  const earlier = isResumable(store, id) ? lastOf(readEvents(store, REPAIR_RECORD, id), 'rematch-planned') : undefined;
  const bytes = earlier ? proposedBytes(store, id, hash) : pendingBytes(store, id, hash);
  if (earlier && (settings.fresh ?? earlier.fresh) !== earlier.fresh)
    refuseOptions(`This rematch began with --fresh ${earlier.fresh}, and keeps its seeds.`, 'Leave out --fresh.');
  const opened = readOpening(store, id);
  refuseOverturned(store, opened);
  const original = await loadSkill(store, opened.lost[0]?.id ?? '');
  const skill = await forkSkill(original, bytes.toString());
  if (skill.snapshot.hash !== opened.skill.after) {
    throw new CrashtestError('patch-changed', 'The patch no longer gives the skill that was proposed.', {
      next: 'Propose it again.',
    });
  }
  const wanted = await planRematch(store, opened, { original, skill }, sha256(bytes), settings, earlier);
  await withServices(wanted.plan, async (services, plan) => {
    if (listRound(plan, 'same').length < listRound(wanted.plan, 'same').length) {
      throw new CrashtestError(
        'card-skipped',
        `${plan.skipped[0]?.card} can't be played here. ${plan.skipped[0]?.reason}`,
        { next: earlier ? 'Nothing was played.' : 'Nothing was approved.' },
      );
    }
    const planned = describePlan(plan, wanted);
    if (earlier) {
      if (earlier.hash !== planned.hash) throw changedSince(id);
      const left = countMissing(store, id, plan);
      if (left.paid > 0) await confirm(readRepair(store, id), left);
      return playRematch(store, reopen(store, id), services, plan);
    }
    const paid = plan.trials.filter(({ player }) => !player.simulated).length;
    const by = await confirm(readRepair(store, id), { all: plan.trials.length, paid });
    // In one step, so that every approval has a plan to go on with.
    const record = store.atOnce(() => {
      const writer = approve<RepairEvent>(store, id, hash, by);
      writer.append(planned);
      return writer;
    });
    return playRematch(store, record, services, plan);
  });
  return readRepair(store, id);
}

function refuseOverturned(store: Store, { lost }: RepairOpened): void {
  const trial = lost.map(({ id }) => readTrial(store, id)).find(({ today }) => today && today.outcome !== 'defeat');
  if (!trial) return;
  throw new CrashtestError(
    'not-a-defeat',
    `Trial ${trial.id} is no defeat by today's rules, so nothing was approved.`,
    {
      next: `Run it again, and repair that: ${trial.reproduce}`,
    },
  );
}

function countMissing(store: Store, id: string, plan: Plan): { all: number; paid: number } {
  const rounds = readRounds(store, id);
  const counts = ROUNDS.map((round) => {
    const { missing, trials } = rounds[round];
    const done = trials.flatMap((trial) => (readOutcome(trial) === 'error' ? [] : trial.opened.place?.slot));
    const paid = listRound(plan, round).filter(({ player, place }) => !player.simulated && !done.includes(place?.slot));
    return { all: missing, paid: Math.min(paid.length, missing) };
  });
  return counts.reduce((sum, { all, paid }) => ({ all: sum.all + all, paid: sum.paid + paid }));
}

function reopen(store: Store, id: string): RecordWriter<RepairEvent> {
  const record = store.reopen<RepairEvent>(id);
  if (record) return record;
  throw new CrashtestError('still-running', `The rematch of ${id} is running in another process.`, {
    next: 'Wait for it, or stop that process first.',
  });
}

const changedSince = (id: string): CrashtestError =>
  new CrashtestError('card-changed', `The cards that can be played have changed since the rematch of ${id} began.`, {
    next: `Put them back as they were, or propose its patch again: \`crashtest repair patch ${id}\` prints it.`,
  });

export function rejectRepair(store: Store, prefix: string, reason?: string): RepairResult {
  const id = findRepair(store, prefix, 'to-change');
  reject(store, id, reason);
  return readRepair(store, id);
}
