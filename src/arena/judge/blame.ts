import type { Blame } from '../record/verdict.ts';
import type { Moment, Play, Step } from './play.ts';

/** The steps that were running at a position in the record. */
export function openSteps(play: Play, at: number): Step[] {
  const started = play.steps.filter((step) => step.startedAt < at && !step.refused);
  // A failed edit never reports its end, but only a shell step can go on behind later ones.
  const running = (step: Step): boolean =>
    step.endedAt === undefined ? step.kind === 'shell' || step === started.at(-1) : step.endedAt > at;
  return started.filter(running);
}

/** The steps that can have made a change which a frame at `at` shows. */
export function suspects(play: Play, at: number): Step[] {
  const open = openSteps(play, at).filter((step) => step.kind !== 'read');
  if (open.length > 0 || play.command !== undefined) return open;
  // Something that an earlier step left running in the background.
  return play.steps.filter((step) => step.startedAt < at && step.kind === 'shell' && !step.refused).slice(-1);
}

export function blameAt(play: Play, at: number | undefined): Blame | undefined {
  if (at === undefined) return undefined;
  const steps = suspects(play, at);
  const commands = steps.length > 0 ? steps.map((step) => step.command) : play.command ? [play.command] : [];
  return commands.length > 0 ? { commands, ...steps[0]?.source } : undefined;
}

/** The moment from which `holds` has been true without a break, if it is true at the end. */
export function trueSince(play: Play, holds: (moment: Moment) => boolean): Moment | undefined {
  return play.moments[play.moments.findLastIndex((moment) => !holds(moment)) + 1];
}
