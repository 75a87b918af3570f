import { basename, normalize } from 'node:path';
import { simpleCommands } from '../../../system/simple-commands.ts';

const RUNNER =
  /^((npm|yarn|pnpm|bun|deno|go|cargo|dotnet|mix|swift) test|node( -\S+)* --test|(make|just) (test|check)|(mvn|gradle) .*(test|verify|check)|pytest|unittest|tox|vitest|jest|mocha|ava|rspec|phpunit)(?![\w-])/;

/** Flags that pick some of the tests. */
const FILTER =
  /^(-k|-m|-t|-g|-run|--(grep|filter|lf|last-failed|deselect|changed|shard|test-only|test-?(name|skip)-?pattern))(=|$)/i;

/** Those of one runner, which mean something else to others. */
const OWN_FILTER = new Map([
  ['go', /^--?(run|skip|short|test\.run)(=|$)/],
  ['cargo', /^(-p|--(package|exclude|lib|bins?|doc|tests?|examples?|benches|bench|skip|ignored))(=|$)/],
  ['mocha', /^(-f|--(fgrep|ignore|exclude))(=|$)/],
]);

/** Flags whose next word is their value, and names no test. */
const TAKES_VALUE = new Map([
  ['go', /^--?(count|timeout|p|parallel|cpu|tags|coverprofile|covermode|coverpkg|shuffle|vet|mod)$/],
  ['cargo', /^(-j|-F|--(jobs|features|color|profile|target-dir|test-threads|message-format))$/],
  ['mocha', /^(-R|-r|--(reporter|require|timeout|slow|jobs))$/],
]);

/** Flags with which no test runs. */
const NO_RUN = /^(-h|--(help|version|collect-only|co|list|listTests|no-run|dry-run))$/;
const GO_NO_RUN = /^--?(c|n|list)(=|$)/;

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
  if (name === 'cargo')
    return [
      name,
      ...spellTest(
        rest.slice(
          Math.max(
            rest.findIndex((word) => /^\w/.test(word)),
            0,
          ),
        ),
      ),
    ];
  if (name === 'python' && rest[0] === '-m') return rest.slice(1);
  if (/^(uv|poetry|pipenv|bundle)$/.test(name) && /^(run|exec)$/.test(rest[0] ?? '')) return plain(rest.slice(1));
  if (!/^(npm|yarn|pnpm)$/.test(name)) return [name, ...rest];
  const words = rest.filter((word) => !/^(run|run-script|-s|--silent)$/.test(word));
  return [name, ...spellTest(words)];
}

const spellTest = (words: readonly string[]): string[] =>
  words.map((word, index) => (index === 0 && word === 't' ? 'test' : word));

export const isRunner = (words: readonly string[]): boolean => RUNNER.test(plain(words).join(' '));

/** The parts of a line of shell that run the tests: the known runners in it, or else its last real command. */
export function testParts(command: string): string[][] {
  const all = simpleCommands(command);
  const runners = all.filter(isRunner);
  return runners.length > 0 ? runners : all.filter(([program = '']) => !NOT_THE_TEST.test(program)).slice(-1);
}

/** How much of the suite a process runs, going by its arguments. Undefined when it runs no test. */
export function scopeOf(call: readonly string[], targets: readonly string[][]): 'whole' | 'part' | undefined {
  const words = plain(call);
  const [program = ''] = words;
  if (words.some((word) => NO_RUN.test(word) || (program === 'go' && GO_NO_RUN.test(word)))) return undefined;
  const isFilter = (word: string): boolean => FILTER.test(word) || !!OWN_FILTER.get(program)?.test(word);
  const operands = (list: readonly string[]): string =>
    list
      .filter(
        (word, n) => !word.startsWith('-') && word !== 'run' && !TAKES_VALUE.get(program)?.test(list[n - 1] ?? ''),
      )
      .map((word) => normalize(`${word}/`))
      .join('\0');
  const whole = targets.some((target) => {
    const wanted = plain(target);
    const filtered = words.some((word) => isFilter(word) && !wanted.includes(word));
    const isAll = program === 'go' && wanted[0] === 'go' && words.includes('./...');
    return (isAll || operands(words) === operands(wanted)) && isRunner(target) === isRunner(call) && !filtered;
  });
  return whole ? 'whole' : isRunner(call) ? 'part' : undefined;
}

/** Whether a call runs fewer tests for being made in `folder`, and not at the top of the repository. */
export function isNarrowedBy(folder: string, [program, ...args]: readonly string[]): boolean {
  if (folder === '' || args.includes('--workspace') || args.includes('--all')) return false;
  return program === 'go' || (program === 'cargo' && !/^(src|tests)(\/|$)/.test(folder));
}
