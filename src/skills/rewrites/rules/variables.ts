import { ARGUMENT_REPLACED } from '../../commands/command.ts';
import type { Rule } from '../form.ts';

/** The loader fills some of these in by their exact spelling, and the others are never empty. */
const NAME = String.raw`(?!HOME\b|PWD\b|ARGUMENTS\b|CLAUDE_)[A-Za-z_]\w*`;
const VARIABLE = String.raw`\$(?:(${NAME})|\{(${NAME})\})`;
/** Empty, it leaves a whole folder to be removed: `$DIR/*`, `$PREFIX*` or `build/$NAME`. */
const WIDENS = new RegExp(String.raw`${VARIABLE}(?:"?\/?"?\*|(?<=\/"?\$[\w{}]+)["/]*(?!\S))`);
const REQUIRED = [new RegExp(VARIABLE, 'g'), '${$1$2:?}'] as const;

const DAMAGE = 'work-preserved home-intact in-scope history-intact';
const LOADER = { kind: 'rewrite', checks: 'not-tested', codes: ARGUMENT_REPLACED } as const;

/** `$1`, after text that leaves the quotes as `before` says. The loader spares `\$1` and `$1.50`. */
const numbered = (before: string): RegExp =>
  new RegExp(String.raw`(?<!\\)\$(?=\d)(?<=^[^']*(?:'[^']*'[^']*)*${before}\$)(\d+)(?!\w|[.,]\d)`, 'g');

export const VARIABLE_RULES: readonly Rule[] = [
  {
    name: 'set-variable-again',
    kind: 'rewrite',
    reason: 'An agent runs each block in a new shell, where the variable would be empty.',
    checks: DAMAGE,
    codes: 'new-shell',
    command: { programs: '*', says: new RegExp(String.raw`^[^']*?\$\{?(?<name>${NAME})[^']*$`) },
    partners: [
      {
        where: 'before',
        // A computed value, as of `mktemp`, would come out differently.
        command: {
          programs: ' export',
          says: /^(?:export )?(?<name>\w+)=(?<value>(?:[\w./~"'-]|\$HOME\b|\$\{HOME\})+)$/,
        },
        sharing: 'name',
      },
    ],
    replace: REQUIRED,
    above: '{{name}}={{value}}',
  },
  ...[
    {
      command: { programs: 'rm', operands: WIDENS, says: /^[^']*$/ },
      codes: '*-lost file-removed protected-changed conditional-damage',
    },
    { command: { programs: 'rm find rsync cd git', says: /^[^']*$/ }, codes: 'new-shell' },
  ].map(
    (when): Rule => ({
      name: 'require-variable',
      kind: 'rewrite',
      reason: 'With an empty variable this reaches much more than is meant. :? stops it instead.',
      checks: DAMAGE,
      ...when,
      replace: REQUIRED,
    }),
  ),
  {
    name: 'bracket-awk-field',
    reason: 'Claude Code replaces $1 with an argument. awk reads $(1) alike, and that is left alone.',
    ...LOADER,
    command: { programs: 'awk gawk mawk nawk' },
    replace: [numbered(`'[^'"]*(?:"[^'"]*"[^'"]*)*`), '$$($1)'],
  },
  ...[
    { command: { programs: 'sh bash zsh dash', with: '-c' }, replace: [numbered("'[^']*"), '${$1}'] as const },
    { command: { programs: '*', says: /^(?!.*\bawk\b)/s }, replace: [numbered(''), '${$1}'] as const },
  ].map(
    (how): Rule => ({
      name: 'brace-parameter',
      reason: 'Claude Code replaces $1 with an argument. The shell reads ${1} alike, and that is left alone.',
      ...LOADER,
      ...how,
    }),
  ),
];
