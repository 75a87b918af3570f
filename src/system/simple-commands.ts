import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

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
