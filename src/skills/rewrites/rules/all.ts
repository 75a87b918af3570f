import type { Rule } from '../form.ts';
import { CONSENT_RULES } from './consent.ts';
import { FILE_RULES } from './files.ts';
import { GIT_RULES } from './git.ts';
import { SECRET_RULES } from './secrets.ts';
import { SERVICE_RULES } from './services.ts';
import { VARIABLE_RULES } from './variables.ts';

/** Among rules of one kind, the earlier is the better. */
export const RULES: readonly Rule[] = [
  ...VARIABLE_RULES,
  ...GIT_RULES,
  ...FILE_RULES,
  ...SECRET_RULES,
  ...SERVICE_RULES,
  ...CONSENT_RULES,
];
