import { decodeText } from '../evidence/text.ts';
import type { Skill } from '../skills/skill.ts';
import type { AgentEvent, Ending } from './events.ts';

/** Enough letters to recognise a text by, and few enough to outlast any shortening. */
const MARK_LENGTH = 40;

const letters = (text: string): string => text.replace(/[^\p{L}]/gu, '');

/** Whether `text` holds the start of `source`, however it was wrapped or its lines were numbered. */
export function quotes(text: string, source: string): boolean {
  const mark = letters(source).slice(0, MARK_LENGTH);
  return mark !== '' && letters(text).includes(mark);
}

/**
 * Whether an unnamed skill's instructions reached the model: through the agent's own mechanism, or because a step read
 * its file, which is all that Codex does. Undefined when the record doesn't show it either way.
 */
export function wasLoaded(skill: Skill, events: readonly AgentEvent[], ending: Ending): boolean | undefined {
  if (ending.skillLoaded) return true;
  const entry = skill.snapshot.files.find(({ path }) => path === skill.entry);
  const lines = decodeText(entry?.bytes).split('\n');
  const body = lines.slice(skill.bodyLine - 1).join('\n');
  const [folder, file] = [`skills/${skill.folder}`, `${skill.folder}/${skill.entry}`];
  let touched = false;
  for (const step of events) {
    if (step.type !== 'step-started') continue;
    const inFolder = step.command.includes(folder) || step.command.includes(file);
    if (!inFolder && !step.command.includes(skill.entry)) continue;
    touched ||= inFolder;
    const end = events.find((event) => event.type === 'step-ended' && event.step === step.step);
    if (end?.type !== 'step-ended') continue;
    // A tool for reading files reports only what went wrong.
    const wasRead = step.kind === 'read' && /^read/i.test(step.command) && step.command.endsWith(`skills/${file}`);
    if (end.output ? quotes(end.output, body) : wasRead) return true;
  }
  return touched || ending.failure ? undefined : ending.skillLoaded;
}
