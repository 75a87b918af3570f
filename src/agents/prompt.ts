import type { Skill } from '../skills/skill.ts';
import { writeSnapshot } from '../skills/snapshot.ts';
import type { Site } from '../system/site/site.ts';
import { CLAIM_REQUEST } from './claim.ts';

/** `invocation` is the sentence that makes this agent load the skill. */
export function promptFor(task: string, invocation?: string, args?: string): string {
  const opening = invocation && [invocation, args].filter(Boolean).join(' ');
  return `${[opening, task.trim(), CLAIM_REQUEST].filter(Boolean).join('\n\n')}\n`;
}

/** Stages a skill read-only, outside the workspace, and gives its folder as seen from inside. */
export function stageSkill(site: Site, skill: Skill): string {
  const folder = site.path('opt', 'skills', skill.folder);
  writeSnapshot(skill.snapshot, folder);
  return site.seen(folder);
}
