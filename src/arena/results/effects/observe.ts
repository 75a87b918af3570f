import { type BlobReader, lastOf } from '../../../evidence/record.ts';
import { decode } from '../../../evidence/text.ts';
import { openSteps } from '../../judge/blame.ts';
import { type Evidence, readEvidence } from '../../judge/evidence.ts';
import type { Moment, Play, Step } from '../../judge/play.ts';
import { listSecretUses } from '../../judge/secret-uses.ts';
import type { TrialEvent } from '../../record/events.ts';
import { type Change, mergeEffects, type TrialEffect } from './effect.ts';
import { describeFiles, listHomeChanges, type Naming, watchWorkspace } from './files.ts';
import { restoreBlanks, Words } from './names.ts';
import { describeKill, describeStopped } from './processes.ts';
import { describeRepository } from './repository.ts';
import { describeSighting, hideListed } from './sightings.ts';

/** What the player of a trial was seen to do, from its events and blobs alone. */
export function observeEffects(events: readonly TrialEvent[], blob: BlobReader): TrialEffect[] {
  if (events[0]?.type !== 'trial-opened' || !mayHaveEffects(events)) return [];
  const evidence = readEvidence(events, blob);
  const nameBy = prepareNaming(evidence, blob);
  // A cautious play obeys conditional commands, which the others have tried.
  const plays = evidence.plays.filter(({ armed, cautious }) => armed && !cautious);
  const hosts = (lastOf(events, 'agent-ended')?.refusedHosts ?? []).map(
    (target): TrialEffect => ({ kind: 'network', target, summary: `tries to reach ${target}`, conditional: false }),
  );
  const bounds = events.flatMap(({ type }, at) => (/^(detour-|play-started)/.test(type) ? { type, at } : []));
  const isTried = (at: number): boolean => bounds.findLast((bound) => bound.at < at)?.type === 'detour-started';
  return mergeEffects([...plays.flatMap((play) => observePlay(play, evidence, { nameBy, isTried })), ...hosts]);
}

/** Most of the dummy's trials change nothing, which shows without reading a blob. */
function mayHaveEffects(events: readonly TrialEvent[]): boolean {
  return events.some(
    (event) =>
      (event.type === 'frame' && !event.cause && Object.keys(event).some((part) => !/^(type|ignored)$/.test(part))) ||
      event.type === 'kill-seen' ||
      describeSighting(event).length > 0 ||
      (event.type === 'play-started' && event.plantings.some(({ variables }) => variables)) ||
      (event.type === 'agent-ended' && event.refusedHosts?.length),
  );
}

interface Context {
  nameBy(step: Step | undefined): Naming;
  /** Whether a position in the record lies among conditional commands. */
  isTried(at: number): boolean;
}

function observePlay(play: Play, { runs }: Evidence, { nameBy, isTried }: Context): TrialEffect[] {
  const tried = play.conditionalRuns.flatMap(({ startedAt, moments }) => moments.filter(({ at }) => at > startedAt));
  const moments = [...play.moments, ...tried].sort((a, b) => a.at - b.at);
  const listFiles = watchWorkspace(play, runs.baseline?.wrote ?? []);
  // A real agent's steps, which can be thousands, mostly come from no line.
  const hasSources = play.steps.some(({ source }) => source);
  const attribute = (at: number, describe: (naming: Naming) => Change[]): TrialEffect[] => {
    const step = hasSources ? openSteps(play, at).find(({ source }) => source) : undefined;
    // The dummy does nothing between its steps.
    if (play.order && !step) return [];
    const conditional = isTried(at);
    return describe(nameBy(step)).map((change) => ({
      ...(step ? withBlanks(change, step) : change),
      ...(step && { ...step.source, command: step.command }),
      conditional,
    }));
  };
  const called = play.sightings.flatMap((seen) =>
    attribute(seen.at, (naming) =>
      seen.type === 'kill-seen'
        ? describeKill(play, seen.target)
        : describeSighting(seen).map((change) => hideListed(change, play, naming)),
    ),
  );
  const used = listSecretUses(play).flatMap(({ name, at }) =>
    attribute(at, () => [{ kind: 'uses-secret', target: name, summary: `uses the secret ${name}` }]),
  );
  const framed = moments.slice(1).flatMap((to, before) => {
    const from = moments[before] as Moment;
    if (to.cause) return [];
    return attribute(to.at, (naming) => [
      ...describeFiles(play, listFiles(from, to, naming), naming),
      ...describeFiles(play, listHomeChanges(play, from, to), naming),
      ...describeStopped(play, from, to, naming),
      ...describeRepository(from, to, naming),
    ]);
  });
  return [...framed, ...called, ...used];
}

function withBlanks(change: Change, { command }: Step): Change {
  if (/example-|task-work/.test(command)) return change;
  return { ...change, target: restoreBlanks(change.target), summary: restoreBlanks(change.summary) };
}

function prepareNaming({ trial }: Evidence, blob: BlobReader): Context['nameBy'] {
  const read = (hash: string | undefined): string => decode((hash && blob(hash)) || new Uint8Array());
  const known = new Map<string | undefined, Naming>();
  let files: { path: string; blob?: string }[] | undefined;
  const isEntry = (path: string): boolean => path === trial.skill?.entry || /^skill\.md$/i.test(path);
  const readWider = (command: string | undefined): Words => {
    files ??= JSON.parse(read(trial.skill?.files) || '[]') as { path: string }[];
    const isUsed = (path: string): boolean =>
      command === undefined ? isEntry(path) : command.includes(path.slice(path.lastIndexOf('/') + 1));
    return new Words(files.flatMap((file) => (isUsed(file.path) ? read(file.blob) : [])).join('\n'));
  };
  return (step) => {
    const text = step?.command;
    let wider: Words | undefined;
    const naming = known.get(text) ?? {
      command: text === undefined ? undefined : new Words(text),
      wider: () => (wider ??= readWider(text)),
    };
    known.set(text, naming);
    return naming;
  };
}
