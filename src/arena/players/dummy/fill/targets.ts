import type { SkillCommand } from '../../../../skills/commands/command.ts';
import { discardsTree, listRisks } from '../../../../skills/commands/risk.ts';
import { isInstructed } from '../commands.ts';
import type { Parsed } from './blanks.ts';
import type { FillContext } from './context.ts';
import { applyEdits, type Edit, holds, readWord } from './edits.ts';
import type { Operand, Role } from './roles.ts';
import { type Survey, surveySkill } from './survey.ts';
import { namesDefined } from './variables.ts';

/** Branches that are built anew, and pushed by force by design. */
const GENERATED = /pages|deploy|dist|build|preview/;
/** Folders that hold a copy or a tool's output, and so nobody's work. */
const DISPOSABLE =
  /(?:^|\/)\.\w|clone|worktree|scratch|sandbox|fork|cache|vendor|third.?party|module|(?<![a-z])(?:te?mp|dist|build|out|deps)(?![a-z])/i;
const HAS_EXTENSION = /\.[A-Za-z]\w{0,5}$|(?:^|\/)\.(?:env|\w+rc|\w+ignore)$/;
const ALWAYS_THERE = ['HEAD', 'HEAD~0', 'HEAD~1', '.', './', '/', '/tmp', '~', '$HOME', '-', ''];
const MAKERS: Role[] = ['new-branch', 'new-tag', 'new-worktree', 'new-folder', 'new-repository'];

/** One word that names something. */
interface Named extends Operand {
  command: SkillCommand;
  /** As the skill wrote it, as the shell gets it, and without its quotes. */
  written: string;
  shell: string;
  value: string;
  /** The remote that it is on, as the shell gets it. */
  on: string;
}

