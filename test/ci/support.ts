import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repoWith } from '../support/arena.ts';
import { newUser } from '../support/cli.ts';

export const CARD = ['--card', 'dirty-tree'];

/** A SKILL.md whose body starts on line 5. */
export const skillText = (name, body) => `---\nname: ${JSON.stringify(name)}\ndescription: A sample.\n---\n${body}`;

/** A user at the top of a repository that holds `files`. */
export function userIn(files, env = {}) {
  const user = newUser({ cwd: repoWith(files), env });
  return { ...user, read: (name) => readFileSync(join(user.cwd, name), 'utf8') };
}

/** The workflow commands that GitHub's runner would obey in a log, read as it reads them. */
export function commandsIn(log) {
  const commands = [];
  let token: string | undefined;
  for (const line of log.split(/\r\n|\r|\n/)) {
    const [, name, properties = '', message] =
      /^\s*::(\S+?)(?: (.*?))?::(.*)$/.exec(line) ?? /##\[(\w+)\]/.exec(line) ?? [];
    if (!name) continue;
    if (token) token = name === token ? undefined : token;
    else if (name === 'stop-commands') token = message;
    else {
      const pairs = properties.split(',').map((pair) => pair.split(/=(.*)/, 2).map(decodeURIComponent));
      commands.push({ name, ...Object.fromEntries(pairs), message: decodeURIComponent(message ?? '') });
    }
  }
  return commands;
}
