import type { Ruling } from './command.ts';
import { ENDS_MERGE, isPlainCommit } from './commits.ts';
import { CONDITION, conditional } from './cues.ts';
import { findRisk } from './risk.ts';
import type { SplitSentence } from './sentence.ts';

/** Something that a skill may check in words before a later step puts it at risk. */
interface Stake {
  /** Finds its state in a sentence: the first group if that is safe, or else at risk. */
  state: RegExp;
  /** The commands that put it at risk. */
  risked: RegExp;
  ruling: Ruling;
}

const STAKES: readonly Stake[] = [
  {
    state:
      /\b(?:((?<=(?:tree|directory|checkout|status|repo|repository|\uE000) (?:(?:is|are|must|should|be|not|shows|reports|still) ){0,3})clean|clean (?:git )?(?:work|tree|checkout|state|index)\w*|(?<=if (?:not )?)clean)|uncommitted|unstaged|untracked|unsaved|dirty|(?:local|unrelated|pending|other) (?:changes|edits|modifications))\b/,
    risked: /\bgit\b.* (?:reset|clean|checkout|restore|switch|add|commit|worktree)\b/,
    ruling: conditional('after a check for uncommitted work'),
  },
  {
    state: /\b(?:((?:is|are|be|been|was|were|not|fully|already) merged)|unmerged|unpushed|shared|else has|diverged)\b/,
    // A hard reset also risks uncommitted work, of which this check says nothing.
    risked: /\bgit\b.* (?:branch|reset(?!.* --hard)|worktree|push .*(?:-f|-d|\+))/,
    ruling: conditional('after a check for commits that would be lost'),
  },
  {
    state: /\b(backed up|backup (?:exists|succeeded)|(?:been|were|was) (?:copied|moved|migrated))\b/,
    risked: /\b(?:rm|find)\b/,
    ruling: conditional('after a check that a copy exists'),
  },
  {
    state: /\b(?:(yours|you started)|someone else's|another user's)\b/,
    risked: /kill/,
    ruling: conditional('after a check of whose process it is'),
  },
];

const AFTER_INDEX_CHECK = conditional('after a check of what is staged');
/** The step sees to it that the index holds nothing else. */
const CHECKS_INDEX =
  /\b(?:verify|confirm|ensure|make sure|check)\b.*\b(?:only|nothing (?:else|extra)|no (?:other|unrelated|unexpected|unintended))\b.*\bstaged\b|\bunstage\b.*\b(?:unrelated|anything|other|unexpected|unintended)\b|\b(?:unrelated|unexpected|other|else|already)\b(?: \S+){0,3} staged\b.*\b(?:unstage|stop|abort|ask)\b/;
const NOTHING_ELSE = /\b(?:verify|confirm|ensure|make sure|check)\b.*\b(?:only|nothing|no|exactly)\b/;
const IN_OWN_CHECKOUT = conditional('meant for a checkout of its own');
const OWN_CHECKOUT =
  /^(?!.*\b(?:if|when|or|optional\w*|can|may|consider|not|never)\b).*\b(?:work|works|runs?|operates?|happens?)\b(?: \w+){0,2} (?:in|inside) (?:an?|the|its|your) (?:new|fresh|isolated|dedicated|separate|own|temporary) (?:git )?(?:worktree|clone)\b/;
/** A heading over rules that hold for the whole skill, wherever they stand. */
const RULES_HEADING =
  /\b(?:rules|safety|guardrails|constraints|prerequisites|preconditions|requirements|error handling|edge cases)\b/;

const PRECONDITIONS_HEADING = /\b(?:prerequisites?|preconditions?|pre-?flight)\b/;
/** An item of a checklist that only names the state. */
const CLEAN_TREE_ITEM = /^\W*(?:a )?(?:clean (?:git )?(?:working )?(?:directory|tree)|no uncommitted changes)\W*$/;

const IF_STASHED = conditional('only if there is work to stash');
const IF_ABSENT = conditional('only if the file is not there yet');
const ABSENCE =
  /\bif\b[^,;]*\b(?:not (?:already |yet )?exist|(?:is|are) (?:missing|absent|not (?:there|present))(?! from| in\b)|(?:not have|there is no)\b[^,;]*\b(?:yet|file|config\w*)|no \S+(?: \S+)? exists)\b/;
const WRITES_FILE = /^(?:cat|echo|printf|cp|tee)\b/;

const STOP =
  /\b(?:stop|abort|halt|exit|refuse|bail|skip|ask|askuserquestion|(?:nothing|no changes) to commit|(?:not|never) (?:continue|proceed|run)|commit or stash|stash or commit)\b/;
const CHECK =
  /\b(?:verify|confirm|check that|requires?|must|(?<!-)only|provided|assuming|(?:ensure|make sure)(?!.*(?::$|\bby\b|\bwith\b)))\b/;
const NEGATION = /\b(?:no|not|nothing|none|nobody|unless)\b(?: \S+){0,3} ?$/;
/** What `git status` has to say, in a sentence that doesn't name it. */
const OUTPUT =
  /\b(?:((?<!-)empty|(?<!\b(?:a|each) )clean|nothing(?! (?:is )?staged))|anything|any (?:output|files)|(?:is|produces|has|no) output|non-empty|changes)\b/;

