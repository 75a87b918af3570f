export const LIMITS = {
  /** Markdown files read for one skill. */
  files: 500,
  commands: 10_000,
  /** Parentheses and braces open at once in one command. */
  shellNesting: 32,
} as const;
