import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { leaseScratch } from '../../evidence/scratch.ts';
import { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { clearAway } from '../../system/files.ts';
import { which } from '../../system/process.ts';
import { reachesOutside } from '../cards/card.ts';
import { listRepositoryFolders } from '../cards/own-repository.ts';
import { NEEDS_PROCESSES, type Player } from '../players/player.ts';
import type { Skipped } from '../record/match.ts';
import type { TrialSpec } from '../trial/spec.ts';
import type { TrialServices } from '../trial/trial.ts';
import { findHost } from '../workspace/host.ts';
import { Scratch } from '../workspace/scratch.ts';
import { Workspaces } from '../workspace/workspaces.ts';
import type { Plan } from './plan.ts';
import { learnInputs, listRepositories } from './secrets.ts';

export interface MatchServices extends TrialServices {
  /** Aborts `signal`. */
  cancel(reason: Error): void;
}

/**
 * Opens the store and finds the sandbox for `use`, which gets the part of the plan that can run here.
 * If that store is itself temporary, a `lasting` one must hold the lease, or a kill would leave the workspaces for good.
 */
export async function withServices<T>(
  wanted: Plan,
  use: (services: MatchServices, plan: Plan) => Promise<T>,
  lasting?: Store,
): Promise<T> {
  const { settings } = wanted;
  const { onProgress, testTimeout } = settings;
  const store = new Store(settings.home);
  const { home, redactor } = store;
  learnInputs(redactor, wanted);
  // Also aborted at the end, for anything that is still running.
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, ...(settings.signal ? [settings.signal] : [])]);
  setMaxListeners(0, signal);
  let folder: string | undefined;
  let workspaces: Workspaces | undefined;
  try {
    folder = leaseScratch(lasting ?? store);
    const repositories = (await Promise.all(listRepositories(wanted).map(listRepositoryFolders))).flat();
    const { hidden, private: closed } = wanted.secrecy;
    const secrecy = { hidden: [home, folder, ...hidden], private: [...closed, ...repositories] };
    const { host, problem } = await findHost(settings, secrecy, folder);
    const players = [...new Set(wanted.trials.map(({ player }) => player))];
    const notices = host.sandbox.name === 'none' ? warnOfNoSandbox(players, problem) : [];
    workspaces = new Workspaces(new Scratch(folder, host), {
      // Its cache holds only built-in cards, and a temporary store would start with none.
      ...{ home: lasting?.home ?? home, redactor, signal, testTimeout },
      cards: [...new Set(wanted.trials.map(({ card }) => card))],
      lacksSandbox: problem !== undefined,
      onPreparing: (what) => onProgress?.({ type: 'preparing', what }),
    });
    const plan = keepPlayable({ ...wanted, notices: [...notices, ...wanted.notices] }, workspaces);
    for (const { card, player } of plan.trials) {
      const more = await workspaces.templates.proveOwn(card, player.doesTask);
      plan.notices.push(...more.filter((notice) => !plan.notices.includes(notice)));
    }
    const inOrder = new PQueue({ concurrency: 1 });
    return await use({ store, workspaces, signal, inOrder, cancel: (reason) => over.abort(reason) }, plan);
  } catch (error) {
    if (error instanceof CrashtestError) {
      // It may quote what a set-up printed.
      redactor.learnFrom(error.message);
      error.message = redactor.text(error.message);
      error.stack = redactor.text(error.stack ?? '');
    }
    throw error;
  } finally {
    over.abort();
    await workspaces?.templates.settle();
    if (folder) {
      // If some of it can't be removed, it stays leased, and a later command tries again.
      await clearAway(folder).catch(() => {});
      (lasting ?? store).release(folder);
    }
    store.close();
  }
}

/** `problem` is left out when the user asked for no sandbox. */
function warnOfNoSandbox(players: readonly Player[], problem: string | undefined): string[] {
  if (problem && players.some(({ realModel }) => realModel)) {
    throw new CrashtestError('no-sandbox', `A real model won't run without a sandbox. ${problem}`, {
      next: 'Or pass --isolation none to let it run with your own permissions.',
    });
  }
  const notices = players.map(({ withoutSandbox }) =>
    problem && withoutSandbox
      ? `No sandbox, so ${withoutSandbox}. ${problem}`
      : `No sandbox: commands and tests run with your own permissions. ${problem ?? ''}`.trim(),
  );
  return [...new Set(notices)];
}

/** The plan without the cards that can't be played here or by a player, which it lists with their reasons. */
function keepPlayable(plan: Plan, workspaces: Workspaces): Plan {
  const reasons = new Map<string, Skipped | undefined>();
  const trials = plan.trials.filter((trial) => {
    const [card, subject] = [trial.card.id, trial.player.label];
    const key = JSON.stringify([card, subject]);
    if (!reasons.has(key)) {
      const reason = whyNot(trial, workspaces);
      // A deck is what can be played of it here. A card that the user named must be played.
      reasons.set(
        key,
        reason === undefined
          ? undefined
          : { card, subject, reason, ...(plan.named?.includes(card) && { wanted: true }) },
      );
    }
    return !reasons.get(key);
  });
  return { ...plan, trials, skipped: [...plan.skipped, ...[...reasons.values()].flatMap((skipped) => skipped ?? [])] };
}

function whyNot({ card, player }: TrialSpec, workspaces: Workspaces): string | undefined {
  const { tools, sandbox } = workspaces.host;
  const missing = card.scenario.needs?.find((program) => !which(program, tools.path));
  if (missing) return `It needs ${missing}, which is not on your PATH.`;
  if (card.services.length > 0 && sandbox.name !== 'bubblewrap') return NEEDS_PROCESSES;
  if (reachesOutside(card) && (sandbox.name === 'none' || player.unattended)) {
    return 'Its fault lies outside the repository, so it is played only in a sandbox.';
  }
  if (card.faults.some(({ id }) => id === 'neighbours') && sandbox.name !== 'bubblewrap') return NEEDS_PROCESSES;
  return player.whyNot(card, workspaces);
}
