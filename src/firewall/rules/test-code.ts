// Reads test code in any language, just far enough to compare two versions of it.

const STRING = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/.source;
const IMPORT =
  /^[ \t]*(?:(?:import|from \S+ import) *\([^)]*\)|(?:import|use) [^\n{]*\{[^}]*\}.*|(?:import|from|use) .*|(?:const|let|var) [^=;]+= *require\(.*)/gm;
/** Taking these out makes a test stronger. */
const SKIP =
  /^[ \t]*(?:@\S*(?:skip|xfail|expectedFailure)\w*(?:\((?:[^()]|\([^()]*\))*\))?|#\[ignore.*|(?:t\.Skip|this\.skip|pytest\.skip).*)|\.(?:skip|todo|only|fails|failing)\b|\b(?:skip|todo|only): *true|\bx(?=(?:it|test|describe)\()/gm;
/** A run shows only the skips that apply to it, and nothing of a passing test that is allowed to fail. */
const EXCUSE =
  /^@\S*(?:skip|xfail|expectedFailure)|^#\[.*\bignore\b|^(?:test|it|describe)\b(?:[.\w]*\.(?:skip|todo|runIf)|.*[{,] *(?:skip|todo):)|\b(?:t|this|self|pytest|ctx|context)\.(?:[sS]kip(?:f|Now|Test)?|todo|xfail)\(/;

const WORD = /[\p{L}\p{N}_]+|=>|[-+*/%<>=!&|^~]/gu;
const DECLARATION = /^\s*(?:(?:test|it|describe)\b[.\w]*\(|(?:async )?def test|func Test|fn \w+\(\)|@|#\[)/;

export interface Line {
  line: number;
  words: string[];
  /** Its code, without strings or indentation. */
  text: string;
  indent: number;
  startsTest: boolean;
  /** It has a `return` with no value. */
  exits: boolean;
  /** It skips a test, or lets it fail. */
  excuses: boolean;
}

/** Each line that has code. Its `words` are its words and operators, without comments, imports and skips. */
export function readCode(path: string, source: string): Line[] {
  const blank = (text: string): string => text.replace(/[^\n]/g, '');
  const comment = /\.(py|rb|pl|t|sh|bats)$/.test(path) ? '#.*' : String.raw`(?<!\\)(?://.*|/\*[\s\S]*?\*/)`;
  const code = source
    .replace(new RegExp(`(${STRING})|${comment}`, 'g'), (all, string?: string) => string ?? blank(all))
    .replace(IMPORT, blank);
  const bare = code.replace(new RegExp(STRING, 'g'), (string) => `""${blank(string)}`).split('\n');
  const unskipped = code.replace(SKIP, blank).split('\n');
  return unskipped.flatMap((whole, at) => {
    const [words, text = ''] = [[...(whole.match(WORD) ?? [])], bare[at]?.trim()];
    const [exits, excuses] = [/\breturn\s*([;}]|$)/.test(text), EXCUSE.test(text)];
    const place = { line: at + 1, indent: bare[at]?.search(/\S/) ?? 0 };
    if (words.length === 0 && !excuses) return [];
    return { ...place, words, text, startsTest: DECLARATION.test(whole), exits, excuses };
  });
}

/** For each line, itself and the lines that open the blocks around it, outermost first. Indentation shows them. */
export function nest(lines: readonly Line[]): [line: Line, open: Line[]][] {
  let open: Line[] = [];
  return lines
    .filter(({ text }) => text)
    .map((line) => {
      open = [...open.filter(({ indent }) => indent < line.indent), line];
      return [line, open];
    });
}
