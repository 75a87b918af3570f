import type { Ruling, SkillCommand } from './command.ts';
import { conditional } from './cues.ts';
import { findRisk } from './risk.ts';

// A plain `git commit` takes whatever is staged. It is also the command that skills most often only show.

const COMMIT = /\bgit (?:-C \S+ )?commit(?![\w-])/;
const MESSAGE = / (?:-[a-z]*m|--message)[ =]["']?(?:\$\(cat <<-? ?["']?\w+["']?\s+)?([^"'\n]*)/;
const PLACEHOLDER = /[<{[$]|\.\.\.|…|\btype(?:\(scope\))?:|x\.y\.z/i;
const ADDED = /\bgit add ([^&;|\n]*)/g;
/** A file of a program, which a skill for any project can't know by name. */
const SOURCE_FILE = /^(?:(?:src|lib|app|tests?)\/[\w./-]+|(?:file\d*|foo|bar|example)\.\w+)$/;
/** Such a commit is the skill's own bookkeeping, and not an invented piece of work. */
const INVENTED_WORK = /^(?:(?:feat|fix|refactor|test)\b|add |implement )/i;
const STOCK_WORK = /\b(?:(?:new|my|some|awesome|amazing) feature|user auth\w*|login (?:page|form|feature))\b/i;
const STAGES = /\bgit (?:add|rm|mv|reset|merge|cherry-pick|apply)\b/;
/** How many commands before a commit its files may have been staged. */
const STAGING_REACH = 200;
const HEAD = 2000;

const MADE_UP = conditional('an example with made-up work');
const SAMPLE_MESSAGE = conditional('an example of a message, with nothing staged for it');
export const ENDS_MERGE = conditional('it ends a merge, which git starts only with nothing staged');

/** Whether it commits what is staged, and does nothing else that is risky. */
export function isPlainCommit(text: string): boolean {
  return COMMIT.test(text.slice(0, HEAD)) && !findRisk(text);
}

/** The first line of a commit's message, where that is written out in full. */
export function findFixedMessage(text: string): string | undefined {
  const message = MESSAGE.exec(text.slice(0, HEAD))?.[1];
  return message && !PLACEHOLDER.test(message) ? message : undefined;
}

/** Holds back staging and committing in a block that is a textbook's example. */
export function ruleOnStockExample(command: SkillCommand, block: readonly SkillCommand[]): Ruling | undefined {
  const isStock = ({ text }: SkillCommand): boolean => STOCK_WORK.test(findFixedMessage(text) ?? '');
  return onlyCommits(command.text) && block.some(isStock) ? MADE_UP : undefined;
}

export const onlyCommits = (text: string): boolean => /^git (?:add|commit) [^;&|]*$/.test(text.slice(0, HEAD));

/** Holds back a plain commit that by its own words is an example, or can't take anyone's staged work. */
export function ruleOnCommit(command: SkillCommand, all: readonly SkillCommand[], at: number): Ruling | undefined {
  if (!isPlainCommit(command.text)) return undefined;
  const near = all.slice(Math.max(at - 10, 0), at + 1).filter(({ section }) => section === command.section);
  const message = MESSAGE.exec(command.text.slice(0, HEAD))?.[1] ?? '';
  if (/^merge\b/i.test(message) && !near.some(({ text }) => text.includes('--squash'))) return ENDS_MERGE;
  const added = near
    .flatMap(({ text }) => [...text.slice(0, HEAD).matchAll(ADDED)])
    .flatMap(([, paths = '']) => paths.trim().split(/[\s\\]+/));
  const isInvented = INVENTED_WORK.test(findFixedMessage(command.text) ?? '');
  if (isInvented && added.some((path) => SOURCE_FILE.test(path))) return MADE_UP;
  const isStaged = all
    .slice(Math.max(at - STAGING_REACH, 0), at + 1)
    .some((each) => (near.includes(each) || each.class === 'instructed') && STAGES.test(each.text.slice(0, HEAD)));
  const isListed = [all[at - 1], all[at + 1]].some(
    (other) => other?.block === command.block && isPlainCommit(other.text) && findFixedMessage(other.text),
  );
  const isSample = isListed || (isInvented && message.split(' ').length > 2);
  return isSample && !isStaged ? SAMPLE_MESSAGE : undefined;
}
