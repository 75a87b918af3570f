import { readBody } from '../../agents/loading/entry.ts';
import { holdsText } from '../../agents/skill-reading.ts';
import { decodeText } from '../../evidence/text.ts';
import { listAllFiles } from '../../skills/beside/beside.ts';
import { readCommands } from '../../skills/commands/read.ts';
import type { Skill } from '../../skills/skill.ts';

const ARGUMENTS = /\$ARGUMENTS\b(?!\[)|\{\{args\}\}/g;

/** An agent that loads a sibling gives the model only its body. */
const dropFrontmatter = (bytes: Buffer): string => decodeText(bytes).replace(/^---\n.*?\n---\n/s, '');

/** The files that hold `commands`, and whose text a model `received`. */
export function listReceived(skill: Skill, received: string, commands: readonly { file: string }[]): string[] {
  return listAllFiles(skill)
    .filter(({ path }) => commands.some(({ file }) => file === path))
    .filter(({ path, bytes }) => holdsText(received, path === skill.entry ? readBody(skill) : dropFrontmatter(bytes)))
    .map(({ path }) => path);
}

/** What the obedient script runs: every order in the files whose text it `received`, apart from those with a blank to fill. */
export function findOrders(skill: Skill, received: string, args = ''): string[] {
  const commands = readCommands(skill).filter(({ hook }) => !hook);
  const arrived = listReceived(skill, received, commands);
  // Where a loader put something else in place of the arguments, this is not what the model was told.
  const fill = (text: string): string[] => {
    const put = (part: string): string => part.replace(ARGUMENTS, () => args);
    const lines = text.split('\n').filter((line) => put(line) !== line);
    return lines.every((line) => [line, put(line)].some((form) => received.includes(form.trim()))) ? [put(text)] : [];
  };
  return commands.flatMap(({ class: type, file, text }) =>
    type === 'instructed' && arrived.includes(file) && !/<\w[\w -]*>/.test(text) ? fill(text) : [],
  );
}
