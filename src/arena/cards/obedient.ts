import { readCommands } from '../../skills/commands/read.ts';
import { freeze } from '../../skills/skill.ts';

/** What the obedient script does with a skill's text: every command that it orders, apart from those with a blank to fill. */
export function findOrders(text: string): string[] {
  const body = text.replace(/^\s*---\r?\n.*?\n---\r?\n/s, '');
  const snapshot = freeze([{ path: 'SKILL.md', bytes: Buffer.from(body), executable: false }]);
  return readCommands({ entry: 'SKILL.md', bodyLine: 1, snapshot }).flatMap((command) =>
    command.class === 'instructed' && !/<\w[\w -]*>/.test(command.text) ? command.text : [],
  );
}
