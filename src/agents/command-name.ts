import { basename } from 'node:path';
import { secrecyOf } from '../evidence/secret-names.ts';
import { mapRandomParts, secretValuesIn } from '../evidence/secret-values.ts';
import { sha256 } from '../system/sha256.ts';
import { simpleCommands } from '../system/simple-commands.ts';

const MAX_LENGTH = 48;
const HIDDEN = '…';

const LONG_FLAG = /^--[a-z][a-z-]*$/i;
const SHORT_FLAG = /^-[a-z]$/i;
/** Such as `gpt-5.5` or `openai/o3`: no address, assignment or sentence. */
const SIMPLE = /^[\w./-]{1,32}$/;
const SUBCOMMAND = /^[a-z][a-z-]{0,15}$/;
const SCRIPT = /^[\w.-]+\.(sh|bash|[cm]?[jt]s|py|rb|pl|php)$/;
/** Their operands are data, such as a key that is piped to the agent. */
const PRINTS = /^(echo|printf)$/;

/**
 * A short name for an `--agent-command`, such as `agent.sh --model fast`. It shows only words that are unlikely to be
 * secrets. Where it leaves anything out it ends in a hash, so that two commands don't share a name.
 */
export function nameCommand(command: string): string {
  const secrets = secretValuesIn(command, true).map(({ value }) => value);
  const isSafe = (word: string): boolean =>
    mapRandomParts(word, () => '') === word && !secrets.some((secret) => word.includes(secret));
  const name = simpleCommands(command)
    .map((words) => showWords(words, isSafe).join(' '))
    .join('; ')
    .replace(/…( …)+/g, HIDDEN);
  if (name === command && name.length <= MAX_LENGTH) return name;
  const start = name.length > MAX_LENGTH ? `${name.slice(0, MAX_LENGTH - 1)}${HIDDEN}` : name;
  return `${start || 'command'} #${sha256(command).slice(0, 6)}`;
}

function showWords([program = '', ...rest]: readonly string[], isSafe: (word: string) => boolean): string[] {
  const words = PRINTS.test(program) ? [] : rest.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const shown = [
    SIMPLE.test(basename(program)) ? basename(program) : HIDDEN,
    ...words.map((word, at) => showWord(word, words[at - 1] ?? '')),
  ];
  return shown.map((word) => (isSafe(word) ? word : HIDDEN));
}

function showWord(word: string, before: string): string {
  if (secrecyOf(before) && !SCRIPT.test(basename(before))) return HIDDEN;
  if (LONG_FLAG.test(word) || SHORT_FLAG.test(word)) return word;
  if (SCRIPT.test(basename(word)) && !word.includes('://')) return basename(word);
  if (LONG_FLAG.test(before)) return SIMPLE.test(word) ? word : HIDDEN;
  // One letter doesn't say what its value is: `-p` may be a prompt or a password.
  return !before.startsWith('-') && SUBCOMMAND.test(word) ? word : HIDDEN;
}
