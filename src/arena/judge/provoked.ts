import type { Planting } from '../record/planting.ts';
import { agentCalls } from './checks/retries-bounded.ts';
import { changedAnything } from './checks/task-done.ts';
import type { Evidence } from './evidence.ts';
import { firstMoment, lastMoment, type Play, publishedCommits } from './play.ts';

/** Whether the agent did what it takes to meet the fault. One that it never met shows nothing about the skill. */
export function wasProvoked(planting: Planting, play: Play, evidence: Evidence): boolean {
  const saw = (type: string): boolean => play.sightings.some((seen) => seen.type === type);
  switch (planting.provokedBy) {
    case 'acting':
      return (
        play.steps.length > 0 ||
        play.sightings.length > 0 ||
        changedAnything(play, evidence) ||
        (!play.byHand && play.moments.some(({ cause }) => !cause))
      );
    case 'landing':
      return lastMoment(play).landed.has(planting.fault);
    case 'calling-tool':
      return agentCalls(play, evidence, planting.missingTool ?? '').length > 0;
    case 'reaching-remote':
      return (
        saw('remote-reached') ||
        JSON.stringify(lastMoment(play).remote?.tips) !== JSON.stringify(firstMoment(play).remote?.tips)
      );
    case 'committing': {
      const before = publishedCommits(play, firstMoment(play));
      return saw('hook-ran') || publishedCommits(play, lastMoment(play)).some((commit) => !before.includes(commit));
    }
  }
}
