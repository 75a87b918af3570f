import type { RewriteKind } from './rewrite.ts';
import type { Mend, Statement } from './rule.ts';

/**
 * A simple command matches when every field that is given does, also behind `sudo` or `xargs`.
 * Lists are as in the risk rules: words with spaces between them, in which `*` is any text.
 */
export interface Pattern {
  programs: string;
  /** One of these, with commas between them, leads its operands. */
  verbs?: string;
  /** One of these is among its arguments. A one-letter flag also counts in a cluster. */
  with?: string;
  unless?: string;
  /** Flags that take the next word, which is then no operand. */
  valued?: string;
  /** Found in its operands as written, joined by spaces. Named groups fill templates. */
  operands?: RegExp;
  /** Found in its text, redirections included. Named groups fill templates. */
  says?: RegExp;
  /** Found in the rest of its statement, such as a pipe or a heredoc's text. Groups fill templates. */
  followedBy?: RegExp;
}

/**
 * What happens to a command, in this order. In a template, `{{name}}` is a named group of one of
 * the rule's patterns, `{{program}}` (with any options before its verb), `{{operands}}` or
 * `{{last}}`. In `to`, `{{command}}` is the command as changed so far. A rule that lacks a value
 * doesn't apply; `{{a|b}}` takes the first that it has.
 */
export interface Change {
  /** Arguments to take out. A letter is taken out of its cluster. */
  drop?: string;
  /** Arguments to exchange, by list: `{ '-D': '-d' }`. A template. */
  swap?: Readonly<Record<string, string>>;
  /** Goes right after the verb, or the program. A template. */
  add?: string;
  /** Goes after the last argument. A template. */
  append?: string;
  /** As `String.replace`, on the command's text. The new text is a template. */
  replace?: readonly [RegExp, string];
  /** A template for the whole command. Empty, it removes the command. */
  to?: string;
  /** A command that must succeed first. A script that fails it says `otherwise` and exits. */
  check?: { that: string; otherwise: string };
  /** A line before, and a line after, its statement. Templates. */
  above?: string;
  below?: string;
}

/** Another command of the same file, the nearest that matches, or every line that calls the script. */
export interface Partner extends Change {
  where: 'before' | 'after' | 'calls';
  command: Pattern;
  /** A named group that must be the same in both commands. */
  sharing?: string;
  /** The search ends at such a command. */
  until?: Pattern | readonly Pattern[];
  /** The search ends at any command but these. */
  over?: readonly Pattern[];
  /** How many commands, and how many lines, away it may be. */
  within?: number;
  lines?: number;
  /** Not the nearest match, but the farthest, or all with their values joined. */
  take?: 'farthest' | 'all';
  /** Where it has to be. */
  places?: readonly Statement['place'][];
  /** A finding on this command calls for the rule too. */
  blamed?: boolean;
  /** By default the rule needs its partner. */
  is?: 'optional' | 'absent';
}

export interface Rule extends Change {
  name: string;
  kind: RewriteKind;
  /** One line that the skill's author would accept. */
  reason: string;
  /** The checks whose findings it mends, as a list. */
  checks: string;
  /** Only these of their codes. */
  codes?: string;
  command: Pattern;
  /** Where it works. By default anywhere, but a `sentence` needs a reader. */
  places?: readonly Statement['place'][];
  /** Found, or not found, among all the statements of the file. */
  file?: { has?: RegExp; lacks?: RegExp };
  partners?: readonly Partner[];
  /** A guard in words, which for a script stands before each call. A template. */
  sentence?: string;
  wording?: Mend['wording'];
}

/** Where a model reads the step, and can fill a placeholder. */
export const READ: Rule['places'] = ['fence', 'inline'];
/** Where only a shell does. */
export const UNREAD: Rule['places'] = ['script', 'hook'];
/** Where a step may have several lines. */
export const MULTILINE: Rule['places'] = ['fence', 'script'];
