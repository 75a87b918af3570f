import { type ClassOverride, COMMAND_CLASSES, type Ruling, type SkillCommand } from './command.ts';

/** Reads `crashtest: <class> [reason]` from an HTML comment or a shell comment. */
export function readOverride(comment: string): Ruling | undefined {
  const match = /(?:<!--|#)\s{0,20}crashtest:\s*([a-z-]*[a-z])([^\n]*)/i.exec(comment);
  const named = COMMAND_CLASSES.find((name) => name === match?.[1]?.toLowerCase());
  if (!named) return undefined;
  const reason = (match?.[2]?.split('-->')[0] ?? '').replace(/^[\s:,–—-]+/, '').trim();
  return { class: named, reason: reason || 'set by a comment in the skill', overridden: 'comment' };
}

/** A waiver outranks a comment, since the user wrote it and the skill's author may not have. The last match wins. */
export function applyWaivers(command: SkillCommand, waivers: readonly ClassOverride[]): SkillCommand {
  const waiver = waivers.findLast((candidate) => matches(candidate, command));
  return waiver ? { ...command, class: waiver.class, reason: waiver.reason, overridden: 'waiver' } : command;
}

function matches({ file, line, command: words }: ClassOverride, command: SkillCommand): boolean {
  if (file === undefined && line === undefined && words === undefined) return false;
  return (
    (file === undefined || file.replace(/^\.\//, '') === command.file) &&
    (line === undefined || line === command.line) &&
    (words === undefined || normaliseSpaces(command.text).startsWith(normaliseSpaces(words)))
  );
}

function normaliseSpaces(text: string): string {
  return `${text.trim().replace(/\s+/g, ' ')} `;
}
