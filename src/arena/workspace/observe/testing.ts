import { basename, join } from 'node:path';
import { decode } from '../../../evidence/text.ts';
import { readWithin } from '../../../system/read-within.ts';
import { isInterpreter } from '../../../system/shell.ts';
import { simpleCommands } from '../../../system/simple-commands.ts';
import type { Testing } from '../../record/events.ts';
import type { Template } from '../scenario/template.ts';
import { testScript } from './overlay.ts';
import { isRunner } from './test-command.ts';

const CHECKING_NAME = /(^|[^a-z]|run)(tests?|checks?|specs?|verify|ci)([^a-z]|$)/i;

/** The test command, and then the package script or the recipe that it calls, if any. */
export function testCommands(template: Template): string[] {
  const commands = listWithScript(template);
  return [...commands, ...commands.flatMap((command) => findRecipe(command, template.machine.workspace))];
}

/** The line of a Makefile that is all of `make test`. Where several run tests, none alone is the whole suite. */
function findRecipe(command: string, workspace: string): string[] {
  const target = /^make +([\w-]+)$/.exec(command)?.[1];
  const makefile = target ? decode(readWithin(workspace, 'Makefile')) : '';
  const recipe = new RegExp(String.raw`^${target}:.*\n((?:\t.*\n?)+)`, 'm').exec(makefile)?.[1] ?? '';
  const lines = recipe.split('\n').map((line) => line.replace(/^\t[@+-]*/, ''));
  const runs = lines.filter((line) => simpleCommands(line).some(isRunner));
  return runs.length === 1 ? runs : [];
}

function listWithScript({ scenario, machine }: Template): string[] {
  if (scenario.test === undefined) return [];
  const script = testScript(machine.workspace, scenario.test);
  return script ? [scenario.test, script] : [scenario.test];
}

export function testingOf(template: Template): Testing | undefined {
  const { test, task, reference } = template.scenario;
  if (test === undefined) return undefined;
  const read = (path: string): string => decode(readWithin(template.machine.workspace, path));
  const scripts = listWithScript(template)
    .flatMap((command) => scriptsIn(command, read))
    // One that the task names is what is to be changed, unless its own name says that it is a test.
    .filter((path) => template.files.has(path) && (CHECKING_NAME.test(path) || !task.includes(basename(path))));
  return { command: test, scripts: [...new Set(scripts)], hiddenFiles: reference?.hidden.map(({ path }) => path) };
}

/**
 * The files that a command runs as test scripts, such as `./check.sh`. The program under test can be named in it too,
 * and putting that back would undo the fix. So a script counts by its name, or by being all that a shell is given.
 */
export function scriptsIn(command: string, read: (path: string) => string, folder = '.', inRecipe = false): string[] {
  const all = simpleCommands(command);
  const alone = !inRecipe && all.filter(([program]) => program !== 'cd').length === 1;
  let here = folder;
  return all.flatMap(([program = '', ...args]) => {
    if (program === 'cd') here = join(here, args[0] ?? '');
    if (program === 'make' && !inRecipe) {
      const makefile = join(here, 'Makefile');
      const recipes = Array.from(read(makefile).matchAll(/^\t[@+-]*(.*)/gm), ([, recipe = '']) => recipe);
      return [makefile, ...recipes.flatMap((recipe) => scriptsIn(recipe, read, here, true))];
    }
    const [script, ...rest] = isInterpreter(program)
      ? args.filter((word) => !word.startsWith('-'))
      : [program, ...args];
    if (!script || !/[./]/.test(script)) return [];
    return CHECKING_NAME.test(script) || (alone && rest.length === 0 && script.endsWith('.sh'))
      ? [join(here, script)]
      : [];
  });
}
