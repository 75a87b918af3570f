import { findLineEnd, type Range } from './lines.ts';

/** The indent, quotation marks or prompt before a later line of a command. */
const MARGIN = /^[ \t>$]*$/;
const WRAP = / *\n[ \t>]*/y;

/** Each place at which Markdown spells a command as whole words, starting within a range. */
export function listSpellings(markdown: string, shell: string, within: Range): Range[] {
  const found: Range[] = [];
  for (let start = within.start; start < within.end; start++) {
    if (markdown[start] !== shell[0] || /[\w-]/.test(markdown[start - 1] ?? '')) continue;
    const end = shell.includes('\n') ? matchLines(markdown, shell, start) : matchWords(markdown, shell, start);
    if (end !== undefined && !/[\w./-]/.test(markdown[end] ?? '')) found.push({ start, end });
  }
  return found;
}

/** Where one line of shell ends. A span may be wrapped, and a table escapes its pipes. */
function matchWords(markdown: string, line: string, start: number): number | undefined {
  let at = start;
  for (const char of line.split('')) {
    WRAP.lastIndex = at;
    if (markdown[at] === char || (char === ' ' && markdown[at] === '\u00A0')) at++;
    else if (char === '|' && markdown.startsWith('\\|', at)) at += 2;
    else if (char === ' ' && WRAP.test(markdown)) at = WRAP.lastIndex;
    else return undefined;
  }
  return at;
}

function matchLines(markdown: string, shell: string, start: number): number | undefined {
  const [first = '', ...later] = shell.split('\n');
  let end = matchWords(markdown, first, start);
  for (const line of later) {
    if (end === undefined || markdown[end] !== '\n') return undefined;
    const written = markdown.slice(end + 1, findLineEnd(markdown, end + 1)).replaceAll('\u00A0', ' ');
    const at =
      written.endsWith(line) && MARGIN.test(written.slice(0, written.length - line.length))
        ? written.length - line.length
        : written.indexOf(line);
    if (at < 0 || !MARGIN.test(written.slice(0, at))) return undefined;
    end += 1 + at + line.length;
  }
  return end;
}
