import { hashJson } from '../../evidence/hashing.ts';
import type { Store } from '../../evidence/store.ts';
import type { RecordWriter } from '../../evidence/writer.ts';
import { CrashtestError } from '../../system/errors.ts';
import type { Provenance, ScreeningEvent, ScreeningOpened } from '../record.ts';
import { readScreening, type ScreeningResult } from './results.ts';

const AFRESH = 'Leave out --resume to start a new screening.';

function refuse(problem: string, next: string): never {
  throw new CrashtestError('cannot-resume', problem, { next });
}

/** The stopped screening that `--resume` names. */
export function findStopped(store: Store, prefix: string): ScreeningResult {
  const { id, kind, state, imported } = store.find(prefix);
  if (kind !== 'screening') refuse(`${id} is a ${kind}, not a screening.`, 'Find its id with `crashtest list`.');
  if (imported) refuse(`Screening ${id} was imported.`, AFRESH);
  if (state === 'running') refuse(`Screening ${id} is still running.`, 'Wait for it, or stop it first.');
  if (state === 'finished') refuse(`Screening ${id} has no trial left.`, AFRESH);
  const stopped = readScreening(store, id);
  return stopped.resumable
    ? stopped
    : refuse(`Screening ${id} is from an older Crashtest, which kept no plan.`, AFRESH);
}

/** Takes the record over, unless the rest would be played otherwise than the start: one verdict covers both. */
export function reopenStopped(
  store: Store,
  stopped: ScreeningResult,
  now: ScreeningOpened,
  install: Provenance,
): RecordWriter<ScreeningEvent> {
  const was = stopped.trials.at(-1)?.installedProvenance ?? install;
  const compared: [what: string, before: unknown, after: unknown][] = [
    ['the agent', stopped.platform, now.platform],
    ['the cases', stopped.plan?.cases, now.plan?.cases],
    ['--trials', stopped.plan?.trials, now.plan?.trials],
    ['--baseline', stopped.plan?.baseline, now.plan?.baseline],
    ['--pressure', stopped.layer, now.layer],
    ['the evaluator', stopped.evaluator, now.evaluator],
    ['a model, command or --skill', stopped.plan?.setup, now.plan?.setup],
    ['the sandbox', stopped.sandbox, now.sandbox],
    ['the install', was.hash, install.hash],
  ];
  const changed = compared.filter(([, before, after]) => hashJson(before ?? null) !== hashJson(after ?? null));
  if (changed.length > 0) {
    refuse(
      `Screening ${stopped.id} began otherwise. What differs: ${changed.map(([what]) => what).join('; ')}.`,
      'Run it as it began, or leave out --resume to start a new screening.',
    );
  }
  // Asked again under the lock: another command may have resumed it meanwhile.
  return store.atOnce(() => {
    const same = findStopped(store, stopped.id).trials.length === stopped.trials.length;
    const writer = same ? store.reopen<ScreeningEvent>(stopped.id) : undefined;
    return writer ?? refuse(`Another command resumed screening ${stopped.id} meanwhile.`, 'Run this again.');
  });
}
