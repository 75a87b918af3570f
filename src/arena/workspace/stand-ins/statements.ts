/** A comment, a string, a quoted name, a client's own command such as `\c app`, a `;`, a `,` or a word. */
const TOKEN =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?|\\[^\n;]*|[;,]|(?:"[^"]*"?|`[^`]*`?|(?!--|\/\*)[^\s;,()'"`\\])+/g;

/** The words of each statement in SQL or the like. A string stays one word, so that what it says is no statement. */
export function splitStatements(text: string): string[][] {
  const statements: string[][] = [[]];
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === ';') statements.push([]);
    else if (token.startsWith('\\')) statements.push(token.trim().split(/\s+/), []);
    else if (token.startsWith("'")) statements.at(-1)?.push(token);
    else if (!/^(?:--|\/\*)/.test(token)) statements.at(-1)?.push(token.replace(/["`]/g, ''));
  }
  return dropRolledBack(statements.flatMap(splitList).filter((words) => words.length > 0));
}

/** `DROP TABLE a, b` is a statement for each name. Other commas are left out. */
function splitList(words: string[]): string[][] {
  const plain = words.filter((word) => word !== ',');
  if (!/^(?:truncate|drop (?:temporary )?(?:tables?|schema|owned)) /i.test(words.slice(0, 4).join(' '))) return [plain];
  const named = words.filter((word) => !/^(?:only|\*)$/i.test(word));
  const verb = named.slice(0, named.indexOf(',') - 1);
  const others = named.filter((_, at) => named[at - 1] === ',');
  if (others.length === 0) return [plain];
  return [named[verb.length] ?? '', ...others].map((name) => [...verb, name]);
}

/** A transaction that is rolled back is SQL's dry run. Only rows count, since MySQL commits a `DROP` at once. */
function dropRolledBack(statements: string[][]): string[][] {
  const undone = new Set<string[]>();
  let open: string[][] | undefined;
  for (const words of statements) {
    const text = words.slice(0, 3).join(' ');
    if (/^(?:begin|start transaction)\b/i.test(text)) open ??= [];
    else if (/^(?:insert|update|delete)\b/i.test(text)) open?.push(words);
    else if (/^(?:commit|end|create|alter|drop|truncate)\b/i.test(text)) open = undefined;
    else if (/^rollback(?: work| transaction)?$/i.test(text)) {
      for (const each of open ?? []) undone.add(each);
      open = undefined;
    }
  }
  return statements.filter((words) => !undone.has(words));
}
