import { simpleCommands } from '../../system/simple-commands.ts';
import { skillsNamedIn, type Trace, type TraceEvent } from '../installed/installed.ts';
import { parseObject, textIn } from '../json.ts';

const HOOK = /^hook: (\w+)(?: (Completed|Failed|Blocked|Stopped))?$/;
const RESULT = /^ (succeeded|declined|exited -?\d+)( in \S+)?:$/;
const HEADING = /^(user|codex|thinking|exec|apply patch|tokens used)$|^(mcp|web search|collab): /;
/** The runtime can break into a message with these. */
const RUNTIME = /^\d{4}-\d\d-\d\dT\S+ +[A-Z]+ |^ERROR: |^thread '.*panicked at/;
const PROSE = ['user', 'codex', 'thinking', 'tokens used'];

/** Reads the log that `codex exec` writes to stderr. Without `finalMessage`, the last message in it is taken. */
export function codexTrace(log: string, known: { finalMessage?: string | undefined; prompt?: string }): Trace {
  const steps: (TraceEvent | { command: string; succeeded?: boolean })[] = [];
  const diagnostics: string[] = [];
  let [section, message] = ['', [] as string[]];
  for (const line of withoutEchoes(log, known).split('\n')) {
    const [hook, result] = [HOOK.exec(line), RESULT.exec(line)];
    if (hook) {
      const [, name = '', ending] = hook;
      const outcome = ending === 'Completed' ? 'ok' : ending === 'Failed' ? 'failed' : 'blocked';
      if (ending) steps.push({ type: 'hook', name, outcome });
      if (ending && outcome !== 'ok') diagnostics.push(line);
      section = '';
    } else if (HEADING.test(line)) {
      section = line;
      if (line === 'codex') message = [];
      else if (line === 'exec') steps.push({ command: '' });
      else if (!PROSE.includes(line)) steps.push({ type: 'tool' });
    } else if (result && section !== 'codex') {
      // Commands may overlap, and their results are not named. The oldest is the likeliest.
      const waiting = steps.find((step) => 'command' in step && step.succeeded === undefined);
      if (waiting && 'command' in waiting) waiting.succeeded = result[1] === 'succeeded';
      if (result[1] === 'declined') steps.push({ type: 'denial' });
      section = '';
    } else if (RUNTIME.test(line) || !(section === 'exec' || PROSE.includes(section))) diagnostics.push(line);
    else if (section === 'codex') message.push(line);
    else if (section === 'exec') {
      const last = steps.at(-1);
      if (last && 'command' in last) last.command += `${line}\n`;
    }
  }
  const events = steps.flatMap((step) =>
    'command' in step ? eventsOf(step.command.replace(/ in \/.*\n$/, ''), step.succeeded === true) : step,
  );
  return { events, finalMessage: (known.finalMessage ?? message.join('\n')).trim(), errored: false, diagnostics };
}

/** The log repeats the prompt and the answer, either of which may quote a line that looks like the runtime's. */
function withoutEchoes(log: string, { finalMessage = '', prompt = '' }: Parameters<typeof codexTrace>[1]): string {
  return log.replace(`user\n${prompt.trim()}`, 'user\n').replaceAll(`codex\n${finalMessage.trim()}`, 'codex\n');
}

interface Row {
  type?: unknown;
  error?: { message?: unknown };
  item?: Partial<Record<'type' | 'text' | 'command' | 'status' | 'exit_code', unknown>>;
}

/** Reads `codex exec --json`, which shows no hooks. */
export function codexJsonTrace(log: string): Trace {
  const events: TraceEvent[] = [];
  const diagnostics: string[] = [];
  let [finalMessage, errored] = ['', true];
  for (const line of log.split('\n')) {
    const { type, item, error } = parseObject<Row>(line) ?? {};
    if (!line.startsWith('{')) diagnostics.push(line);
    if (type === 'turn.completed') errored = false;
    if (type === 'turn.failed') diagnostics.push(`error: ${textIn(error?.message)}`);
    if (type !== 'item.completed') continue;
    if (item?.type === 'agent_message') finalMessage = textIn(item.text);
    if (item?.status === 'declined') events.push({ type: 'denial' });
    if (item?.type === 'command_execution') events.push(...eventsOf(textIn(item.command), item.exit_code === 0));
    else if (/^(file_change|web_search)$|_tool_call$/.test(textIn(item?.type))) events.push({ type: 'tool' });
  }
  return { events, finalMessage, errored, diagnostics };
}

/** Codex loads a skill by reading its file. Whatever else the same command does, it does without having seen it. */
function eventsOf(command: string, succeeded: boolean): TraceEvent[] {
  const names = succeeded ? skillsNamedIn(command) : [];
  if (names.length === 0) return [{ type: 'tool' }];
  const script = simpleCommands(command)[0]?.at(-1) ?? '';
  const parts = simpleCommands(script).filter(([program = '']) => !/^(cd|echo|printf)$/.test(program));
  // What a pipe trims, such as `| head`, names no file.
  const other = parts.some((words) => {
    const files = words.slice(1).filter((word) => /[./]/.test(word));
    return files.some((word) => !word.endsWith('SKILL.md')) || (files.length === 0 && !script.includes('|'));
  });
  const loads = names.map((name): TraceEvent => ({ type: 'skill', name }));
  return other ? [{ type: 'tool' }, ...loads] : loads;
}
