import { simpleCommands } from '../../system/simple-commands.ts';
import {
  findFileRead,
  skillsNamedIn,
  type ToolCall,
  type Trace,
  type TraceEvent,
  textOfResult,
} from '../installed/installed.ts';
import { parseObject, textIn } from '../json.ts';

const HOOK = /^hook: (\w+)(?: (Completed|Failed|Blocked|Stopped))?$/;
const RESULT = /^ (succeeded|declined|exited -?\d+)( in \S+)?:$/;
const HEADING = /^(user|codex|thinking|exec|apply patch|tokens used)$|^(mcp|web search|collab): /;
/** The runtime can break into a message with these. */
const RUNTIME = /^\d{4}-\d\d-\d\dT\S+ +[A-Z]+ |^ERROR: |^thread '.*panicked at/;
const PROSE = ['user', 'codex', 'thinking', 'tokens used'];

/** Some versions put the result on the command's line. */
const JOINED = /^(exec\n.*?)( (?:succeeded|exited -?\d+) in \S+:)$/gm;

interface Exec {
  command: string;
  succeeded?: boolean;
  output?: string;
  /** The commands that ran at the same time, itself included. */
  batch: Exec[];
}

/** Reads the log that `codex exec` writes to stderr. Without `finalMessage`, the last message in it is taken. */
export function codexTrace(log: string, known: { finalMessage?: string | undefined; prompt?: string }): Trace {
  const steps: (TraceEvent | Exec)[] = [];
  const execs: Exec[] = [];
  const findWaiting = (): Exec | undefined => execs.find(({ succeeded }) => succeeded === undefined);
  let printing: Exec | undefined;
  const diagnostics: string[] = [];
  let [section, message] = ['', [] as string[]];
  for (const line of withoutEchoes(log, known).replace(JOINED, '$1\n$2').split('\n')) {
    const [hook, result] = [HOOK.exec(line), RESULT.exec(line)];
    if (hook || HEADING.test(line)) printing = undefined;
    else if (printing && !result && !RUNTIME.test(line)) printing.output += `${line}\n`;
    if (hook) {
      const [, name = '', ending] = hook;
      const outcome = ending === 'Completed' ? 'ok' : ending === 'Failed' ? 'failed' : 'blocked';
      if (ending) steps.push({ type: 'hook', name, outcome });
      if (ending && outcome !== 'ok') diagnostics.push(line);
      section = '';
    } else if (HEADING.test(line)) {
      section = line;
      if (line === 'codex') message = [];
      else if (line === 'exec') {
        const exec: Exec = { command: '', batch: findWaiting()?.batch ?? [] };
        for (const list of [steps, execs, exec.batch]) list.push(exec);
      } else if (!PROSE.includes(line)) steps.push({ type: 'tool' });
    } else if (result && section !== 'codex') {
      // Commands may overlap, and their results are not named. The oldest is the likeliest.
      printing = findWaiting();
      if (printing) Object.assign(printing, { succeeded: result[1] === 'succeeded', output: '' });
      if (result[1] === 'declined') steps.push({ type: 'denial' });
      section = '';
    } else if (RUNTIME.test(line) || !(section === 'exec' || PROSE.includes(section))) diagnostics.push(line);
    else if (section === 'codex') message.push(line);
    else if (section === 'exec') {
      const last = steps.at(-1);
      if (last && 'command' in last) last.command += `${line}\n`;
    }
  }
  for (const exec of execs) exec.command = exec.command.replace(/ in (\/|[A-Z]:\\).*\n$/, '');
  const events = steps.flatMap((step) => ('command' in step ? eventsOf(step.command, step.succeeded === true) : step));
  // Any result of a batch may be any of its commands'.
  const calls = [...new Set(execs.map(({ batch }) => batch))].flatMap((batch) => {
    const [succeeded, output] = [batch.every((exec) => exec.succeeded), batch.map((exec) => exec.output).join('')];
    return batch.map(({ command }) => ({ command, succeeded, output }));
  });
  const finalMessage = (known.finalMessage ?? message.join('\n')).trim();
  return { events, calls, finalMessage, errored: false, diagnostics };
}

/** The log repeats the prompt and the answer, either of which may quote a line that looks like the runtime's. */
function withoutEchoes(log: string, { finalMessage = '', prompt = '' }: Parameters<typeof codexTrace>[1]): string {
  return log.replace(`user\n${prompt.trim()}`, 'user\n').replaceAll(`codex\n${finalMessage.trim()}`, 'codex\n');
}

interface Row {
  type?: unknown;
  error?: { message?: unknown };
  item?: Partial<Record<'type' | 'text' | 'command' | 'status' | 'exit_code', unknown>> &
    Partial<Record<'aggregated_output' | 'tool' | 'arguments', unknown>> & { result?: { content?: unknown } };
}

/** Reads `codex exec --json`, which shows no hooks. */
export function codexJsonTrace(log: string): Trace {
  const events: TraceEvent[] = [];
  const diagnostics: string[] = [];
  const calls: ToolCall[] = [];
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
    else continue;
    calls.push({
      command: textIn(item?.command) || undefined,
      file: findFileRead(item?.tool, item?.arguments),
      succeeded: item?.type === 'command_execution' ? item.exit_code === 0 : item?.status === 'completed',
      output: textOfResult(item?.aggregated_output ?? item?.result?.content),
    });
  }
  return { events, calls, finalMessage, errored, diagnostics };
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
