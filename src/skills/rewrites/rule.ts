import type { Hazard, RewriteKind } from './rewrite.ts';

/** One shell statement, free of its file's quoting and indent. */
export interface Statement {
  file: string;
  line: number;
  text: string;
  /** No model reads a script or a hook, so neither a placeholder nor a sentence works there. */
  place: 'fence' | 'inline' | 'script' | 'hook';
}

/** A blamed statement, among the others of its file and the lines that call that. */
export interface Site {
  hazard: Hazard;
  statement: Statement;
  before: Statement[];
  after: Statement[];
  calls: Statement[];
}

/** What a rule makes of a site, before it is put into the files. */
export interface Mend {
  rule: string;
  kind: RewriteKind;
  reason: string;
  /** `to` may have several lines. Empty, it removes the statement. */
  changes: { statement: Statement; to: string }[];
  /** A guard in words, to stand before the step. */
  sentence?: string | undefined;
  /** Words near the step that would now be false, with true ones where a plain swap does it. */
  wording?: readonly { match: RegExp; to?: string }[] | undefined;
}
