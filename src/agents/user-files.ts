import { parseEnv } from 'node:util';
import { tokenizer } from 'acorn';
import { decodeText } from '../evidence/text.ts';
import { attempt } from '../system/errors.ts';
import { readRegular, realPath, statOf } from '../system/files.ts';
import { isTable, parseObject } from './json.ts';
import { refuseSetup, tryFollowing } from './routing.ts';

/** A file of the user's own agent, or '' if there is none. Links are followed: many people keep settings that way. */
export function readUserFile(path: string): string {
  const real = realPath(path);
  // Such as a link to /dev/null.
  if (!statOf(path) || (real && statOf(real)?.isCharacterDevice())) return '';
  const bytes = real && readRegular(real, 64 * 1024 * 1024);
  if (!bytes) throw refuseSetup(`${path} can't be read, and it may name a server`, 'Make it readable, or remove it.');
  return decodeText(bytes);
}

/** Undefined while the file is missing, unreadable or half written. */
export function readUserJson<T extends object = Record<string, unknown>>(path: string | undefined): T | undefined {
  return parseObject<T>(path && tryFollowing(() => readUserFile(path)).found);
}

/** `T` should have only optional fields. The parser's words are left out, because they can quote a key. */
export function parseSettings<T extends object>(text: string, source: string, parse: (text: string) => unknown): T {
  const value = attempt(() => (text.trim() ? parse(text) : {}));
  if (isTable(value)) return value as T;
  throw refuseSetup(`${source} can't be parsed, and it may name a server`, 'Correct it, or remove it.');
}

export function readSettings<T extends object>(path: string, parse: (text: string) => unknown): T {
  return parseSettings(readUserFile(path), path, parse);
}

/** JSON with comments and trailing commas. */
export function parseJsonc(text: string): unknown {
  const tokens = [...tokenizer(text, { ecmaVersion: 'latest' })].map(({ start, end }) => text.slice(start, end));
  const kept = tokens.filter((token, index) => token !== ',' || !/^[\]}]$/.test(tokens[index + 1] ?? ''));
  // A minus sign is a token of its own, and JSON allows no space after it.
  return JSON.parse(kept.map((token) => (token === '-' ? token : `${token} `)).join(''));
}

/** A variable in a `.env` file. Its line is parsed alone, since Node loses the line that follows a malformed one. */
export function readDotenv(path: string, name: string): string | undefined {
  const assignments = [...readUserFile(path).matchAll(/^[ \t]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|: )(.*)$/gm)];
  const value = assignments.findLast((assignment) => assignment[1] === name)?.[2];
  return value === undefined ? undefined : ((parseEnv(`VALUE=${value.trim()}`) as NodeJS.Dict<string>).VALUE ?? '');
}
