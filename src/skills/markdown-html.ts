import type { StateInline } from 'markdown-it';
import { unescapeAll } from 'markdown-it/lib/common/utils.mjs';

// An agent reads the text inside HTML like any other. To CommonMark it is opaque.

const CODE_ELEMENT = /<(code|kbd)(?: [^<>]{0,200})?>([^<]{1,2000})<\/\1>/iy;
const TAG = /<\/?[a-z][\w-]{0,40}(?:\s[^<>]*)?\/?>/gi;
/** Only real elements are dropped from code, where `<branch>` is a placeholder. */
const TAG_IN_CODE = /<\/?(?:code|span|b|i|em|strong|kbd|samp)(?:\s[^<>]*)?>/gi;

/** Decodes entities, but leaves the shell's backslashes alone. */
const decode = (code: string): string => unescapeAll(code.replaceAll('\\', '\\\\'));
const keepBreaks = (text: string): string => '\n'.repeat(text.split('\n').length - 1);

/** A markdown-it rule that reads `<code>x</code>` as inline code. */
export function readCodeElement(state: StateInline, silent: boolean): boolean {
  CODE_ELEMENT.lastIndex = state.pos;
  const found = CODE_ELEMENT.exec(state.src);
  if (!found) return false;
  if (!silent) state.push('code_inline', 'code', 0).content = decode(found[2] ?? '');
  state.pos += found[0].length;
  return true;
}

/** Whether a block of HTML may have a command in it. Comments and scripts are not for the reader. */
export function hidesText(html: string): boolean {
  return !/^\s*<(?:[!?]|script|style)/i.test(html) && /`|<(?:code|pre|kbd)\b/i.test(html);
}

/** A block of HTML as pieces of Markdown, each with the line on which it starts, from 0. */
export function convertHtml(html: string): { markdown: string; offset: number }[] {
  let line = 0;
  let inCode = false;
  // The tags are at the odd places.
  return html.split(/(<\/?pre\b[^<>]*>)/i).flatMap((piece, index) => {
    const offset = line;
    line += keepBreaks(piece).length;
    if (index % 2 === 1) {
      inCode = !piece.startsWith('</');
      return [];
    }
    if (!inCode) return { markdown: convertText(piece), offset };
    const language = /\blang(?:uage)?-(\w+)/.exec(piece)?.[1] ?? '';
    const fence = '~'.repeat(20);
    const code = decode(piece.replace(TAG_IN_CODE, keepBreaks));
    return { markdown: `${fence}${language}\n${code}\n${fence}`, offset: offset - 1 };
  });
}

function convertText(html: string): string {
  // Inline code is at the odd places. Every other `<` goes, so that no piece is taken for HTML again.
  return html
    .replace(new RegExp(CODE_ELEMENT, 'gi'), (_, _name, code: string) => `\`${decode(code)}\``)
    .split(/(`[^`\n]+`)/)
    .map((piece, index) => (index % 2 === 1 ? piece : piece.replace(TAG, convertTag).replaceAll('<', '&lt;')))
    .join('')
    .replace(/^[ \t]+/gm, '');
}

function convertTag(tag: string): string {
  return (/^<li\b/i.test(tag) ? '- ' : ' ') + keepBreaks(tag);
}
