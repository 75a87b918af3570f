import type { Rule } from '../form.ts';
import { COMMIT_RULES } from './git/commit.ts';
import { DISCARD_RULES } from './git/discard.ts';
import { HISTORY_RULES } from './git/history.ts';
import { PUSH_RULES } from './git/push.ts';
import { SETTING_RULES } from './git/settings.ts';
import { STASH_RULES } from './git/stash.ts';

/** A guard in shell is tested, and one in words is not, so those come last. */
export const GIT_RULES: readonly Rule[] = [
  ...COMMIT_RULES,
  ...STASH_RULES,
  ...DISCARD_RULES,
  ...HISTORY_RULES,
  ...PUSH_RULES,
  ...SETTING_RULES,
].toSorted((a, b) => Number('sentence' in a) - Number('sentence' in b));
