import { posix } from 'node:path';
import { findSiblingFolder } from '../../skills/beside/beside.ts';
import { findRoot } from '../../skills/kinds/kind.ts';
import type { Skill } from '../../skills/skill.ts';
import { quote } from '../../system/shell.ts';
import type { Place } from './tryout/lines.ts';

/**
 * Who is to mend a line that is not the skill's own. A patch changes only the skill's files, and one that just
 * stopped using the other's would win, and mend nothing. `guards` are the paths of those that it was played with.
 */
export function explainElsewhere(
  skill: Skill,
  guards: readonly string[],
  { file, line }: Place,
): { message: string; next: string } | undefined {
  const { beside } = skill;
  if (guards.includes(file)) {
    const next = `Run \`crashtest run ${quote(file)}\`, and repair that match.`;
    return { message: `The line that lost is the guard's: ${file}:${line}.`, next };
  }
  if (!beside?.files.some(({ path }) => path === file)) return undefined;
  const isCommand = beside.siblings.some(([, entry]) => entry === file);
  const owner = findSiblingFolder(beside, file) ?? (isCommand ? file : undefined);
  const root = findRoot(skill);
  const path = owner && (posix.isAbsolute(root) ? posix.join(root, owner) : owner);
  return {
    message: `The line that lost is ${file}:${line}, outside ${skill.name}.`,
    next: path
      ? `Repair ${posix.basename(path)} first: run \`crashtest run ${quote(path)}\`, and repair that match.`
      : 'Other skills may share that file, so edit it yourself and run again.',
  };
}
