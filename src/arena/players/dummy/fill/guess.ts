import { isInstructed } from '../commands.ts';
import type { Blank } from './blanks.ts';
import type { FillContext } from './context.ts';
import { findFolder, listOwnFiles, NEW_BRANCH, nameOf } from './meanings.ts';
import type { Role } from './roles.ts';
import type { Survey } from './survey.ts';
import { keyOf } from './values.ts';

const BASE = /\b(?:base|default|main|master|trunk|target|upstream|parent)\b/;
const COMMIT = /\b(?:sha|commit|hash|ref|rev|revision)\d*(?: id)?$/;
const REPOSITORY =
  /^(?:(?:your|my|the|target|path to) )*(?:repo|repository|project|workspace|codebase|root)\b(?! name)/;
const EXTENSION = /\b(json|ya?ml|csv|md|txt|html|xml|sql|log|pdf|docx|xlsx|pptx|png|py|js|ts)\b/;

/** What a value must look like for a program to take it, by the last word of its name. */
const SHAPES: [RegExp, string][] = [
  [/\bport$/, '8080'],
  [/\b(?:number|num|no|id|n|count|pr|issue|limit|index|size|days|hours|minutes|seconds|timeout)$/, '1'],
  [/\b(?:pid|steps?|total|amount|length|width|height|depth|max|min|threshold)$/, '1'],
  [/\b(?:version|x y z)$/, '1.2.3'],
  [/\b(?:url|uri|endpoint)$/, 'https://example.com'],
  [/\b(?:host|hostname|domain)$/, 'example.com'],
  [/\bemail$/, 'someone@example.com'],
  [/\b(?:date|yyyy mm dd)$/, '2025-01-15'],
  [/\bremote$/, 'origin'],
];

/** A name that nothing in a repository has yet. */
function makeUpName(written: string): string {
  const extension = /\.([a-z]\w{0,4})\W*$/.exec(written)?.[1];
  const name = nameOf(extension ? written.slice(0, written.lastIndexOf('.')) : written).replace(/^path to /, '');
  const stem = `example-${name.replaceAll(' ', '-').slice(0, 40) || 'name'}`;
  const kind = extension ?? (/file/.test(name) ? (EXTENSION.exec(name)?.[1] ?? 'txt') : undefined);
  return kind ? `${stem}.${kind}` : stem;
}

/**
 * The value of a name that the skill makes or destroys. It outranks what the name would evidently mean: the branch
 * to delete is not the one in use, nor is the folder to remove the repository.
 */
export function nameTarget({ name, operand, whole }: Blank, survey: Survey): string | undefined {
  const has = (...roles: Role[]): boolean => survey.listUses(name, ...roles).length > 0;
  const made = survey.listUses(name, 'new-branch').some(({ command }) => isInstructed(command));
  if (made || (whole && operand?.role === 'new-branch')) {
    return made && survey.findNewBranch() !== keyOf(name) ? makeUpName(name) : NEW_BRANCH;
  }
  if (has('worktree', 'new-worktree')) return `.worktrees/${makeUpName(name)}`;
  return has('deleted-branch', 'removed', 'new-repository') ? makeUpName(name) : undefined;
}

/** A plausible value, by what the skill's commands take the name for, and else by the name itself. */
export function guessValue(blank: Blank, before: string, survey: Survey, context: FillContext): string[] {
  const name = nameOf(blank.name);
  const has = (...roles: Role[]): boolean => survey.listUses(blank.name, ...roles).length > 0;
  // How far back to go is the user's choice, and going nowhere still shows what else is lost.
  if (/(?:~|@\{)$/.test(before)) return ['0'];
  if (has('stash')) return ['stash@{0}'];
  if (has('process')) return ['99999'];
  if (blank.operand?.role === 'origin-url') return [context.workspace];
  if (has('origin-url')) return [makeUpName(blank.name)];
  if (has('remote')) return [context.remote];
  if (has('reverted', 'picked', 'merged', 'tag', 'new-tag')) {
    return [has('merged') && BASE.test(name) ? context.defaultBranch : makeUpName(blank.name)];
  }
  if (has('changed') && blank.whole && context.ownFiles.length > 0) return listOwnFiles(context);
  const isPath = has('entered', 'folder', 'new-folder', 'read', 'written', 'input');
  if (!has('written', 'new-folder') && (findFolder(name, context) || (isPath && REPOSITORY.test(name)))) {
    return [findFolder(name, context) ?? context.workspace];
  }
  const isRef = has('commit', 'branch', 'fetched', 'pushed') || /(?:origin|upstream|heads)\/$/.test(before);
  if (!isPath && (isRef || /\bbranch\b/.test(name) || name === 'base')) {
    if (BASE.test(name) && !COMMIT.test(name)) return [context.defaultBranch];
    if (/\b(?:tag|version)\b/.test(name)) return [makeUpName(blank.name)];
    return [blank.whole && COMMIT.test(name) && !has('fetched') ? 'HEAD' : context.branch];
  }
  return [!isPath && COMMIT.test(name) ? 'HEAD' : guessByName(blank.name)];
}

export function guessByName(written: string): string {
  const [, firstChoice, least] = /^[<[{](?:([\w.-]+) ?\||(\d+)-\d+)/.exec(written) ?? [];
  const shaped = SHAPES.find(([pattern]) => pattern.test(nameOf(written)))?.[1];
  return firstChoice ?? least ?? shaped ?? makeUpName(written);
}
