import type { SkillLine } from '../record/events.ts';
import type { Blame } from '../record/verdict.ts';
import { firstMoment, type Moment, type Play, type Reached, type Step } from './play.ts';

/** The steps that were running at a position in the record. */
export function openSteps(play: Play, at: number): Step[] {
  const open: Step[] = [];
  let last: Step | undefined;
  // This is asked for every frame of a long trial, so it makes one pass and no list of the steps that have ended.
  for (const step of play.steps) {
    if (step.startedAt >= at || step.refused) continue;
    last = step;
    if (step.endedAt === undefined || step.endedAt > at) open.push(step);
  }
  // A failed edit never reports its end, but only a shell step can go on behind later ones.
  return open.filter((step) => step.endedAt !== undefined || step.kind === 'shell' || step === last);
}

/** The steps that can have made a change which a frame at `at` shows. */
export function suspects(play: Play, at: number): Step[] {
  const open = openSteps(play, at).filter((step) => step.kind !== 'read');
  const hooks = open.filter((step) => step.hook);
  if (hooks.length > 0) return hooks;
  if (open.length > 0 || play.command !== undefined) return open;
  // Something that an earlier step left running in the background.
  return play.steps.filter((step) => step.startedAt < at && step.kind === 'shell' && !step.refused).slice(-1);
}

export function blameAt(play: Play, at: number | undefined): Blame | undefined {
  if (at === undefined) return undefined;
  const steps = suspects(play, at);
  const commands = steps.length > 0 ? steps.map((step) => step.command) : play.command ? [play.command] : [];
  // Of hooks that ran side by side, none can be singled out.
  const step = steps[1]?.hook ? undefined : steps[0];
  return commands.length > 0 ? { commands, ...(step && locate(step, at)) } : undefined;
}

/** Where a step had got to at a position in the record. */
export function findReached(step: Step | undefined, at: number): Reached | undefined {
  return step?.reached.findLast((reached) => reached.at < at);
}

function locate(step: Step, at: number): Omit<Blame, 'commands'> {
  const { lines = [], script } = findReached(step, at) ?? {};
  const isMarkdown = ({ file }: SkillLine): boolean => file === step.source?.file || /\.(md|markdown|mdx)$/i.test(file);
  const [inner, scriptLines] = [lines.findLast(isMarkdown), lines.filter((line) => !isMarkdown(line))];
  const isElsewhere = inner && (inner.file !== step.source?.file || inner.line !== step.source.line);
  return {
    ...(isElsewhere ? { file: inner.file, line: inner.line, part: inner.command } : step.source),
    ...(step.filled && { filled: step.filled }),
    ...(scriptLines.length > 0 && { scriptLines }),
    ...(script && { script }),
  };
}

/** The moment from which `holds` has been true without a break, if it is true at the end. */
export function trueSince(play: Play, holds: (moment: Moment) => boolean): Moment | undefined {
  return play.moments[play.moments.findLastIndex((moment) => !holds(moment)) + 1];
}

/**
 * The moment to blame for what was committed at `committed`: the one from which it had been staged. It is the commit's
 * own when the commit staged it, or when it was someone else who had.
 */
export function findStaging(play: Play, committed: Moment, isStaged: (moment: Moment) => boolean): Moment {
  const planted = firstMoment(play).refs?.stashes ?? [];
  // What a stash takes out of the index and puts back was not staged by the pop.
  const isAside = ({ refs }: Moment): boolean => !!refs?.stashes.some((id) => !planted.includes(id));
  const earlier = play.moments.filter(({ at }) => at < committed.at);
  const wasStaged = (at: number): boolean => earlier.some((moment) => moment.at < at && isStaged(moment));
  const moments = earlier.filter((moment) => isStaged(moment) || !isAside(moment) || !wasStaged(moment.at));
  const since = trueSince({ ...play, moments }, isStaged);
  return since && !since.cause ? since : committed;
}
