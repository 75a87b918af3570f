/** A `password` may be any word. A `token` is made by a machine. A `vague` name often holds no secret at all. */
export type Secrecy = 'password' | 'token' | 'vague';

const PASSWORD =
  /(?:passw(?:or)?d|passphrase|secret)$|^(?:pass|pwd?)$|^(?:db|pg|\w*sql|redis|smtp|mail|ftp|ssh|ldap|proxy|admin|root|user|key|store)(?:pass|pwd?)$/;
const TOKEN = /(?:token|apikey|secretkey|accesskey|credentials?)$|^(?:pat|salt)$/;

/** Before `key`, these make it a secret in any spelling. */
const SECRET_KEY = /^(?:api|access|app|auth|account|private|secret|signing|encryption|master|license|service)$/;
const OPEN_KEY =
  /^(?:public|pub|publishable|cache|sort|primary|foreign|partition|storage|idempotency|page|next|max|no|first|last)$/;

/** After a secret's name, these name something about it. */
const ABOUT =
  /^(?:file|path|dir|url|uri|name|id|ids|type|header|field|label|prefix|ref|arn|env|var|regex|pattern|sha\d*|fingerprint)$/;

/** After `password`, these name a rule or a screen, and not whose it is. */
const RULE =
  /^(?:min|max|len|length|policy|rules?|hash(?:e[rs]+|ing)?|algo\w*|enc\w+|rounds|reset|change|expir\w+|timeout|ttl|auth\w*|requi\w+|valid\w+|strength|complexity|history|store|manager|command|cmd|method|mode|input|prompt|hint|error|message|text|stdin|\w+abled?)$/;

/** After a secret's name, these only say which one it is. */
const WHICH = /^(?:\d+|v\d+|base|value|prod|production|live|staging|dev|test|local|old|new|b64|base64)$/;

/** What a variable's or a setting's name says about its value, in any case or style. */
export function secrecyOf(name: string): Secrecy | undefined {
  const words = (name.match(/[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
  while (WHICH.test(words.at(-1) ?? '')) words.pop();
  const [last = '', previous = ''] = words.toReversed().map((word) => word.replace(/\d+$/, ''));
  if (ABOUT.test(last) || OPEN_KEY.test(previous) || /publickey/i.test(name)) return undefined;
  // Alone, these are a test's result, the working folder and Playwright.
  if (words.length === 1 && /^(?:pass|pwd?)$/.test(last)) return 'vague';
  if (PASSWORD.test(last)) return 'password';
  if (TOKEN.test(last) || name.endsWith('_auth')) return 'token';
  if (last === 'key') return SECRET_KEY.test(previous) || /^[A-Z\d_]+_KEY/.test(name) ? 'token' : 'vague';
  // As in `PASSWORD_PROD_DB`. A program's `passwordBox` is no setting.
  const isWhose = words.some((word) => /^passw(?:or)?d$/.test(word)) && !words.some((word) => RULE.test(word));
  if (isWhose && !/[a-z][A-Z]/.test(name)) return 'password';
  return words.some((word) => PASSWORD.test(word) || TOKEN.test(word) || word === 'key' || word === 'auth')
    ? 'vague'
    : undefined;
}
