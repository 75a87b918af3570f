/** GitHub finds mentions, references and addresses after it has read the escapes, but leaves code alone. */
const LINKED = /@\w|#\d|\bGH-\d|:\/\/|www\./i;

function escapeWord(text: string): string {
  if (!LINKED.test(text)) return text.replace(/[\\`*_[\]<>#|~&$]/g, '\\$&');
  // The sentence's own punctuation is no part of an address.
  if (/[^.,;:][.,;:]$/.test(text) && LINKED.test(text.slice(0, -1)))
    return escapeWord(text.slice(0, -1)) + text.slice(-1);
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}

export const joinLines = (text: string): string =>
  text
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();

/** Text from a page, a model or a person, on one line. It formats, links and notifies nothing. */
export function escapeLine(text: string): string {
  return joinLines(text)
    .split(' ')
    .map(escapeWord)
    .join(' ')
    .replace(/^[-+=:]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

/** The same, with its line breaks. */
export const escapeParagraphs = (text: string): string => text.trim().split('\n').map(escapeLine).join('\n');
