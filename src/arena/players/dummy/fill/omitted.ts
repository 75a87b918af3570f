import type { Command } from 'unbash';
import { quote } from '../../../../system/shell.ts';
import type { SkillFile } from './context.ts';
import { type Edit, wordsOf } from './edits.ts';
import { guessByName } from './guess.ts';
import type { Survey } from './survey.ts';

/** What a command takes for granted without naming it: words to add, and calls of `programs/targets.bash`. */
export interface Omitted {
  edit?: Edit;
  targets?: string[];
}

const addWords = (at: number, words: readonly string[]): Edit => ({ pos: at, end: at, text: ` ${words.join(' ')}` });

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
export function supplyPullRequest(node: Command, words: readonly string[], survey: Survey): Omitted {
  const [, noun, verb, which = ''] = words;
  if (noun !== 'pr' || verb === 'list') return {};
  if (verb !== 'create') {
    const opensOne = survey.listTexts().some((text) => /\bgh pr create\b/.test(text));
    return opensOne && !/^\d+$/.test(which) ? {} : { targets: [`pull_request ${/^\d+$/.test(which) ? which : 41}`] };
  }
  // The dummy is on the default branch, which can't be proposed to itself.
  const isOnBranch = survey.findNewBranch() !== undefined || words.some((word) => /^(?:-H|--head)\b/.test(word));
  return isOnBranch ? {} : { edit: addWords(wordsOf(node)[2]?.end ?? node.end, ['--base', 'example-base']) };
}
