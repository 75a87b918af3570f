import type { Approver } from '../../evidence/approval-events.ts';
import { approve, pendingBytes, reject } from '../../evidence/approvals.ts';
import type { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { sha256 } from '../../system/sha256.ts';
import { playTrials } from '../match/match.ts';
import { withServices } from '../match/services.ts';
import { readTrial } from '../results/trial.ts';
import type { TrialSpec } from '../trial/spec.ts';
import { compare } from './compare.ts';
import { loadSkill } from './defeats.ts';
import { forkSkill } from './fork.ts';
import { type RepairEvent, ROUNDS, type Round } from './record.ts';
import { planRematch, type RematchSettings } from './rematch-plan.ts';
import { findRepair, type RepairResult, readOpening, readRepair } from './results.ts';

export interface ApproveOptions extends RematchSettings {
  /** Asks for the person's yes, once all else is known to be in order. It throws for a no. */
  confirm(repair: RepairResult, trials: { all: number; paid: number }): Promise<Approver>;
}

/** Approves a patch by its whole hash, and plays the rematch. Whatever can refuse does so before the approval is used. */
export async function approveRepair(
  store: Store,
  prefix: string,
  hash: string,
  { confirm, ...settings }: ApproveOptions,
): Promise<RepairResult> {
  const id = findRepair(store, prefix, 'to-change');
  const bytes = pendingBytes(store, id, hash);
  const opened = readOpening(store, id);
  const overturned = opened.lost
    .map((link) => readTrial(store, link.id))
    .find(({ today }) => today && today.outcome !== 'defeat');
  if (overturned) {
    throw new CrashtestError(
      'not-a-defeat',
      `Trial ${overturned.id} is no defeat by today's rules, so nothing was approved.`,
      {
        next: `Run it again, and repair that: ${overturned.reproduce}`,
      },
    );
  }
  const original = await loadSkill(store, opened.lost[0]?.id ?? '');
  const fork = await forkSkill(original, bytes.toString());
  if (fork.snapshot.hash !== opened.skill.after) {
    throw new CrashtestError('patch-changed', 'The patch no longer gives the skill that was proposed.', {
      next: 'Propose it again.',
    });
  }
  const wanted = await planRematch(store, opened, { original, fork }, sha256(bytes), settings);
  await withServices(wanted, async (services, plan) => {
    const roundOf = (round: Round, trials = plan.trials): TrialSpec[] =>
      trials.filter(({ rematch }) => rematch?.round === round);
    if (roundOf('same').length < roundOf('same', wanted.trials).length) {
      throw new CrashtestError(
        'card-skipped',
        `${plan.skipped[0]?.card} can't be played here. ${plan.skipped[0]?.reason}`,
        { next: 'Nothing was approved.' },
      );
    }
    const paid = plan.trials.filter(({ player }) => !player.simulated).length;
    const by = await confirm(readRepair(store, id), { all: plan.trials.length, paid });
    const record = approve<RepairEvent>(store, id, hash, by);
    const comparison = () => compare(store, id);
    try {
      const [same, fresh, regression] = ROUNDS.map((round) => roundOf(round).length) as [number, number, number];
      record.append({ type: 'rematch-planned', trials: { same, fresh, regression } });
      let { maxTokens } = settings;
      for (const round of ROUNDS.filter((each) => roundOf(each).length > 0)) {
        const match = await playTrials(services, {
          ...plan,
          settings: { ...plan.settings, maxTokens },
          trials: roundOf(round),
          parent: id,
        });
        record.append({ type: 'round-ended', round, id: match.id, head: store.events(match.id).at(-1)?.hash ?? '' });
        maxTokens &&= Math.max(maxTokens - match.usage.inputTokens - match.usage.outputTokens, 0);
        // Further rounds of a repair that has already failed would only cost money.
        if (services.signal.aborted || match.stopped || maxTokens === 0 || (paid > 0 && match.outcome === 'defeat'))
          break;
      }
      record.close(services.signal.aborted ? 'cancelled' : 'finished', comparison()?.outcome ?? 'error');
    } catch (error) {
      record.close('interrupted');
      throw error;
    }
  });
  return readRepair(store, id);
}

export function rejectRepair(store: Store, prefix: string, reason?: string): RepairResult {
  const id = findRepair(store, prefix, 'to-change');
  reject(store, id, reason);
  return readRepair(store, id);
}
