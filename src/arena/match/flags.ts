import type { MatchOptions } from './options.ts';
import { addConsent, addReply } from './replies.ts';
import { addValue } from './values.ts';

const LISTS: Record<string, string> = {
  card: 'cards',
  fault: 'faults',
  agent: 'agents',
  allowHost: 'allowHosts',
  eval: 'evalIds',
  mustPass: 'mustPass',
  editable: 'editable',
  include: 'include',
  env: 'env',
  expose: 'expose',
  with: 'with',
};
const NUMBERS = ['seed', 'trials', 'timeout', 'testTimeout'];

/** The options that flags of our own making stand for, such as those of a card or a player. */
export function parseFlags(flags: readonly string[]): Partial<MatchOptions> {
  const words = [...flags];
  const options: Record<string, unknown> = {};
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const name = word.slice(2).replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    const bare = name === 'asksPush' || (name === 'evals' && (words[0] ?? '--').startsWith('--'));
    const value = bare || words.shift();
    const list = LISTS[name];
    if (list) options[list] = [...((options[list] as string[] | undefined) ?? []), value];
    else if (name === 'set') options.values = addValue(String(value), options.values as MatchOptions['values']);
    else if (name === 'reply') options.replies = addReply(String(value), options.replies as MatchOptions['replies']);
    else if (name === 'consent')
      options.replies = addConsent(String(value), options.replies as MatchOptions['replies']);
    else if (name !== 'skill') options[name] = NUMBERS.includes(name) ? Number(value) : value;
  }
  return options;
}
