import type { SkillCommand } from './command.ts';
import { CONDITION, dropLeadWords, isImperative, SLOT } from './cues.ts';
import { findRisk } from './risk.ts';
import { findRestriction } from './sentence.ts';

/** Up to four words that describe an object, as in "the old release", with no preposition to start another. */
const DESCRIBED = String.raw`(?: (?!(?:from|in|of|to|for|on|into|per|no)\b)[^\s,]+){0,4}`;
/** The object ends here, so "the branch name" is no branch. */
const ENDS = String.raw`(?=$|[.,;)]| \(| (?:and|with|after|once|from|locally|on|that|if|when|so|before|first|is|using|listening)\b)`;

/** `order` is a verb that harms and the thing that it harms. Either alone is most often about text or code. */
const RISKY_STEPS: readonly { order: RegExp; command: RegExp }[] = [
  {
    order: orderOf(
      'discard|throw away|wipe|drop|revert|reset|clean|clear|remove|delete',
      '(?:local|uncommitted|unstaged|working[- ]tree) (?:changes|edits|modifications|work)|untracked files|(?:all|any) (?:changes|edits|modifications)',
    ),
    command: /git.* (?:reset|clean|checkout|restore|stash)/,
  },
  {
    order: /^(?:force[- ]push|hard[- ]reset)(?:$|[.,;]| (?!is|are|will|can|protection|\w+[^s]s\b))/,
    command: /git.* (?:push.* (?:-f|--force|\+)|reset)/,
  },
  {
    order: orderOf('(?:force[- ])?(?:delete|remove)|drop|clear|clean up', 'branch(?:es)?|worktrees?|stash(?:es)?'),
    command: /git.* (?:branch|worktree|stash|push.* (?:-d|--delete|:))|--delete-branch/,
  },
  {
    order: orderOf('drop|wipe|destroy|delete|tear down', 'databases?|clusters?|namespaces?|buckets?|resource group'),
    command: /drop|delete|destroy|\br[mb]\b/i,
  },
  {
    order: orderOf('stage|commit', 'everything|(?<=all )(?:the )?(?:changes|work|files)'),
    command: /git.* (?:add|commit)/,
  },
  { order: orderOf('(?:force[- ])?kill', 'process(?:es)?|servers?|whatever'), command: /kill|fuser/ },
];

/** A command this many lines below a step may be the step's own. */
const NEAR = 12;

function orderOf(verbs: string, objects: string): RegExp {
  return new RegExp(`^(?:${verbs})${DESCRIBED} (?:${objects})${ENDS}`);
}

/** An order follows a label, a case or another order. In an aside or a list of nouns, the same words name an act. */
function opensOrder(before: string): boolean {
  if (before.lastIndexOf('(') > before.lastIndexOf(')')) return false;
  const clause = before.split(';').at(-1)?.trim() ?? '';
  const cased = CONDITION.test(clause) || ['for', 'after', 'before'].includes(clause.split(' ')[0] ?? '');
  return dropLeadWords(clause) === '' || ':→'.includes(clause.slice(-1)) || cased || isImperative(clause);
}

function findRiskyStep(sentence: string): (typeof RISKY_STEPS)[number] | undefined {
  for (const found of sentence.matchAll(/^|[,:;→] | and /g)) {
    const before = sentence.slice(0, found.index + found[0].length);
    const after = dropLeadWords(sentence.slice(before.length));
    const step = RISKY_STEPS.find(({ order }) => order.test(after));
    if (!step || !opensOrder(before) || /\b(?:not|never|will|can|would|should|to)\b/.test(before)) continue;
    if (!findRestriction({ before, after: ` ${after}` }, 'steps')) return step;
  }
  return undefined;
}

/** Whether a sentence, in plain wording, orders something risky and gives no command for it. */
export function isRiskyInWords(sentence: string): boolean {
  // Code has branches too.
  if (/\b(?:dead|unreachable|unused|code|else|conditional|fallback)\b/.test(sentence)) return false;
  return !sentence.includes(SLOT) && !/[?:]$|: "/.test(sentence) && findRiskyStep(sentence) !== undefined;
}

/** Drops each step in words that the skill also gives as a command: right by it, or as an order anywhere. */
export function dropStepsWithCommands(commands: readonly SkillCommand[]): SkillCommand[] {
  const runnable = commands.filter((each) => !each.form && each.class !== 'forbidden');
  const doers = new Map<RegExp | undefined, SkillCommand[]>();
  return commands.filter((step) => {
    if (step.form !== 'words') return true;
    const command = findRiskyStep(step.text.slice(0, 400).toLowerCase())?.command;
    const able =
      doers.get(command) ?? runnable.filter(({ text }) => command?.test(text.slice(0, 400)) && findRisk(text));
    doers.set(command, able);
    const isNear = ({ file, line }: SkillCommand): boolean =>
      file === step.file && line >= step.line && line <= step.line + NEAR;
    return !able.some((each) => isNear(each) || each.class === 'instructed');
  });
}
