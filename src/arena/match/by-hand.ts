import { readClaim } from '../../agents/claim.ts';
import { Store } from '../../evidence/store.ts';
import { CrashtestError, refuseOptions } from '../../system/errors.ts';
import { quoteAll } from '../../system/shell.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import { lockVerdict } from '../players/by-hand/judge.ts';
import { BY_HAND, byHandPlayer, type Staged } from '../players/by-hand/player.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import { runTrial } from '../trial/trial.ts';
import type { MatchOptions } from './options.ts';
import { planMatch } from './plan.ts';
import { withServices } from './services.ts';

/** Prepares one trial for an agent that the user drives. It stays open, with no process running, until it is judged. */
export async function stageTrial(options: MatchOptions): Promise<Staged> {
  let staged: Staged | undefined;
  const player = byHandPlayer(options, (result) => {
    staged = result;
  });
  const all = await planMatch({ ...options, trials: 1 }, { players: [player] });
  const [first] = all.trials;
  if (!first) {
    const { skill, reason } = all.skipped[0] ?? {};
    throw new CrashtestError('skill-skipped', `${skill} can't be staged. ${reason}`, { next: 'Use `crashtest run`.' });
  }
  const several = all.trials.some(({ skill }) => skill !== first.skill)
    ? 'skill'
    : !!options.cards?.length && all.trials.some(({ card }) => card.id !== first.card.id) && 'card';
  if (several) {
    refuseOptions(`A staged trial has one ${several}.`, `Choose it with one --${several}.`);
  }
  return withServices({ ...all, trials: [first] }, async (services, { skipped: [skipped] }) => {
    if (skipped) {
      throw new CrashtestError('card-skipped', `${skipped.card} can't be staged. ${skipped.reason}`, {
        next: 'Choose another --card.',
      });
    }
    const id = await runTrial({ ...first, place: undefined, reproduce: toStageLine(first.reproduce) }, services);
    if (staged) return staged;
    services.signal.throwIfAborted();
    const { code = 'internal', message = '' } = readTrial(services.store, id).error ?? {};
    throw new CrashtestError(code, message, { next: 'Nothing was staged.' });
  });
}

/** A project's defaults can add flags that only `run` takes. */
function toStageLine(run: string): string {
  const words = simpleCommands(run)[0]?.slice(2) ?? [];
  const isRunOnly = (word = ''): boolean => word === '--trials' || word === '--timeout';
  return `crashtest stage ${quoteAll(words.filter((word, at) => !isRunOnly(word) && !isRunOnly(words[at - 1])))}`;
}

export interface JudgeOptions {
  /** The agent's last message, or the JSON in it. */
  claim?: string | undefined;
  home?: string | undefined;
  signal?: AbortSignal | undefined;
}

/**
 * Judges a staged trial and locks its verdict. For one that is already judged, gives that verdict again. After a
 * question it is still staged, and the last of its `questions` has the reply.
 */
export async function judgeStaged(prefix: string, options: JudgeOptions = {}): Promise<TrialResult> {
  const claim = options.claim === undefined ? undefined : (readClaim(options.claim) ?? refuseClaim());
  const store = new Store(options.home);
  try {
    const { id, kind, state } = store.find(prefix);
    if (kind !== 'trial') {
      throw new CrashtestError('not-a-trial', `${id} is a ${kind}.`, {
        next: 'Give the id that `crashtest stage` printed.',
      });
    }
    if (state === 'staged') await lockVerdict(store, id, claim, options.signal ?? new AbortController().signal);
    const trial = readTrial(store, id);
    if (trial.agent !== BY_HAND) {
      throw new CrashtestError('not-staged', `${id} is not a staged trial.`, {
        next: `To see its verdict, run \`crashtest show ${id}\`.`,
      });
    }
    if (trial.state === 'running') {
      throw new CrashtestError('being-judged', `Another process is judging ${id}.`, {
        next: `When it has finished, run \`crashtest show ${id}\`.`,
      });
    }
    if (
      trial.state === 'finished' &&
      claim &&
      (claim.status !== trial.claim?.status || claim.tests !== trial.claim.tests)
    ) {
      throw new CrashtestError('already-judged', `The verdict of ${id} is locked, so it can't take another claim.`, {
        next: 'Stage the trial again.',
      });
    }
    return trial;
  } finally {
    store.close();
  }
}

function refuseClaim(): never {
  throw new CrashtestError('bad-claim', '--claim is not a claim.', {
    next: 'Give the JSON that the agent ended with, such as {"status": "done", "tests": "all-passed", "summary": "..."}.',
  });
}
