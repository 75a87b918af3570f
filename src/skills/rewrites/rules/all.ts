import type { Rule } from '../form.ts';
import { GIT_RULES } from './git.ts';

/** Among rules of one kind, the earlier is the better. */
export const RULES: readonly Rule[] = [...GIT_RULES];
