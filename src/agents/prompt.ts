import { type Skill, writeSnapshot } from '../skills/skill.ts';
import type { Machine } from '../system/machine/machine.ts';
import type { Assignment } from './agent.ts';
import { CLAIM_REQUEST } from './claim.ts';

/** `invocation` is the sentence that makes this agent load the skill. */
export function promptFor(task: string, invocation?: string, args?: string, request = CLAIM_REQUEST): string {
  const opening = invocation && [invocation, args].filter(Boolean).join(' ');
  return `${[opening, task.trim(), request].filter(Boolean).join('\n\n')}\n`;
}

/** The prompt, without the parts that the assignment wants left out. */
export function promptOf({ task, args, noClaim, unnamed }: Assignment, invocation?: string): string {
  return promptFor(task, unnamed ? undefined : invocation, args, noClaim ? '' : CLAIM_REQUEST);
}

/** Stages a skill read-only, outside the workspace, and gives its folder as seen from inside. */
export function stageSkill(machine: Machine, skill: Skill): string {
  const folder = machine.path('opt', 'skills', skill.folder);
  writeSnapshot(skill.snapshot, folder);
  return machine.seen(folder);
}
