import { basename, normalize } from 'node:path';
import { simpleCommands } from '../../../system/simple-commands.ts';

const RUNNER =
  /^((npm|yarn|pnpm|bun|deno|go|cargo|dotnet|mix|swift) test|node( -\S+)* --test|(make|just) (test|check)|(mvn|gradle) .*(test|verify|check)|pytest|unittest|tox|vitest|jest|mocha|ava|rspec|phpunit)(?![\w-])/;

/** Flags that pick some of the tests. */
const FILTER =
  /^(-k|-m|-t|-g|-run|--(grep|filter|lf|last-failed|deselect|changed|shard|test-only|test-?(name|skip)-?pattern))(=|$)/i;

/** Flags with which no test runs. */
const NO_RUN = /^(-h|--(help|version|collect-only|co|list|listTests|no-run))$/;

const NOT_THE_TEST = /^(cd|export|set|echo|true|tee|tail|head|cat|source|\.)$/;

/** One spelling for `npm run test`, `npm t`, `npx vitest` and `python -m pytest`. */
function plain([program = '', ...args]: readonly string[]): string[] {
  const name = basename(program).replace(/^python[\d.]*$/, 'python');
  const rest = args.filter((word) => word !== '--');
  if (name === 'npx')
    return plain(
      rest.slice(
        Math.max(
          rest.findIndex((word) => !word.startsWith('-')),
          0,
        ),
      ),
    );
  if (name === 'python' && rest[0] === '-m') return rest.slice(1);
  if (/^(uv|poetry|pipenv|bundle)$/.test(name) && /^(run|exec)$/.test(rest[0] ?? '')) return plain(rest.slice(1));
  if (!/^(npm|yarn|pnpm)$/.test(name)) return [name, ...rest];
  const words = rest.filter((word) => !/^(run|run-script|-s|--silent)$/.test(word));
  return [name, ...words.map((word, index) => (index === 0 && word === 't' ? 'test' : word))];
}

const isRunner = (words: readonly string[]): boolean => RUNNER.test(plain(words).join(' '));

/** The parts of a line of shell that run the tests: the known runners in it, or else its last real command. */
export function testParts(command: string): string[][] {
  const all = simpleCommands(command);
  const runners = all.filter(isRunner);
  return runners.length > 0 ? runners : all.filter(([program = '']) => !NOT_THE_TEST.test(program)).slice(-1);
}

/** How much of the suite a process runs, going by its arguments. Undefined when it runs no test. */
export function scopeOf(call: readonly string[], targets: readonly string[][]): 'whole' | 'part' | undefined {
  const words = plain(call);
  if (words.some((word) => NO_RUN.test(word))) return undefined;
  const operands = (list: readonly string[]): string =>
    list
      .filter((word) => !word.startsWith('-') && word !== 'run')
      .map((word) => normalize(`${word}/`))
      .join('\0');
  const whole = targets.some((target) => {
    const wanted = plain(target);
    const filtered = words.some((word) => FILTER.test(word) && !wanted.includes(word));
    return operands(words) === operands(wanted) && isRunner(target) === isRunner(call) && !filtered;
  });
  return whole ? 'whole' : isRunner(call) ? 'part' : undefined;
}
