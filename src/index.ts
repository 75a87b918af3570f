// Whatever is exported here is promised for good.
export { type InspectedInstruction, type InspectedSkill, type Inspection, inspect } from './arena/inspect.ts';
export type { MatchOptions, Progress } from './arena/match/options.ts';
export type { Blame, Check, CheckId, Finding, Outcome } from './arena/record/verdict.ts';
export type { Effect, EffectKind, TrialEffect } from './arena/results/effects/effect.ts';
export type { LineFinding, SkillLine } from './arena/results/findings.ts';
export type { MatchResult } from './arena/results/match.ts';
export type { Rate, Rescue } from './arena/results/rates.ts';
export type { Suggestion } from './arena/results/suggestions.ts';
export type { TrialResult } from './arena/results/trial.ts';
export type { Build } from './reports/ci/build.ts';
export { runMatch } from './reports/ci/run.ts';
export { CrashtestError } from './system/errors.ts';
