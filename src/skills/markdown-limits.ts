/** Over all of a skill's files. The parser's time is linear, so size is all that needs a limit. */
export const MARKDOWN_LIMITS = { characters: 4_000_000, lines: 100_000 } as const;

/** What is left of the limits. */
export type Allowance = Record<keyof typeof MARKDOWN_LIMITS, number>;

/** Empties long `data:` URIs. They hold no command, and one picture can be larger than the limits. */
export function dropInlineData(text: string): string {
  return text.replace(/\b(data:[\w/+.;=-]{0,80},)[\w+/=%]+/g, (uri, start: string) =>
    uri.length > 10_000 ? start : uri,
  );
}

/** Charges lines to the allowance, and gives the first, from 0, that it doesn't cover. */
export function findCut(lines: readonly string[], allowance: Allowance): { at: number; why: string } | undefined {
  for (const [at, line] of lines.entries()) {
    allowance.characters -= line.length + 1;
    allowance.lines -= 1;
    const spent = (['characters', 'lines'] as const).find((unit) => allowance[unit] < 0);
    if (spent) return { at, why: `over ${MARKDOWN_LIMITS[spent]} ${spent} of Markdown` };
  }
  return undefined;
}
