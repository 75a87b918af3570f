/** Quotes a word so that a POSIX shell reads it back unchanged. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function quoteAll(words: readonly string[]): string {
  return words.map(quote).join(' ');
}

/** Whether a program's first operand is a script that it runs. */
export function isInterpreter(program: string): boolean {
  return /(^|\/)((ba|da|z)?sh|node|bun|deno|python[\d.]*|ruby|perl|php)$/.test(program);
}
