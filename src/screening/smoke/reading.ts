// Whether a run read what it was asked to. What the agent says of that, in any language, is never evidence.
import { posix } from 'node:path';
import type { ToolCall, Trace } from '../../agents/installed/installed.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import { writeReadme } from './signals.ts';

/** Programs that print the file which they are given. `ls` and `test` succeed without reading it. */
const READERS = /^(cat|bat|head|tail|sed|g?awk|nl|more|less|grep|rg|get-content|gc|type)$/i;
const FILE_NAME = /\bREADME\b(\.\w+)?|[\w-]{2,}\.[a-z]\w*/gi;
const REMINDER = /^<system-reminder>.*<\/system-reminder>\s*$/s;

/** Too long to be in a tool's output by chance. */
const KNOWN_LINES = writeReadme('')
  .split('\n')
  .slice(1)
  .flatMap((line) => line.trim() || []);

/** `edition` is what a live run's README was made with. Nothing but that file holds it. */
export function showsRead({ calls = [], finalMessage }: Trace, prompt: string, edition?: string): boolean {
  const outputs = calls.map(({ output = '' }) => output);
  if (edition && [finalMessage, ...outputs].some((text) => text.includes(edition))) return true;
  const wanted = prompt.match(FILE_NAME)?.map((name) => name.toLowerCase()) ?? [];
  if (wanted.length === 0) return calls.some(({ succeeded }) => succeeded);
  if (edition && wanted.every((name) => isNamed('README.md', name)))
    return outputs.some((text) => KNOWN_LINES.some((line) => text.includes(line)));
  return calls.flatMap(listFilesRead).some((file) => wanted.some((name) => isNamed(file, name)));
}

function isNamed(file: string, name: string): boolean {
  const parsed = posix.parse(file.replaceAll('\\', '/').toLowerCase());
  return parsed.base === name || parsed.name === name || (name === 'readme.md' && parsed.name === 'readme');
}

function listFilesRead({ succeeded, file, command, output }: ToolCall): string[] {
  // For an empty file, or a range past its end, Claude Code's `Read` succeeds with only a reminder.
  if (!succeeded || output?.replace(REMINDER, '').trim() === '') return [];
  if (command === undefined) return file ? [file] : [];
  const outer = simpleCommands(command)[0] ?? [];
  const wrapped = /(sh|powershell)(\.exe)?$/i.test(outer[0] ?? '') && /^-(\w*c|command)$/i.test(outer.at(-2) ?? '');
  const script = (wrapped && outer.at(-1)) || command;
  const commands = simpleCommands(script).map(([program = '', ...words]) => [posix.basename(program), ...words]);
  // A pipeline or a list has the status of its last command, so only its output shows that an earlier one failed.
  const complainers = ['sh', 'bash', 'zsh', ...commands.map(([program]) => program)];
  const complained = output?.split('\n').some((line) => complainers.includes(/^(?:\S*\/)?([\w-]+) ?:/.exec(line)?.[1]));
  const diverted = /(?<!2)>(?!&)/.test(script) || (commands.length > 1 && /2>(?!&1)/.test(script));
  // In `test -f A && cat A || echo none`, the read may never have run.
  const optional = /\|\||(^|[;&\n]) *(if|case|for|while) |&&.*[;\n]\s*\S/s.test(script);
  if (complained || diverted || optional) return [];
  return commands.flatMap(([program = '', ...words]) => {
    const operands = /grep|rg/.test(program) ? listSearched(words) : words;
    return READERS.test(program) ? operands : [];
  });
}

/** `ls | grep README.md` and `rg --files` name a file without printing it. */
function listSearched(words: readonly string[]): string[] {
  const printsNoText = words.some((word) => /^(-[a-zA-Z]*[lLcqg]|--(files|count|quiet|glob))/.test(word));
  return printsNoText ? [] : words.filter((word) => !word.startsWith('-')).slice(1);
}
