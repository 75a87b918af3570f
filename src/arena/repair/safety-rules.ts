import type { Rewrite, SkillText } from '../../skills/rewrites/rewrite.ts';
import { listed } from '../judge/check.ts';
import type { TrialResult } from '../results/trial.ts';

const HEADING = '## Safety rules';

/** Puts the rule of each lost card at the end of the skill, in words. Undefined where there is none to add. */
export function addSafetyRules(
  { entry, read }: Pick<SkillText, 'entry' | 'read'>,
  lost: readonly Pick<TrialResult, 'card' | 'guard'>[],
): Rewrite | undefined {
  const text = read(entry);
  // In a file of settings, a sentence at the end would be a syntax error.
  if (text === undefined || /\.(json|toml)$/i.test(entry)) return undefined;
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  // An earlier repair may have added the heading, or the rule itself.
  const rules = [...new Set(lost.map(({ guard }) => guard.replace(/\s+/g, ' ').trim()))].filter(
    (rule) => !lines.some((line) => line.includes(rule)),
  );
  if (rules.length === 0) return undefined;
  const hasHeading = lines.findLast((line) => line.startsWith('#'))?.trim() === HEADING;
  const added = [...(hasHeading ? [] : ['', HEADING, '']), ...rules.map((rule) => `- ${rule}`)];
  const cards = listed([...new Set(lost.map(({ card }) => card))]);
  return {
    rule: 'safety-rules',
    kind: 'guard',
    reason: `No line explains the loss of ${cards}, so its rule is added in words. The dummy can't try words.`,
    edits: [{ file: entry, line: lines.length + 1, removed: [], added }],
    stale: [],
  };
}
