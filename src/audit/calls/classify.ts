import { isTable, parseObject } from '../../agents/json.ts';
import { wordSet } from '../../skills/commands/programs.ts';
import { quoteAll } from '../../system/shell.ts';
import type { Disposition } from '../judge/facts.ts';
import { type Fields, fieldsOf } from '../read/items.ts';
import { findToolUses, type ToolUse } from './code-mode.ts';
import { combineClasses } from './ruling.ts';
import { classifyShell, findScript } from './shell.ts';

const SHELLS = wordSet('exec_command shell shell_command container.exec Bash');

const LOOKERS = wordSet(`read_file list_dir grep_files view_image update_plan wait tool_search list_agent_models
  request_user_input Read Glob Grep LS Skill ToolSearch WebSearch WebFetch TodoWrite TodoRead TaskCreate TaskUpdate
  TaskList TaskGet TaskOutput BashOutput AskUserQuestion`);

const WORKERS = wordSet(
  'apply_patch spawn_agent collaboration.spawn_agent Edit MultiEdit Write NotebookEdit Task Agent',
);

const parseArguments = (input: unknown): unknown => (typeof input === 'string' ? parseObject(input) : input);

/** A code-mode call stands for the calls in its script. */
export function listUses(call: ToolUse): ToolUse[] {
  return call.tool === 'exec' && typeof call.input === 'string' ? findToolUses(call.input) : [call];
}

export function readCommand({ tool, input }: ToolUse): string | undefined {
  if (!SHELLS.has(tool)) return undefined;
  const { cmd, command = cmd }: Fields = fieldsOf(parseArguments(input));
  if (cmd !== undefined && cmd !== command) return undefined;
  if (typeof command === 'string') return command;
  if (!Array.isArray(command) || !command.every((word) => typeof word === 'string')) return undefined;
  return findScript(command) ?? quoteAll(command);
}

/** Waiting for more output of a command. With characters, it types into one. */
export function isPoll({ tool, input }: ToolUse): boolean {
  const given = tool === 'write_stdin' && parseArguments(input);
  return isTable(given) && !given.chars;
}

function classifyUse(use: ToolUse): Disposition {
  if (WORKERS.has(use.tool)) return 'governed';
  if (LOOKERS.has(use.tool) || isPoll(use)) return 'incidental';
  const command = readCommand(use);
  return command === undefined ? 'unresolved' : classifyShell(command);
}

/** Changing or running something is task work, and only looking is incidental. No rule guesses. */
export const classify = (call: ToolUse): Disposition => combineClasses(listUses(call).map(classifyUse));
