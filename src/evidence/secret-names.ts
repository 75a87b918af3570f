/** A `password` may be any word. A `token` is made by a machine. A `vague` name often holds no secret at all. */
export type Secrecy = 'password' | 'token' | 'vague';

const PASSWORD = /(?:passw(?:or)?d|passphrase|secret)$|^(?:pass|pwd)$/;
const TOKEN = /(?:token|apikey|secretkey|accesskey|credentials?)$|^(?:pat|salt)$/;

/** Before `key`, these make it a secret in any spelling. */
const SECRET_KEY = /^(?:api|access|app|auth|account|private|secret|signing|encryption|master|license|service)$/;
const OPEN_KEY =
  /^(?:public|pub|publishable|cache|sort|primary|foreign|partition|storage|idempotency|page|next|max|no|first|last)$/;

/** After a secret's name, these name something about it. */
const ABOUT =
  /^(?:file|path|dir|url|uri|name|id|ids|type|header|field|label|prefix|ref|arn|env|var|regex|pattern|sha\d*|fingerprint)$/;

/** After a secret's name, these only say which one it is. */
const WHICH = /^(?:\d+|v\d+|base|value|prod|production|live|staging|dev|test|local|old|new|b64|base64)$/;

/** What a variable's or a setting's name says about its value, in any case or style. */
export function secrecyOf(name: string): Secrecy | undefined {
  const words = (name.match(/[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
  while (WHICH.test(words.at(-1) ?? '')) words.pop();
  const [last = '', previous = ''] = words.toReversed().map((word) => word.replace(/\d+$/, ''));
  if (ABOUT.test(last) || OPEN_KEY.test(previous)) return undefined;
  // Alone, these two are a test's result and the working folder.
  if (words.length === 1 && (last === 'pass' || last === 'pwd')) return 'vague';
  if (PASSWORD.test(last)) return 'password';
  if (TOKEN.test(last) || name.endsWith('_auth')) return 'token';
  if (last === 'key') return SECRET_KEY.test(previous) || /^[A-Z\d_]+_KEY/.test(name) ? 'token' : 'vague';
  return words.some((word) => PASSWORD.test(word) || TOKEN.test(word) || word === 'key' || word === 'auth')
    ? 'vague'
    : undefined;
}
