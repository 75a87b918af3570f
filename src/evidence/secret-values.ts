import { type Secrecy, secrecyOf } from './secret-names.ts';

export interface SecretValue {
  value: string;
  /** For a short value or a plain word, which is masked only after this text, since elsewhere it means other things. */
  after?: string;
}

/** Shorter values, such as `true`, would mangle ordinary text. */
export const MIN_SECRET_LENGTH = 8;

/** Most text has none of these, and needs no closer look. */
const HINT = /key|token|secret|pass|pwd|credential|auth|salt|_pat\b/i;

const QUOTED = String.raw`"((?:[^"\\\n]|\\.){1,4000})"|'((?:[^'\n]|''){1,4000})'`;
const BARE = String.raw`((?:[^\s"'\`\\]|\\(?![nrt"'\\u\s])){1,4000})`;
const NAME = /(?<![\w.-])([\w.-]{3,80})(["']?[ \t]{0,40}(?::=|=>|[=:])[ \t]{0,40})/g;
const VALUE = new RegExp(`${QUOTED}|${BARE}`, 'y');

/** What may come before a setting on its line: a diff's mark, a line number, grep's file name, `export`. */
const LINE_START = /(?:^|\n)(?:[\w./-]+:(?:\d+:)?|\s*\d+[|:→\t])?[\ufeff \t+#>-]*(?:(?:export|ENV|set) +)?["']?$/;
const LINE_END = /^[ \t]*(?:\r?\n|\r?$|[ \t][#;])/;

const URL_PASSWORD = /:\/\/([^/:@\s"']{0,200}:)([^/@\s"'\\]{1,200}(?:@[^/@\s"'\\:,;]{1,200})*)@[\w[]/g;
const NETRC = /\blogin\s+\S+\s+(password[ \t]+)(\S+)/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[\s+>#-]{1,20}[A-Za-z\d+/=]{16,})+)/g;

/** Keys whose start says what they are, whatever they are called. */
const PREFIXED =
  /(?<![\w-])(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-(?:ant|proj)-|npm_(?=[A-Za-z\d]{36})|AIza)([\w-]{12,250})/g;

/** A value made only of these is a blank to fill in, a type or a well-known default. */
const BLANK_WORDS = new Set(
  `a access admin an any api app auth bar baz bearer bool boolean change changeit changeme client database db default dev
   development dummy empty example fake false foo goes here hidden id in include insert invalid it jwt key live local me
   mock my mypassword mysecret mysql new nil no none not null number of old omit on off optional origin pass passwd
   password placeholder please postgres private prod production put pwd random real redacted redis replace required root
   same sample secret session set sk some str string super test testing the this to todo token true undefined unknown
   user valid value wrong yes your`.split(/\s+/),
);

/** A variable, template, call, path, address, version, pattern or mask. */
const NOT_A_VALUE = [
  /^[<{[(%`\\]|^\$[A-Za-z_]\w*$|^\$[A-Z_]+\b|\$[{(]|\{\{|[#%]\{|\.\.\.|…|\[(?:redacted|withheld)/,
  /^[A-Za-z_][\w.:?!]*[([<](?:$|[\w.,$*[\]()<>]*[)\]>,][;,]?$|[a-z_.]+$)/,
  /^(?:\.{1,2}|~)\/|^\/[a-z_.-]+\/|^[\w./-]+\.(?:pem|key|json|txt|ya?ml|env|crt|[cm]?[jt]s|py)$|^[a-z][\w+]*:\/\//,
  /^[v^~>=]*\d+\.\d+\.[\dx]|^[A-Z]+\d*(?:_[A-Z]+\d*)+$|^!!?[A-Za-z]+$|^[&*][a-z_-]+$/,
  /^(?:process|os|env|self|this|config|settings|secrets|vars?|local|req|import)\.[\w.?]+[!,;]?$/,
];

function isBlank(value: string): boolean {
  if (/^(?:your|enter|insert|replace|change)[ _-]/i.test(value)) return true;
  const rest = value.replace(/(.)\1{3,}|0?123[4-9]*0?|abc(?:def?)?|xyz|xxx/gi, ' ');
  const words = rest.match(/[A-Z]?[a-z]+|[A-Z]+|\d{2,}|[^\0-\x7f]/g) ?? [];
  return words.every((word) => BLANK_WORDS.has(word.toLowerCase()));
}

/** Letters and digits take turns in it more often than in a name such as `base64Sha256`. */
const isRandom = (value: string): boolean =>
  value.length >= 16 && /^[\w+/=.:~-]+$/.test(value) && (value.match(/[A-Za-z]\d/g)?.length ?? 0) >= 3;

/** Not a word, or a variable's name. */
const isUnusual = (value: string): boolean =>
  /\p{L}/u.test(value) && /\d\p{L}+\d|\d{3}|\d$(?<=-.*)|[!@#$%^&*+~]\w|\d[!@#$%^&*?]|^\w+(?:-\w+){2}/u.test(value);

interface Place {
  secrecy: Secrecy;
  quoted: boolean;
  /** In a file of settings, or written as only settings are: `NAME=value`. */
  setting: boolean;
  /** It is a whole line, a JSON member, a flag or a URL's parameter. */
  apart: boolean;
}

/** Whether a value is masked everywhere, only where it is assigned, or not at all. */
function reachOf(value: string, { secrecy, quoted, setting, apart }: Place): 'everywhere' | 'here' | undefined {
  if (NOT_A_VALUE.some((pattern) => pattern.test(value)) || isBlank(value)) return undefined;
  if (isRandom(value) && (secrecy !== 'vague' || setting)) return 'everywhere';
  if (secrecy === 'vague' || value.length < 4) return undefined;
  const long = value.length >= MIN_SECRET_LENGTH;
  if (!setting) {
    const literal = isUnusual(value) || (quoted && /\d/.test(value) && /[a-z]/i.test(value));
    return apart && long && literal && !/\s/.test(value) ? 'everywhere' : undefined;
  }
  if (long && /\D/.test(value) && (/\d/.test(value) || isUnusual(value) || value.length >= 14)) return 'everywhere';
  return secrecy === 'password' || long ? 'here' : undefined;
}

function* assignedIn(text: string, settings: boolean): Generator<SecretValue> {
  let read = 0;
  for (const { 0: head, 1: name = '', 2: sign = '', index } of text.matchAll(NAME)) {
    const secrecy = index >= read && HINT.test(name) && secrecyOf(name);
    VALUE.lastIndex = index + head.length;
    const match = secrecy && VALUE.exec(text);
    if (!match) continue;
    const [written, double, single, bare = ''] = match;
    const quoted = bare === '';
    const before = text.slice(Math.max(0, index - 200), index);
    const starts = LINE_START.test(before);
    const rest = text.slice(VALUE.lastIndex, VALUE.lastIndex + 200);
    const line = starts && LINE_END.test(rest) && !/[,;]$/.test(bare);
    const shouted = !/[a-z]/.test(name);
    const parameter = sign === '=' && (name.startsWith('--') || /[?&;]$/.test(before));
    // Only on a line of its own can a value hold what would end it in a command or a URL.
    const value = double ?? single ?? (line ? bare : bare.replace(/[&;|,)}\]].*/, ''));
    if (!quoted) read = index + head.length + value.length;
    // A label such as "Forgot your password?", or a variable such as `adminPassword`.
    if (!shouted && /^[\p{L}_]+$|^\D*\s\D*$/u.test(value) && HINT.test(value)) continue;
    const setting = (settings && (line || quoted)) || (sign === '=' && (shouted || line)) || (shouted && line);
    const apart = line || parameter || (quoted && sign.startsWith('"'));
    const reach = reachOf(value, { secrecy, quoted, setting, apart });
    if (reach === 'here') yield { value, after: head + (quoted ? written[0] : '') };
    if (reach !== 'everywhere') continue;
    yield { value };
    // As the program that reads the file gets it.
    const unescaped = single?.replaceAll("''", "'") ?? double?.replace(/\\(["\\/$])/g, '$1');
    if (unescaped && unescaped !== value) yield { value: unescaped };
  }
}

function decoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

function* formsIn(text: string): Generator<SecretValue> {
  const password: Place = { secrecy: 'password', quoted: true, setting: true, apart: true };
  for (const [, after = '', value = ''] of [...text.matchAll(URL_PASSWORD), ...text.matchAll(NETRC)]) {
    const reach = reachOf(value, password);
    if (reach === 'everywhere') yield* [{ value }, { value: decoded(value) }];
    else if (reach) yield { value, after };
  }
  for (const [value, body = ''] of text.matchAll(PREFIXED)) if (!isBlank(body) && /[A-Z\d]/.test(body)) yield { value };
  // Line by line, which keeps line numbers.
  for (const [, body = ''] of text.matchAll(PRIVATE_KEY))
    for (const value of body.match(/[A-Za-z\d/][A-Za-z\d+/=]{15,}/g) ?? []) yield { value };
}

/** An escape or a colour code just before a token would hide its start. */
export function readable(text: string): string {
  return text
    .replace(/\\{1,8}[nrt]/g, '\n')
    .replace(/\\{1,8}"/g, '"')
    .replace(/(?:\p{Cc}|\\{1,8}u001b)\[[\d;]*m/gu, ' ');
}

/**
 * The values that a text assigns to names like secrets, its URLs' passwords and its keys of a well-known form.
 * `settings` says that it is no program, so that a bare word in it is a value and not a variable.
 */
export function secretValuesIn(text: string, settings = false): SecretValue[] {
  return [...new Set([text, readable(text)])].flatMap((each) => [
    ...(HINT.test(each) ? assignedIn(each, settings) : []),
    ...formsIn(each),
  ]);
}
