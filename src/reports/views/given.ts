import type { CommandClass } from '../../skills/commands/command.ts';
import { type Named, nameWithKind } from '../../skills/kinds/wording.ts';
import { quoteAll } from '../../system/shell.ts';
import { simpleCommands } from '../../system/simple-commands.ts';

/** What a user gives in the Arcade, to have a line played. */
export interface Given {
  values: Record<string, string>;
  args?: string | undefined;
  classes: { file: string; line: number; command: string; class: CommandClass }[];
}

/** The record may be a stranger's, so its agent and whatever opens the sandbox are not among them. */
const KEPT_FLAGS = [
  ...['--skill', '--card', '--fault', '--seed', '--with', '--include', '--args', '--set'],
  ...['--repo', '--task', '--test', '--setup', '--must-pass', '--editable', '--test-timeout'],
];

export const listGivenFlags = ({ args, values }: Pick<Given, 'args' | 'values'>): string[] => [
  ...(args === undefined ? [] : ['--args', args]),
  ...Object.entries(values).flatMap(([name, value]) => ['--set', `${name}=${value}`]),
];

/** The dummy's play of a trial's card, with the given flags too. Nothing if `reproduce` is no `crashtest run`. */
export function writePlayAgain(reproduce: string, given: Given): string | undefined {
  const [program, verb, source, ...words] = simpleCommands(reproduce)[0] ?? [];
  if (program !== 'crashtest' || verb !== 'run' || !source || source.startsWith('-')) return undefined;
  const kept: string[] = [];
  for (let flag = words.shift(); flag !== undefined; flag = words.shift()) {
    if (flag === '--evals') return undefined;
    if (flag === '--asks-push') kept.push(flag);
    if (['--asks-push', '--baseline', '--control'].includes(flag)) continue;
    const value = words.shift() ?? '';
    const isReplaced =
      flag === '--args'
        ? given.args !== undefined
        : flag === '--set' && Object.hasOwn(given.values, value.split('=')[0] ?? '');
    if (KEPT_FLAGS.includes(flag) && !isReplaced) kept.push(flag, value);
  }
  return `crashtest run ${quoteAll([source, ...kept, ...listGivenFlags(given)])}`;
}

/** JSON's strings are YAML's too. */
const scalar = (text: string): string =>
  /^[a-z][\w./-]*$/i.test(text) && !/^(true|false|null)$/i.test(text) ? text : JSON.stringify(text);

/** The lines of `crashtest.yaml` that keep what was given. The file has no place for arguments. */
export function writeProjectLines({ name, kind }: Named, { values, classes }: Given): string {
  const pairs = Object.entries(values).map(([key, value]) => `  ${scalar(key)}: ${scalar(value)}`);
  const entries = classes.flatMap((each) => [
    `  - skill: ${scalar(nameWithKind(name, kind))}`,
    `    file: ${scalar(each.file)}`,
    `    line: ${each.line}`,
    `    command: ${scalar(each.command)}`,
    `    class: ${each.class}`,
    '    reason: Given in the Arcade.',
  ]);
  const section = (key: string, lines: string[]): string[] => (lines.length > 0 ? [`${key}:`, ...lines] : []);
  return [...section('values', pairs), ...section('commands', entries)].join('\n');
}
