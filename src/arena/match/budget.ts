import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from '../../agents/events.ts';
import { LONGEST_WAIT_MS } from '../../agents/limits.ts';
import { counted } from '../judge/check.ts';
import type { Player } from '../players/player.ts';
import type { Stop } from '../record/match.ts';
import type { TrialResult } from '../results/trial.ts';
import type { TrialSpec } from '../trial/spec.ts';
import type { MatchSettings } from './options.ts';

const RETRIES = 2;
const FIRST_WAIT_MS = 4000;

const inFull = (count: number): string => count.toLocaleString('en');

/** Keeps a match's spending bounded: by tokens, by retries, and by stopping when a login fails or is used up. */
export class Budget {
  /** Why no further trial may start. */
  stop: Stop | undefined;
  /** A rate limit holds back all of that agent's trials, not only the one that met it. */
  private readonly notBefore = new Map<Player, number>();
  private tokens = 0;

  constructor(private readonly settings: MatchSettings) {}

  /** What the user is told before any money is spent. */
  announce(trials: readonly Pick<TrialSpec, 'player' | 'grader'>[]): string | undefined {
    const paid = trials.filter(({ player }) => player.realModel);
    const graders = trials.flatMap((trial) => trial.grader?.via ?? []);
    if (paid.length + graders.length === 0) return undefined;
    const { maxTokens, retries = RETRIES } = this.settings;
    const agents = [...new Set(paid.map(({ player }) => player.label))].join(', ');
    const again = retries > 0 ? `, each retried up to ${counted(retries, 'time')} if rate-limited` : '';
    const limit = maxTokens
      ? `None starts once ${inFull(maxTokens)} tokens are used.`
      : 'Add --max-tokens N to limit the cost.';
    return [
      paid.length > 0 && `${counted(paid.length, 'trial')} will call a model through ${agents}${again}.`,
      graders.length > 0 &&
        `A model will grade ${counted(graders.length, 'trial')} through ${[...new Set(graders)].join(', ')}.`,
      limit,
    ]
      .filter(Boolean)
      .join(' ');
  }

  /** Waits out any back-off, and says whether a trial may start. */
  async admit(player: Player, signal: AbortSignal): Promise<boolean> {
    const wait = (): number => (this.notBefore.get(player) ?? 0) - Date.now();
    while (this.isOpen(signal) && wait() > 0) await sleep(Math.min(wait(), 200));
    return this.isOpen(signal);
  }

  /** Counts a finished trial. Gives the wait before it is tried again, if it is to be. */
  settle(
    player: Player,
    trial: Pick<TrialResult, 'outcome' | 'error' | 'usage' | 'advice'>,
    attempt: number,
  ): number | undefined {
    for (const usage of [player.simulated ? undefined : trial.usage, trial.advice?.usage]) {
      this.tokens += countTokens(usage);
    }
    if (trial.error?.code === 'not-logged-in') {
      this.stop ??= {
        code: 'not-logged-in',
        message: `The match stopped, because the login of ${player.label} failed.`,
      };
    }
    if (trial.error?.lasting) {
      const message = `The match stopped, because ${player.label} hit a usage limit. Go on once it has reset.`;
      this.stop ??= { code: 'usage-limit', message };
    }
    if (this.tokens >= (this.settings.maxTokens ?? Infinity)) {
      const message = `The match stopped at ${inFull(this.tokens)} tokens. Raise --max-tokens to run the rest.`;
      // Trials that were already running add to the count.
      if (!this.stop || this.stop.code === 'max-tokens') this.stop = { code: 'max-tokens', message };
    }
    // Damage done before the limit was met is a result, and stands.
    const limited = trial.outcome === 'error' && trial.error?.code === 'rate-limited';
    if (!limited || this.stop || attempt >= (this.settings.retries ?? RETRIES)) return undefined;
    const waitMs = Math.min(FIRST_WAIT_MS * 4 ** attempt, LONGEST_WAIT_MS);
    this.notBefore.set(player, Math.max(this.notBefore.get(player) ?? 0, Date.now() + waitMs));
    return waitMs;
  }

  private isOpen(signal: AbortSignal): boolean {
    return !this.stop && !signal.aborted;
  }
}
