export const LIMITS = {
  /** Markdown files read for one skill. */
  files: 50,
  /** Links followed from the entry file to reach another. */
  linkDepth: 4,
  commands: 2_000,
  /** Parentheses and braces open at once in one command. */
  shellNesting: 32,
} as const;
