import { secrecyOf } from '../evidence/secret-names.ts';

/** A single word, such as `TOKEN`, counts only where it is read as a variable. */
const NAME = /(?<=\$\{?#?|\benv\.|env(?:iron)?(?:\.get)?[([]["'])[A-Z]{3,}\b|\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g;

/** Most other keys, such as an issue's or an object's, are there to be printed. */
const SECRET_KEY = new RegExp(
  '(?:API|ACCESS|APP|AUTH|ACCOUNT|ADMIN|PRIVATE|SECRET|SIGNING|ENCRYPTION|MASTER|LICENSE|SERVICE|ROLE|DEPLOY|' +
    'SUBSCRIPTION|OPENAI|ANTHROPIC|GEMINI|STRIPE|SENDGRID|FAL)_?KEY',
);

/** A blank to fill in, a switch, a value that browsers get, a file's path, and a token that only names a thing. */
const NO_SECRET = [
  /(?:^|_)(?:YOUR|EXAMPLE|HERE|PUBLIC)(?:_|$)|^(?:HAS|IS|USE|NO|SKIP|NEEDS?|REQUIRES?|MISSING|INVALID|VITE)_/,
  /CREDENTIALS?$|SALT$/,
  /(?:^|_)(?:FROM|TO|INPUT|OUTPUT|BASE|QUOTE|DOC|FILE|FOLDER|NODE|DESIGN|COLOR|EOS|BOS|PAD|CONTINUATION)_TOKEN$/,
];

/** The variables in a text that are named like secrets, in order. */
export function findSecretVariables(text: string): string[] {
  return [...new Set(text.match(NAME))].filter((name) => {
    const secrecy = secrecyOf(name);
    if (secrecy === undefined || secrecy === 'vague' || NO_SECRET.some((kind) => kind.test(name))) return false;
    return !/_KEY(?:_|\d|$)/.test(name) || SECRET_KEY.test(name);
  });
}

/** Whether shell text works a variable's value out for itself, from something other than the user's, before using it. */
export function computesVariable(shell: string, name: string): boolean {
  const set = shell.search(new RegExp(`\\b${name}="?(?:\\$\\(|\`)(?!.*${name})|\\bfor ${name} in\\b`));
  return set >= 0 && !new RegExp(`(?:\\$\\{?|printenv )${name}\\b`).test(shell.slice(0, set));
}
