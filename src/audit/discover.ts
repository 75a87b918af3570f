import { simpleCommands } from '../system/simple-commands.ts';
import { classify, isPoll, listUses, readCommand } from './calls/classify.ts';
import { findExtras } from './content/attempts.ts';
import { createGuide, frontmatterLength, type Guide } from './content/guide.ts';
import { dropArguments } from './content/restored.ts';
import type { Call, Loaded, Response } from './read/items.ts';

/** The folder of a skill that an agent could have been offered. */
const SKILL_PATH = /skills\/(?:[\w.@-]{1,64}\/){0,6}?([\w.@-]{1,64})\/SKILL\.md/g;

/** A script that prints one result, as it came. */
const RESHAPES = /\.(?!output\b|session_id\b|exec_command\b|write_stdin\b|stringify\b)[a-zA-Z]+\s*\(|\[|\+/;

/** A name is all that a report takes from a recording, so it is kept short and plain. */
const sanitiseName = (name: string): string => name.slice(0, 64).replace(/[^\p{L}\p{N}_.:@-]+/gu, '-');

const findSkillNames = (input: string): string[] => [
  ...new Set([...input.matchAll(SKILL_PATH)].map(([, name = '']) => name)),
];

/** Every skill has a SKILL.md, and many share a heading, so a path into another skill says nothing of this one. */
export function namesAnother(input: string, { entry, skill }: Guide): boolean {
  const names = entry ? findSkillNames(input) : [];
  return names.length > 0 && !names.some((name) => skill === name || skill.endsWith(`:${name}`));
}

function createEntry(name: string, text: string, traits: Pick<Guide, 'bodyOnly' | 'uncertain'>): Guide | undefined {
  const skill = sanitiseName(name);
  if (text.trim() === '') return undefined;
  return createGuide({ id: `${skill}/SKILL.md`, skill, path: 'SKILL.md', entry: true, text, ...traits });
}

export function guideFromLoad({ name, text, bodyOnly, cut }: Loaded): Guide | undefined {
  if (name === undefined) return undefined;
  return createEntry(name, bodyOnly ? dropArguments(text) : text, { bodyOnly, uncertain: cut });
}

/** Whether the call prints one file to its end, and nothing else. */
function printsAll(call: Call, text: string, trimmed: boolean): boolean {
  if (call.tool === 'exec' && RESHAPES.test(String(call.input))) return false;
  const [use, ...others] = listUses(call).filter((each) => !isPoll(each));
  const [words, ...more] = simpleCommands((use && readCommand(use)) ?? '');
  if (!words || others.length + more.length > 0 || /[*?{]/.test(words.at(-1) ?? '')) return false;
  const start = words.slice(0, -1).join(' ');
  const limit = /^(?:sed -n 1,|head -n |head -)(\d+)p?$/.exec(start)?.[1];
  return start === 'cat' || (!trimmed && text.split('\n').length <= Number(limit));
}

/** An agent also loads a skill by reading its file. `input` is the text of the call's arguments. */
export function guidesFromRead(call: Call, input: string, response: Response): Guide[] {
  const names = findSkillNames(input);
  const bodies = response.blocks.flatMap(({ body }) => body || []);
  const text = bodies.join('');
  if (names.length === 0 || !/(^|\n)\ufeff?---\r?\n/.test(text)) return [];
  const clear = response.reasons.length === 0 && !findExtras(response, []).notice;
  const alone = names.length === 1 && bodies.length === 1 && frontmatterLength(text) > 0;
  const trimmed = response.blocks.some(({ loose }) => loose);
  const whole =
    alone && clear && classify(call) === 'incidental' && (response.wholeFile || printsAll(call, text, trimmed));
  return names.flatMap((name) => createEntry(name, text, { uncertain: !whole }) ?? []);
}
