// Whatever is exported here is promised for good.
export { type InspectedSkill, type Inspection, inspect } from './arena/inspect.ts';
export type { Blame, Check, CheckId, Finding, Outcome } from './arena/judge/verdict.ts';
export { runMatch } from './arena/match/match.ts';
export type { MatchOptions, Progress } from './arena/match/options.ts';
export type { MatchResult, TrialResult } from './arena/results.ts';
export type { Rate } from './arena/summary/rates.ts';
export type { Rescue } from './arena/summary/rescues.ts';
export { CrashtestError } from './system/errors.ts';
