/** One UTF-16 unit as its escape. */
export const escapeUnit = (c: string): string => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Spells out whatever could move the cursor, recolour the terminal or reorder a line. Line breaks stay. */
export function harmless(text: string): string {
  return text
    .replace(/\r\n|\r$/g, (end) => end.slice(1))
    .replaceAll('\t', '  ')
    .replace(/(?!\n)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, escapeUnit);
}

/** For what a person approves: characters that show as nothing are spelt out too. */
export function visible(text: string): string {
  return harmless(text).replace(/\p{Default_Ignorable_Code_Point}/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);
}
