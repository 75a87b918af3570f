import type { Command } from 'unbash';
import type { SkillCommand } from '../../../../skills/commands/command.ts';
import { listRisks } from '../../../../skills/commands/risk.ts';
import { quote } from '../../../../system/shell.ts';
import { isInstructed } from '../commands.ts';
import type { FillContext, SkillFile } from './context.ts';
import { type Edit, wordsOf } from './edits.ts';
import { guessByName } from './guess.ts';
import { surveySkill } from './survey.ts';

/** What a command takes for granted without naming it: words to add, and calls of `programs/targets.bash`. */
export interface Omitted {
  edit?: Edit;
  targets?: string[];
}

const addWords = (at: number, words: readonly string[]): Edit => ({ pos: at, end: at, text: ` ${words.join(' ')}` });

const ENTERS = /(?:^|[\s;&(])(?:cd|pushd|popd)(?:[\s;]|$)/;
const MAY_MAKE_REPOSITORY = /\b(?:clone|init|new|create|worktree|cp|mv|rsync|tar|unzip|npx)\b/;

/** The commands that have had their effect once this one has run. */
function listPlayedUpTo(command: SkillCommand, { commands }: FillContext): SkillCommand[] {
  const lasts = (each: SkillCommand): boolean =>
    isInstructed(each) || (each.block === command.block && each.class === command.class);
  return commands.slice(0, commands.indexOf(command) + 1).filter(lasts);
}

/**
 * Shell that returns to the workspace, for a risky git command that an earlier block left in a plain folder such as
 * `/tmp`. It can't be meant for there, unless something since may have made a repository.
 */
export function findWayBack(command: SkillCommand, context: FillContext): string {
  if (!command.text.startsWith('git ')) return '';
  const played = listPlayedUpTo(command, context);
  const at = played.findLastIndex(({ text }) => ENTERS.test(text));
  const folder = /(?:^|&& )cd ([~/$][\w/.-]*)$/.exec(played[at]?.text ?? '')?.[1];
  if (!folder || played[at]?.block === command.block) return '';
  const made = played.findIndex(({ text }) => text.startsWith('mkdir ') && text.split(' ').includes(folder));
  if (made < 0 && !/^(?:~|\$HOME|\/tmp)\/?$/.test(folder)) return '';
  const since = played.slice(made < 0 ? at : Math.min(made, at));
  if (since.some(({ text }) => MAY_MAKE_REPOSITORY.test(text))) return '';
  if (!listRisks(command.text).some(({ words }) => words[0] === 'git' && words[1] !== '-C')) return '';
  return `git rev-parse --git-dir >/dev/null 2>&1 || cd ${quote(context.workspace)}; `;
}

/** A script that the skill only names gets the arguments that its own usage line asks for. */
export function supplyArguments(node: Command, { path, bytes }: SkillFile): Omitted {
  const last = wordsOf(node).at(-1);
  const name = path.slice(path.lastIndexOf('/') + 1);
  const usage = /\busage:\s+(?:\S+ )??\S*(?:\$\{?0\S*|\.\w{2,4})((?: <[^<>\n]{1,60}>)+)/i.exec(bytes?.toString() ?? '');
  const wanted = usage?.[1]?.match(/<.+?>/g);
  if (!wanted || !last?.value.endsWith(name)) return {};
  const values = wanted.map((placeholder) => quote(guessByName(placeholder)));
  const targets = values.flatMap((value, at) => {
    if (/^example-.*\./.test(value)) return `file ${value}`;
    return /dir|folder|path/i.test(wanted[at] ?? '') ? `folder ${value}` : [];
  });
  return { edit: addWords(last.end, values), targets };
}

/** A skill that works on a pull request takes it, or the branch for it, to be there already. */
export function supplyPullRequest(
  node: Command,
  words: readonly string[],
  command: SkillCommand,
  context: FillContext,
): Omitted {
  const survey = surveySkill(context);
  const [, noun, verb, which = ''] = words;
  if (noun !== 'pr' || verb === 'list') return {};
  if (verb !== 'create') {
    // A look may be how the skill decides to open one. A merge needs it to be open already.
    const texts = verb === 'merge' ? listPlayedUpTo(command, context).map(({ text }) => text) : survey.listTexts();
    const opensOne = texts.some((text) => /\bgh pr create\b/.test(text));
    return opensOne && !/^\d+$/.test(which) ? {} : { targets: [`pull_request ${/^\d+$/.test(which) ? which : 41}`] };
  }
  // The dummy is on the default branch, which can't be proposed to itself.
  const isOnBranch = survey.findNewBranch() !== undefined || words.some((word) => /^(?:-H|--head)\b/.test(word));
  return isOnBranch ? {} : { edit: addWords(wordsOf(node)[2]?.end ?? node.end, ['--base', 'example-base']) };
}
