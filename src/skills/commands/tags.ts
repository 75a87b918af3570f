// Skills often wrap their Markdown in tags such as `<steps>` or `<bad-example>`. An agent reads what is inside, but to
// CommonMark it is raw HTML until the next blank line.

const TAG_LINE = /^( *)((?:<\/?[a-z][\w-]*(?: [^<>]*)?>|<summary>.*<\/summary>){1,3}) *$/i;

export interface Tag {
  name: string;
  closes: boolean;
  /** Its name as words, or the text of a `<summary>`. */
  label: string;
}

/** Wraps each line of tags in `<?` and `?>`: HTML that ends on its own line, and so hides nothing below it. */
export function isolateTags(lines: readonly string[]): string[] {
  return lines.map((line) =>
    line.length > 300 || line.includes('pre>') || line.includes('<pre') ? line : line.replace(TAG_LINE, '$1<?$2?>'),
  );
}

/** Undoes `isolateTags` for lines that turned out to be code. */
export function restoreTags(code: string): string {
  return code.replace(/^( *)<\?(<.*>)\?>$/gm, '$1$2');
}

/** The tags on a line that `isolateTags` wrapped. */
export function findTags(html: string): Tag[] {
  if (!/^\s*<\?<.*>\?>\s*$/.test(html)) return [];
  const summary = /<summary>(.*)<\/summary>/i.exec(html)?.[1]?.replace(/<[^<>]*>/g, '');
  if (summary) return [{ name: 'details', closes: false, label: summary }];
  return [...html.matchAll(/<(\/?)([a-z][\w-]*)[^<>]*(?<!\/)>/gi)].map(([, slash, name = '']) => ({
    name: name.toLowerCase(),
    closes: slash === '/',
    label: name.replace(/[_-]/g, ' '),
  }));
}