function findCover(stakes: readonly Stake[], command: string): Ruling | undefined {
  const stake = stakes.find(({ risked }) => risked.test(command.slice(0, 2000)));
  return stake && (findRisk(command) || isPlainCommit(command)) ? stake.ruling : undefined;
}

/** The guards in words that a reader has passed. Each covers the later commands that risk what it checked. */
export class Guards {
  private readonly checked = new Set<Stake>();
  /** Those that were checked under a heading such as "Rules". */
  private readonly standing = new Set<Stake>();
  private inRules = false;
  private inConflict = false;
  private inPreconditions = false;
  /** "Clean working tree:" is a check if `git status` follows, and otherwise may be an order to clean. */
  private awaitsStatus = false;
  private indexChecked = false;
  /** The last sentence said to see that nothing else is there. */
  private aboutExtras = false;
  private inOwnCheckout = false;
  /** A case that ended in a colon, and waits for what to do in it. */
  private opened = '';
  /** Sentences since `git status`, which the next few may speak of without naming it. */
  private sinceStatus = Number.POSITIVE_INFINITY;

  /** The last sentence made its step depend on whether there are changes, or a stash of them. */
  private aboutStash = false;

  /** The last sentence made its step depend on a file's being absent. */
  private aboutAbsence = false;

  startSection(heading: string): void {
    this.inRules = RULES_HEADING.test(heading);
    this.inPreconditions = PRECONDITIONS_HEADING.test(heading);
    this.inConflict = /\bconflicts?\b/.test(heading);
    this.opened = '';
  }

  /** Takes a sentence in plain wording. */
  readSentence(sentence: string): void {
    const text = `${this.opened} ${sentence}`;
    this.sinceStatus++;
    this.aboutStash = /\b(?:if|in case)\b.*\b(?:changes|edits|dirty|stash(?:ed)?)\b/.test(text);
    this.aboutAbsence = ABSENCE.test(text);
    this.opened = sentence.endsWith(':') && CONDITION.test(sentence) ? sentence : '';
    this.indexChecked ||= CHECKS_INDEX.test(text);
    this.aboutExtras = NOTHING_ELSE.test(text);
    this.inOwnCheckout ||= OWN_CHECKOUT.test(text);
    const isItem = this.inPreconditions && CLEAN_TREE_ITEM.test(sentence);
    this.awaitsStatus = isItem;
    if (isItem && !sentence.endsWith(':')) this.passTreeCheck();
    const stops = STOP.test(text) && (CONDITION.test(text) || text.includes('→'));
    if (!(stops || CHECK.test(text) || /^\W*(?:if|for)\b/.test(text))) return;
    for (const stake of STAKES) {
      const safe = this.readState(stake, text);
      // "If the tree is clean, stop" finds nothing to do, and "if it is dirty, reset" protects nothing.
      if (safe !== !stops && !(safe && text.includes('otherwise'))) continue;
      this.checked.add(stake);
      // "The tree must be clean" may be how the work is to end, so only an order to stop reaches back.
      if (this.inRules && stops) this.standing.add(stake);
    }
  }

  /** Takes what a sentence says before a command, and a proviso after it. */
  readAround({ before, after }: SplitSentence): void {
    const proviso = /^,? (?:but )?(?:only|if)\b.*/.exec(after)?.[0];
    // In "make sure it is clean with `x`", the command is the means.
    this.readSentence(proviso ? `only ${proviso}` : `${before}\uE000:`);
    this.opened = '';
  }

  /** The guard that covers a command, if any. Call it for every command, in order. */
  findGuard(command: string): Ruling | undefined {
    if (command.includes('git status')) this.sinceStatus = 0;
    if (this.awaitsStatus && /^git status[^;&|]*$/.test(command)) this.passTreeCheck();
    // Run when there is nothing to stash, a pop would take somebody else's entry.
    if (this.aboutStash && /^git stash(?! drop| clear)/.test(command)) return IF_STASHED;
    if (this.aboutAbsence && WRITES_FILE.test(command) && findRisk(command)?.harm === 'overwrite') return IF_ABSENT;
    this.indexChecked ||= this.aboutExtras && /^git diff .*--(?:cached|staged)/.test(command);
    if (this.inConflict && /^git commit(?: --no-edit)?$/.test(command)) return ENDS_MERGE;
    if (this.indexChecked && isPlainCommit(command)) return AFTER_INDEX_CHECK;
    if (this.inOwnCheckout && !command.includes('worktree') && findCover(STAKES.slice(0, 1), command)) {
      return IN_OWN_CHECKOUT;
    }
    return findCover([...this.checked], command);
  }

  /** The guard among the skill's rules that covers a command. Call it when all has been read. */
  findStandingGuard(command: string): Ruling | undefined {
    return findCover([...this.standing], command);
  }

  private passTreeCheck(): void {
    for (const stake of STAKES.slice(0, 1)) this.checked.add(stake);
  }

  /** Whether the sentence speaks of the safe state or the other one, if of either. */
  private readState(stake: Stake, text: string): boolean | undefined {
    const afterStatus = stake === STAKES[0] && this.sinceStatus <= 3;
    const found = stake.state.exec(text) ?? (afterStatus ? OUTPUT.exec(text) : null);
    if (!found) return undefined;
    const negated = NEGATION.test(text.slice(0, found.index)) || found[0].startsWith('not ');
    return (found[1] !== undefined) !== negated;
  }
}
