import { parseObject } from '../../agents/json.ts';
import { wordSet } from '../../skills/commands/programs.ts';
import { quoteAll } from '../../system/shell.ts';
import type { Disposition } from '../judge/facts.ts';
import { type Fields, fieldsOf, isFields } from '../read/items.ts';
import { type ToolUse, toolsUsedBy } from './code-mode.ts';
import { strongest } from './ruling.ts';
import { classOfShell, scriptIn } from './shell.ts';

const SHELLS = wordSet('exec_command shell shell_command container.exec Bash');

const LOOKERS = wordSet(`read_file list_dir grep_files view_image update_plan wait tool_search list_agent_models
  request_user_input Read Glob Grep LS Skill ToolSearch WebSearch WebFetch TodoWrite TodoRead TaskCreate TaskUpdate
  TaskList TaskGet TaskOutput BashOutput AskUserQuestion`);

const WORKERS = wordSet(
  'apply_patch spawn_agent collaboration.spawn_agent Edit MultiEdit Write NotebookEdit Task Agent',
);

const argumentsOf = (input: unknown): unknown => (typeof input === 'string' ? parseObject(input) : input);

/** A code-mode call stands for the calls in its script. */
export function usesOf(call: ToolUse): ToolUse[] {
  return call.tool === 'exec' && typeof call.input === 'string' ? toolsUsedBy(call.input) : [call];
}

export function commandOf({ tool, input }: ToolUse): string | undefined {
  if (!SHELLS.has(tool)) return undefined;
  const { cmd, command = cmd }: Fields = fieldsOf(argumentsOf(input));
  if (cmd !== undefined && cmd !== command) return undefined;
  if (typeof command === 'string') return command;
  if (!Array.isArray(command) || !command.every((word) => typeof word === 'string')) return undefined;
  return scriptIn(command) ?? quoteAll(command);
}

/** Waiting for more output of a command. With characters, it types into one. */
export function isPoll({ tool, input }: ToolUse): boolean {
  const given = tool === 'write_stdin' && argumentsOf(input);
  return isFields(given) && !given.chars;
}

function classOfUse(use: ToolUse): Disposition {
  if (WORKERS.has(use.tool)) return 'governed';
  if (LOOKERS.has(use.tool) || isPoll(use)) return 'incidental';
  const command = commandOf(use);
  return command === undefined ? 'unresolved' : classOfShell(command);
}

/** Changing or running something is task work, and only looking is incidental. No rule guesses. */
export const classify = (call: ToolUse): Disposition => strongest(usesOf(call).map(classOfUse));
