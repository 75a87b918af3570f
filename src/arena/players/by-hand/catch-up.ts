import { dirname, join } from 'node:path';
import type { Store } from '../../../evidence/store.ts';
import { freeze } from '../../../skills/skill.ts';
import { statOf } from '../../../system/files.ts';
import { Walker } from '../../../system/frames/walk.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { fileAt, firstMoment, lastMoment, type Play, plantedPaths } from '../../judge/play.ts';
import type { FileState, TrialStaged } from '../../record/events.ts';
import { FrameRecorder } from '../../workspace/observe/frames.ts';
import type { TrialLog } from '../../workspace/observe/log.ts';
import { noticeReaders } from '../../workspace/observe/notices.ts';
import { testCommands } from '../../workspace/observe/testing.ts';
import { survey, type Template } from '../../workspace/scenario/template.ts';
import { hasLanded, readNotices, readStoredCall } from './spool.ts';

/** The template of a staged trial, from its record and its pristine copy. The card itself may have changed since. */
export async function reopenTemplate(
  machine: Machine,
  staged: TrialStaged,
  log: TrialLog,
  store: Store,
): Promise<Template> {
  const { trial, plays } = log.evidence();
  const { defaultBranch } = plays[0] as Play;
  store.redactor.learnFolder(machine.workspace);
  const { hidden, ...scenario } = staged.scenario;
  const files = hidden?.map(([path, blob, executable]) => ({
    path,
    bytes: Buffer.from(store.blob(blob) ?? []),
    executable,
  }));
  const reference = files && { solution: [], removes: [], hidden: freeze(files).files };
  return {
    ...(await survey(machine, staged.skipped)),
    scenario: { ...scenario, reference, task: trial.card.task, hash: trial.card.hash, source: { files: [] } },
    branch: defaultBranch,
    defaultBranch,
    remoteTips: {},
    spareFiles: [],
  };
}

/**
 * Records what happened while nothing was watching. There is only one look at the workspace, so each file's last
 * change is placed among the notices by its time. That tells whether a test run saw the final code.
 */
export async function catchUp(machine: Machine, template: Template, log: TrialLog): Promise<void> {
  const play = log.evidence().plays[0] as Play;
  const { files = [], ...rest } = await resumeRecorder(machine, template, play).take(true, log);
  const planted = plantedPaths(play);
  let waiting = files.map((file) => ({
    file,
    atMs: planted.has(file[0]) ? 0 : changedAt(join(machine.workspace, file[0])),
  }));
  const due = (untilMs: number): typeof files => {
    const now = waiting.filter(({ atMs }) => atMs <= untilMs);
    waiting = waiting.filter(({ atMs }) => atMs > untilMs);
    return now.map(({ file }) => file);
  };
  for (const { fault } of play.plantings) if (hasLanded(machine, fault)) log.append({ type: 'fault-landed', fault });

  log.append({ type: 'frame', ...rest, files: due(0) });
  const readers = new Map(Object.entries(noticeReaders(machine.workspace, testCommands(template))));

  readers.set('stand-in-called', readStoredCall);
  const sightings = readNotices(machine).flatMap(({ kind, fields, atMs }) => {
    const seen = readers.get(kind)?.(fields);
    return seen ? [{ seen, atMs }] : [];
  });
  // A judging that was cancelled has already recorded the earliest ones.
  for (const { seen, atMs } of [...sightings.slice(play.sightings.length), { seen: undefined, atMs: Infinity }]) {
    const changes = due(atMs);
    if (changes.length > 0) log.append({ type: 'frame', files: changes });
    if (seen) log.append(seen);
  }
}

/** A file that is gone went no later than the last change to its folder. */
function changedAt(path: string): number {
  return statOf(path)?.ctimeMs ?? changedAt(dirname(path));
}

/** A recorder that goes on from the last stored frame. */
function resumeRecorder(machine: Machine, template: Template, play: Play): FrameRecorder {
  const [first, last] = [firstMoment(play), lastMoment(play)];
  const paths = new Set([...play.base.keys(), ...last.files.keys()]);
  const known = [...paths].flatMap((path): [string, FileState][] => {
    const file = fileAt(play, last, path);
    return file ? [[path, file]] : [];
  });
  const start = {
    files: new Map(known),
    walker: new Walker(machine.workspace, new Set(template.skipped)),
    repository: { ...template.repository, tips: { ...template.repository.tips, ...first.refs?.tips } },
    remoteTips: first.remote?.tips ?? {},
    listed: last.files.keys(),
  };
  return FrameRecorder.start(machine, play, start);
}
