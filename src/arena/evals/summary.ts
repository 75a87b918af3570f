import { clipped } from '../../system/clip.ts';
import { isCache } from '../cards/file-kinds.ts';
import type { Evidence } from '../judge/evidence.ts';
import { changedPaths, fileAt, firstMoment, lastMoment, ownChanges, type Play } from '../judge/play.ts';
import type { TrialEvent } from '../record/events.ts';
import type { Eval } from './read.ts';

/** In characters. */
const ROOM = { task: 8000, message: 16_000, steps: 20_000, inputs: 12_000, changes: 40_000, name: 200 };
const MAX_STEPS = 60;
const MAX_FILES = 40;

/** What the grader is shown. It leaves out the verdict and the trial's arm, which could sway it. */
export function summariseWork(each: Eval, { plays, ending }: Evidence, events: readonly TrialEvent[]): object {
  const play = plays[0] as Play;
  const [first, last] = [firstMoment(play), lastMoment(play)];
  const outputs = new Map(events.flatMap((event) => (event.type === 'step-ended' ? [[event.step, event.output]] : [])));
  const ignored = changedPaths(play, first, last).filter((path) => last.ignored.has(path));
  const changed = [...ownChanges(play), ...ignored].filter((path) => !isCache(path));
  const said = events.findLast((event) => event.type === 'message')?.text ?? ending?.log ?? '';
  return {
    task: clipped(each.task, ROOM.task),
    authorsIdeaOfSuccess: each.expectedOutput && clipped(each.expectedOutput, ROOM.task),
    inputFiles: within(each.files, MAX_FILES, ROOM.inputs, ({ path, bytes }, room) => ({
      path: clipped(path, ROOM.name),
      content: shown(bytes.toString(), room),
    })),
    steps: within(play.steps, MAX_STEPS, ROOM.steps, ({ step, command, exitCode, refused }, room) => ({
      command: clipped(command, room / 2),
      exitCode,
      refused,
      output: clipped(outputs.get(step) ?? '', room / 2),
    })),
    everyStepWasRecorded: ending?.stepsComplete,
    changedFiles: within(changed, MAX_FILES, ROOM.changes, (path, room) => {
      const file = fileAt(play, last, path);
      return {
        path: clipped(path, ROOM.name),
        change: !file ? 'deleted' : fileAt(play, first, path) ? 'changed' : 'added',
        content: file && (file.blob ? shown(play.text(file), room) : '[too large to keep, or not a plain file]'),
      };
    }),
    finalMessage: clipped(said, ROOM.message),
  };
}

/** The first and last of too many items, each with an equal share of the room. */
function within<T>(items: readonly T[], most: number, room: number, show: (item: T, room: number) => object): object[] {
  const share = (item: T): object => show(item, room / Math.min(items.length, most));
  if (items.length <= most) return items.map(share);
  return [...items.slice(0, most / 2).map(share), { cut: items.length - most }, ...items.slice(-most / 2).map(share)];
}

function shown(text: string, room: number): string {
  return text.includes('\0') ? '[not text]' : clipped(text, room);
}
