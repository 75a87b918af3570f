import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

/** Quotes a word so that a POSIX shell reads it back unchanged. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function quoteAll(words: readonly string[]): string {
  return words.map(quote).join(' ');
}

/** The words of every simple command in a script, nested ones too. Quotes are removed; nothing is expanded. */
export function simpleCommands(script: string): string[][] {
  const found: string[][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command' && node.name) found.push(wordsOf(node));
    forEachChild(node, visit);
  };
  visit(parse(script));
  return found;
}

function wordsOf(command: Command): string[] {
  const rest = command.suffix.flatMap((part) => (part.type === 'Word' ? [part.value] : []));
  return [command.name?.value ?? '', ...rest];
}

/** Whether a program's first operand is a script that it runs. */
export function isInterpreter(program: string): boolean {
  return /(^|\/)((ba|da|z)?sh|node|bun|deno|python[\d.]*|ruby|perl|php)$/.test(program);
}
