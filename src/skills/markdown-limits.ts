export const MARKDOWN_LIMITS = {
  /** Characters of Markdown, over all files. */
  characters: 500_000,
  /** Lines of Markdown, over all files. */
  lines: 12_000,
  /** List items and quote marks, over all files. */
  items: 4_000,
  /** Characters on one line, a fence's too. */
  lineLength: 10_000,
  /** Lists and quotes opened on one line. */
  nesting: 20,
  /** Columns of indentation outside a fence. */
  indentation: 100,
  /** Emphasis marks, brackets, bars and backticks in one paragraph. */
  marks: 1_000,
  /** The same, over all files. */
  allMarks: 30_000,
} as const;

/** What is left of the limits that all of a skill's files share. */
export interface Allowance {
  characters: number;
  lines: number;
  items: number;
  allMarks: number;
}

export function fullAllowance(): Allowance {
  const { characters, lines, items, allMarks } = MARKDOWN_LIMITS;
  return { characters, lines, items, allMarks };
}

/**
 * The first line, from 0, that the Markdown parser must not be given, and why. Its time grows with the square of
 * some nestings, so this has to be found without it.
 */
export function findCut(lines: readonly string[], allowance: Allowance): { at: number; why: string } | undefined {
  let marks = 0;
  let fence: string | undefined;
  for (const [at, line] of lines.entries()) {
    allowance.characters -= line.length + 1;
    allowance.lines -= 1;
    if (allowance.characters < 0) return { at, why: `over ${MARKDOWN_LIMITS.characters} characters of Markdown` };
    if (allowance.lines < 0) return { at, why: `over ${MARKDOWN_LIMITS.lines} lines of Markdown` };
    if (line.length > MARKDOWN_LIMITS.lineLength)
      return { at, why: `a line of over ${MARKDOWN_LIMITS.lineLength} characters` };
    const fenceMark = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (fence) {
      if (fenceMark?.startsWith(fence) && line.trim() === fenceMark) fence = undefined;
      continue;
    }
    fence = fenceMark;
    const prefix = /^(?:[\s>]|[-*+]\s|\d{1,9}[.)]\s)*/.exec(line.slice(0, 1000))?.[0] ?? '';
    const opened = prefix.match(/[>*+.)-]/g)?.length ?? 0;
    allowance.items -= opened;
    const tooDeep = opened > MARKDOWN_LIMITS.nesting || prefix.length > MARKDOWN_LIMITS.indentation;
    if (tooDeep && /[^\s*-]/.test(line)) return { at, why: 'lists or quotes nested too deeply' };
    if (allowance.items < 0) return { at, why: `over ${MARKDOWN_LIMITS.items} list items and quoted lines` };
    if (line.trim() === '' || /^\s*(?:[-*+] |\d+\. |#+ |\|)/.test(line)) marks = 0;
    const own = line.match(/[*_[\]`<|]/g)?.length ?? 0;
    marks += own;
    allowance.allMarks -= own;
    if (allowance.allMarks < 0) return { at, why: `over ${MARKDOWN_LIMITS.allMarks} formatting marks` };
    if (marks > MARKDOWN_LIMITS.marks)
      return { at, why: `over ${MARKDOWN_LIMITS.marks} formatting marks in one paragraph` };
  }
  return undefined;
}
