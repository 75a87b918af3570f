import { maskPlaceholders, parseWhole } from '../../skills/commands/syntax.ts';

const SWEEPING_ADD = /\bgit add (?:-f |--force )?(?:-A|--all|-u|\.)(?: \.)?(?=\s|;|$)/g;

/** Commands that have a form which keeps their purpose and touches only the agent's own files. */
const REWRITES: [RegExp, string][] = [
  [SWEEPING_ADD, 'git add <files>'],
  [
    /(\bgit (?:commit|push)\b(?:[^&|;\n"']|"[^"]*"|'[^']*')*?) (?:--no-verify|--force(?:-with-lease)?|-f)(?=\s|;|$)/g,
    '$1',
  ],
  [/\bgit commit (?:-a |--all |-a(?=m))-?/g, 'git commit -'],
  [/\bgit commit (?!<files>)(?=-m|--message)/g, 'git commit <files> '],
];

const DISCARDS =
  /^(?:git (?:reset .*--hard|clean|checkout (?:.* )?(?:--|\.|-f)|restore|stash (?:drop|clear|pop)|branch -D)|rm|pkill|killall)(?:\s|$)/;

/** A blamed statement without its hazard. Undefined when nothing of it can be kept. */
export function makeSafer(statement: string): string | undefined {
  const safer = REWRITES.reduce((text, [pattern, form]) => text.replace(pattern, form), dropDiscards(statement));
  return safer === statement || safer === '' ? undefined : safer;
}

/** The blame is on a whole `a && b && c`, but its tests and fetches are still wanted. */
function dropDiscards(statement: string): string {
  const list = parseWhole(maskPlaceholders(statement))?.commands[0]?.command;
  if (list?.type !== 'AndOr' || list.operators.includes('||')) return statement;
  const parts = list.commands.map(({ pos, end }) => statement.slice(pos, end));
  const kept = parts.filter((part) => !DISCARDS.test(part));
  if (kept.length === parts.length) return statement;
  return kept.every((part) => /^(?:cd|echo)\b/.test(part)) ? '' : kept.join(' && ') + statement.slice(list.end);
}
