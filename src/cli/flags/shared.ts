import { type Command, Option } from 'commander';
import { repeated } from './values.ts';

export const SOURCE = "a skill's folder or SKILL.md, a folder of skills, a .zip or .skill, or a git URL";

/** For every command that reads a skill. */
export function includeOption(): Option {
  const help = "take these of the skill's ignored files, or a credential file by its exact path (repeatable)";
  return new Option('--include <glob>', help).argParser(repeated);
}

export const isolationOption = (): Option =>
  new Option('--isolation <mode>', 'none runs without a sandbox').choices(['auto', 'none']).default('auto');

export function addSandboxFlags(command: Command): Command {
  return command
    .option('--env <name>', 'pass this variable in (repeatable)', repeated)
    .option('--expose <path>', 'make this path readable in the sandbox (repeatable)', repeated)
    .addOption(isolationOption());
}
