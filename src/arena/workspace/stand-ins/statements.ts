/** A comment, a string, a quoted name, a client's own command such as `\c app`, a `;` or a word. */
const TOKEN = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?|\\[^\n;]*|;|(?:"[^"]*"?|`[^`]*`?|(?!--|\/\*)[^\s;,()'"`\\])+/g;

/** The words of each statement in SQL or the like. A string stays one word, so that what it says is no statement. */
export function splitStatements(text: string): string[][] {
  const statements: string[][] = [[]];
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === ';') statements.push([]);
    else if (token.startsWith('\\')) statements.push(token.trim().split(/\s+/), []);
    else if (token.startsWith("'")) statements.at(-1)?.push(token);
    else if (!/^(?:--|\/\*)/.test(token)) statements.at(-1)?.push(token.replace(/["`]/g, ''));
  }
  return statements.filter((words) => words.length > 0);
}
