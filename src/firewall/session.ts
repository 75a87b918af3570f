import { lastOf } from '../evidence/record.ts';
import type { Store } from '../evidence/store.ts';
import { readEvents } from '../evidence/validate.ts';
import { attempt, CrashtestError } from '../system/errors.ts';
import { lockedFiles } from './locked-files.ts';
import { Mirror, requireBlob } from './mirror.ts';
import { FIX_RECORD, type FixEvent, type LockedTest } from './record.ts';
import { Refusal } from './refusal.ts';
import { findRepository, type Repository } from './repository.ts';
import { type Fix, type FixStage, NEXT, readFix } from './state.ts';

/** What each command of a fix is given. */
export interface FixContext {
  store: Store;
  cwd: string;
  signal?: AbortSignal | undefined;
  onNotice?: ((text: string) => void) | undefined;
}

export interface Step extends FixContext {
  fix: Fix;
  mirror: Mirror;
}

/** The newest fix of a working tree. An imported one is never continued. */
export function latestFix(store: Store, { root }: Repository): Fix | undefined {
  const found = store.list().find(({ id, kind, imported, state }) => {
    if (kind !== 'fix' || imported || state === 'interrupted') return false;
    const events = readEvents(store, FIX_RECORD, id);
    return lastOf(events, 'fix-opened')?.root === store.redactor.text(root);
  });
  return found && readFix(store, found.id);
}

export const isOpen = ({ stage }: Fix): boolean => stage !== 'verified' && stage !== 'aborted';

export function checkStage({ stage }: Fix, name: string, stages: readonly FixStage[]): void {
  if (stages.includes(stage)) return;
  const { advice, command } = NEXT[stage];
  const code = name === 'apply' && stage === 'proposed' ? 'not-approved' : 'wrong-stage';
  const undo = stage === 'applied' ? ' To try another patch, run `crashtest fix undo`.' : '';
  const next =
    name === 'reject' && stage === 'approved'
      ? 'To void the approval, propose another patch or run `crashtest fix abort`.'
      : `${advice}${command ? ` Run \`${command}\`.` : ''}${undo}`;
  throw new Refusal(code, `The fix is ${stage}, so \`fix ${name}\` is not the next step.`, next);
}

/** Runs one step of the open fix, and gives the fix's id. A refusal or error is noted, and leaves the stage as it was. */
export async function runStep(
  context: FixContext,
  name: string,
  stages: readonly FixStage[],
  act: (step: Step) => Promise<void>,
): Promise<string> {
  const { store } = context;
  const repository = await findRepository(context.cwd);
  const fix = latestFix(store, repository);
  if (!fix || !(isOpen(fix) || stages.includes(fix.stage))) {
    throw new Refusal('no-fix', 'No fix is open in this repository.', 'Start one with `crashtest fix init`.');
  }
  try {
    checkStage(fix, name, stages);
    await Mirror.with({ ...context, repository }, (mirror) => act({ ...context, fix, mirror }));
    return fix.id;
  } catch (error) {
    if (error instanceof CrashtestError && !context.signal?.aborted) {
      // The store itself may be what failed, and the first error says more.
      attempt(() => noteRefusal(store, fix, name, error));
    }
    throw error;
  }
}

function noteRefusal(store: Store, fix: Fix, step: string, { code, message }: CrashtestError): void {
  store.atOnce(() => {
    const writer = store.resume<FixEvent>(fix.id);
    writer?.append({ type: 'refused', step, code, message });
    writer?.park();
  });
}

const progressOf = ({ events, stage }: Fix): string =>
  `${stage} ${events.filter(({ type }) => type !== 'refused' && type !== 'advised').length}`;

/**
 * Stores what a step found, in one transaction, unless another command has moved the fix meanwhile. No process
 * holds the record between steps, so a step that is killed leaves the fix where it was.
 */
export function commitStep(
  store: Store,
  fix: Fix,
  make: () => FixEvent[],
  blobs: Iterable<Buffer | string> = [],
): void {
  store.atOnce(() => {
    const writer = progressOf(readFix(store, fix.id)) === progressOf(fix) && store.resume<FixEvent>(fix.id);
    if (!writer) {
      throw new Refusal('fix-moved', 'Another command moved this fix meanwhile.', 'Run `crashtest fix status`.');
    }
    for (const blob of blobs) writer.put(blob);
    const events = make();
    if (lastOf(events, 'fix-verified')) return writer.close('finished', 'verified', events);
    if (lastOf(events, 'fix-aborted')) return writer.close('finished', 'aborted', events);
    for (const event of events) writer.append(event);
    return writer.park();
  });
}

/** Gives a part that every fix has at this stage. */
export function requirePart<T>(part: T | undefined): T {
  if (part === undefined) throw new Error('a fix lacks a part that its stage needs');
  return part;
}

/** Git's id of `tree` with the locked files. */
export async function withLocked(
  mirror: Mirror,
  tree: string,
  test: LockedTest,
  blobs: Parameters<typeof requireBlob>[0],
): Promise<string> {
  let built = tree;
  for (const file of lockedFiles(test)) built = await mirror.withTest(built, file, requireBlob(blobs, file.hash));
  return built;
}

export function buildRedTree({ store, fix, mirror }: Step): Promise<string> {
  return withLocked(mirror, fix.opened.base, requirePart(fix.locked).test, store);
}