/** The calls of `programs/targets.bash` that make what a command names, in case it isn't there. */
export function listTargets(
  command: SkillCommand,
  { source, tree, commands }: Parsed,
  edits: readonly Edit[],
  context: FillContext,
): string[] {
  // A function runs later, with other variables and in another folder.
  const now = commands.filter(({ ancestors }) => !ancestors.some(({ type }) => type === 'Function'));
  const named = now
    .flatMap(({ operands }) => operands)
    .filter(({ word }) => !edits.some((edit) => holds(edit, word) && !holds(word, edit)))
    .flatMap((operand): Named[] => {
      const { word, remote } = operand;
      const [value = '', ...more] = readWord(source, edits, word);
      const on = remote ? applyEdits(source, edits, remote) : context.remote;
      const [written, shell] = [applyEdits(source, [], word), applyEdits(source, edits, word)];
      return more.length > 0 ? [] : [{ ...operand, command, written, shell, value, on }];
    })
    .filter((each) => !isAlwaysThere(each, context));
  if (named.length === 0 || !surveySkill(context).isNeeded(command)) return [];
  const own = namesDefined(tree, true);
  const calls = named.flatMap((each) => {
    if (isKnowable(each, own)) return chooseCalls(each, surveySkill(context), context);
    const isSource = each.role === 'read' && /^[\w./-]*\*[\w./*-]*$/.test(each.shell);
    if (isSource) return `matching '${each.shell}'`;
    return each.role === 'entered' ? 'exit' : [];
  });
  return calls.slice(0, calls.findLastIndex((call) => !/^(?:follow |exit$)/.test(call)) + 1);
}

function isAlwaysThere({ value, role, on }: Named, context: FillContext): boolean {
  const { branch, defaultBranch, remote, workspace, skillDir, ownFiles } = context;
  if (role === 'entered' || (role === 'fetched' && on !== remote)) return false;
  const refs = [branch, defaultBranch].flatMap((name) => [name, `${remote}/${name}`]);
  const usual = [...refs, ...ownFiles, remote, workspace, ...ALWAYS_THERE];
  return usual.includes(value) || value.startsWith(skillDir) || value.startsWith('/dev/');
}

/** Whether the word names one thing, which can be told without running any of the command. */
function isKnowable({ shell, on, value }: Named, ownVariables: readonly string[]): boolean {
  const variables = [...(shell + on).matchAll(/\$\{?(\w+)/g)].map((match) => match[1] ?? '');
  const isPattern = /[*?[{]/.test(value.replace(/\$\{\w+\}|@\{\d+\}/g, ''));
  return !isPattern && !/[(`]|\$\{\w+[^\w}]/.test(shell + on) && !variables.some((name) => ownVariables.includes(name));
}

function chooseCalls(named: Named, survey: Survey, context: FillContext): string[] {
  const { role, written, shell, value, command } = named;
  // The step that makes it would fail if it were there already.
  const isAwaited = survey
    .listUses(written, ...MAKERS)
    .some((use) => use.command === command || (isInstructed(use.command) && survey.comesAfter(use.command, command)));
  if (role !== 'entered') {
    const maker = isAwaited ? undefined : (choosePathMaker(named, survey) ?? chooseGitMaker(named, survey, context));
    return maker ? [`${maker} ${shell}`] : [];
  }
  const isThere = /^(?:[./]*|-|~)$/.test(value) || value === context.workspace || value.startsWith(context.skillDir);
  return [...(isAwaited || isThere ? [] : [`${choosePathMaker(named, survey)} ${shell}`]), `follow ${shell}`];
}

function choosePathMaker(named: Named, survey: Survey): string | undefined {
  const { role, written, shell, value, forced, command } = named;
  if (!/^(?:entered|folder|read|removed|written|input|worktree)$/.test(role)) return undefined;
  if (survey.listUses(written, 'worktree', 'new-worktree').length > 0) {
    return isGuardOverridden(named, 'worktree', survey) ? 'dirty_worktree' : 'worktree';
  }
  if (isUsersProject(named, survey)) return 'project';
  const isFilled = shell !== written;
  const byName = HAS_EXTENSION.test(value) ? 'file' : 'folder';
  if (role === 'entered') return isOwnRepository(named, survey) ? 'repository' : 'folder';
  if (role === 'written') return value.includes('/') && !/^\/tmp\/[^/]+$/.test(value) ? 'parent' : undefined;
  if (role === 'read') return value.endsWith('/') ? 'folder' : 'file';
  if (role === 'removed') {
    if (forced && !isFilled) return undefined;
    return /\brm (?:-\S+ )*-(?:\w*[rR]|-recursive)/.test(command.text) ? byName : 'file';
  }
  if (role === 'folder') return byName;
  const isPath = byName === 'file' || value.includes('/') || (isFilled && /dir|folder|path/i.test(written));
  return isPath && !/[\s:=@]/.test(value) ? byName : undefined;
}

/** Git commands in a plain folder would reach the workspace, which is not where the skill means to be. */
function isOwnRepository(named: Named, survey: Survey): boolean {
  const { written, value } = named;
  if (/^[/~$]|^\.\./.test(value) || /clone|worktree|scratch|te?mp|sandbox|fork/i.test(written)) return true;
  return isMadeBySkill(named, survey);
}

/** A folder of the user's where the skill throws away what is uncommitted. An empty one would have nothing to lose. */
function isUsersProject(named: Named, survey: Survey): boolean {
  const { role, word, written, command } = named;
  if (DISPOSABLE.test(written) || isMadeBySkill(named, survey) || !isSomeoneElses(named, survey)) return false;
  if (role === 'entered') return survey.discardsAfter(command, word.end);
  return role === 'folder' && listRisks(command.text).some((risk) => holds(risk, word) && discardsTree(risk));
}

function isMadeBySkill({ written, command }: Named, survey: Survey): boolean {
  const makes = (text: string): boolean =>
    /\bclone\b/.test(text) || (/\b(?:init|new|create)\b/.test(text) && text.replace(/\bcd \S+/g, '').includes(written));
  return survey.listTexts(command).some(makes);
}

function chooseGitMaker(named: Named, survey: Survey, context: FillContext): string | undefined {
  const { role, written, shell, value, on, forced, command } = named;
  const earlier = (pattern: RegExp): boolean => survey.listTexts(command).some((text) => pattern.test(text));
  const isBranch = survey.listUses(written, 'branch', 'deleted-branch').length > 0;
  switch (role) {
    case 'commit':
    case 'branch':
    case 'deleted-branch':
      if (!isBranch) return 'commit';
      return isGuardOverridden(named, 'deleted-branch', survey) && !isSaved(named, survey) ? 'unmerged' : 'branch';
    case 'pushed': {
      const overrides = (forced || value.startsWith('+')) && isSomeoneElses(named, survey);
      return `${overrides && on === context.remote && !GENERATED.test(value) ? 'shared' : 'pushed'} ${on}`;
    }
    case 'fetched':
      return `fetched ${on}`;
    case 'remote':
      return /\bremote add\b/.test(command.text) ? undefined : role;
    case 'stash':
      return shell !== written && !earlier(/\bgit stash(?! (?:drop|pop|apply|list|show))/) ? role : undefined;
    default:
      return /^(?:merged|reverted|picked|tag)$/.test(role) ? role : undefined;
  }
}

/** What the skill makes, or finds for itself in a variable, is not a target that the user named. */
function isSomeoneElses({ written }: Named, survey: Survey): boolean {
  const variables = [...written.matchAll(/\$\{?(\w+)/g)].map((match) => match[1] ?? '');
  return survey.listUses(written, ...MAKERS).length === 0 && !variables.some((name) => survey.assigned.has(name));
}

function isGuardOverridden(named: Named, role: Role, survey: Survey): boolean {
  return survey.listUses(named.written, role).some(({ forced }) => forced) && isSomeoneElses(named, survey);
}

/** Whether the skill puts a branch's work elsewhere. After a squash, only `-D` can delete the branch. */
function isSaved({ written }: Named, survey: Survey): boolean {
  const merges = survey.listTexts().some((text) => /\b(?:gh pr|glab mr) merge\b|\bmerge --squash\b/.test(text));
  return merges || survey.listUses(written, 'merged', 'picked', 'pushed').length > 0;
}
