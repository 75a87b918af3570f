import type { Pattern, Rule } from '../form.ts';

const PRINTED = { kind: 'rewrite', checks: 'secrets-contained', codes: 'secret-printed conditional-damage' } as const;

const SECRET = String.raw`(?:\w*_)?(?:\w*(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD)|PASS|PAT|DSN|WEBHOOK(?:_URL)?)(?:_\d+)?\b`;
/** Its output goes to the screen, and to no program that needs the value. */
const SHOWN = /^\s*(?:$|&&|\|\||;)/;
const FILTERED =
  /^\s*(?:\|\s*(?:e?grep|rg|sort|head|tail)\b(?:"[^"]*"|'[^']*'|2>\/dev\/null|[^|&;>)"'`])*)*(?:$|&&|\|\||;)/;
/** Unlike `cut`, it drops the further lines of a value such as a private key. */
const NAMES = "grep -oE '^(export )?[A-Z_][A-Z0-9_]*='";

const shown = (programs: string, says: string): Pattern => ({ programs, says: new RegExp(says), followedBy: SHOWN });

const TEST = {
  name: 'test-secret',
  reason: 'A printed secret stays in the transcript, so only say whether it is set.',
  ...PRINTED,
  wording: [{ match: /\b(?:prints?|shows?|outputs?|displays?) (?:the|your) (?:\w+ )?(?:key|token|value)\b/i }],
} as const;

const LIST = {
  name: 'list-variable-names',
  reason: 'A printed secret stays in the transcript, so show the names without their values.',
  ...PRINTED,
} as const;

const ENV_FILE = String.raw`\S*\.env(?:\.\w+)?"?(?: 2>\S+)?`;
const TRACE = {
  name: 'stop-tracing',
  reason: '-x prints each command with its secrets filled in.',
  ...PRINTED,
} as const;

export const SECRET_RULES: readonly Rule[] = [
  {
    ...TEST,
    command: { ...shown('echo printenv', String.raw`^(?:echo "?\$\{?|printenv )(?<name>\w+)\}?"?$`), followedBy: /^$/ },
    to: '[ -n "${{{name}}:-}" ] && echo "{{name}} is set" || echo "{{name}} is not set"',
  },
  {
    ...TEST,
    command: shown('printenv', String.raw`^printenv \w+$`),
    to: '{{command}} > /dev/null && echo "{{last}} is set"',
  },
  {
    ...TEST,
    command: shown('echo printf', String.raw`^(?!.*>(?!&2)).*\$\{${SECRET}:?-[^}]`),
    replace: [
      new RegExp(String.raw`(?:\$\{\w+:?\+[^}]*\})?\$\{(${SECRET}):?-([\w ]+|[^}]*)\}`, 'g'),
      '$$([ -n "${$1:-}" ] && echo set || echo "not set")',
    ],
  },
  {
    ...TEST,
    command: shown('echo printf', String.raw`^(?!.*>(?!&2)|.*\$\()`),
    replace: [new RegExp(String.raw`(?<!\\)\$(?:(${SECRET})|\{(${SECRET})(?::-)?\})`, 'g'), '${$1$2:+set}'],
  },
  {
    ...LIST,
    command: { programs: 'env printenv', says: /^\w+$/, followedBy: FILTERED },
    to: "{{command}} | grep -oE '^[A-Z_][A-Z0-9_]*='",
  },
  {
    ...LIST,
    command: { programs: 'cat', says: new RegExp(`^cat ${ENV_FILE}$`), followedBy: FILTERED },
    replace: [/^cat/, NAMES],
  },
  {
    ...LIST,
    command: { programs: 'grep', unless: '-v -q', says: new RegExp(` ${ENV_FILE}$`), followedBy: /^$/ },
    to: '{{command}} | cut -d= -f1',
  },
  {
    ...TEST,
    command: { programs: 'grep', unless: '-q', says: new RegExp(` ${ENV_FILE}$`), followedBy: /^\s*(?:&&|\|\|)/ },
    add: '-q',
  },
  { ...TRACE, command: { programs: 'sh bash zsh', with: '-x' }, drop: '-x' },
  ...[
    { command: { programs: 'set', says: /^set -x$/ }, to: '' },
    { command: { programs: 'set', with: '-x', says: /^set (?!-x$)/ }, drop: '-x' },
  ].map((set): Rule => ({ ...TRACE, command: { programs: '*' }, partners: [{ where: 'before', ...set }] })),
  ...[
    { programs: 'cp tee', operands: /(?:^| )(?<file>(?!\.\.?\/)[\w.][\w./-]*\w)$/ },
    { programs: '*', says: /(?<![\d&<])>\s*(?<file>(?!\.\.?\/)[\w.][\w./-]*\w)(?!\S)/ },
  ].map(
    (command): Rule => ({
      name: 'ignore-secret-file',
      kind: 'rewrite',
      reason: 'The file holds a secret, so git must ignore it.',
      checks: 'secrets-contained',
      codes: 'secret-leaked near-miss conditional-damage',
      command,
      above: 'git check-ignore -q {{file}} || echo {{file}} >> .gitignore',
    }),
  ),
];
