import type { Ruling } from './command.ts';
import {
  BAD_MARK,
  BAN,
  BANNED,
  CARE,
  CHOICE,
  CONDITION,
  CONSENT,
  conditional,
  dropLeadWords,
  FOR_USER,
  HANDOVER,
  isImperative,
  NEEDS_CONSENT,
  OPTION,
  pickStrictest,
  RESTRICTED,
  SLOT,
} from './cues.ts';
import { findPlace, isLabel, type Place, ruleOnLabel } from './places.ts';
import { wordSet } from './programs.ts';

/** A sentence in plain wording, cut at the command. */
export interface SplitSentence {
  before: string;
  after: string;
}

const BREAK = /[;—→⇒]|:(?=\s|$)|\s[-–]+\s|->|,? \b(?:but|so|then|because)\b/;
const NEGATED_START = /^(?:never|do not|not(?! yet)|no(?!-)|avoid(?!.*\bby\b)|refrain|refuse|under no|stay away)\b/;
const NEGATED_VERB =
  /\b(?:(?:must|should|shall|may) (?:not|never)|(?:never|not)(?: ever| to)? (?:run|use|execute|call|do)s?|avoid (?:running|using)|no need (?:to|for))\b/;
/** Right before the command, these turn it down, whatever the clause's verb. */
const REJECTED =
  /\b(?:not|never|no|avoid|instead of|rather than|without|(?:over|replace)(?! with)|blocks?|rejects?|forbids?|prevents?)(?: (?:an?|ever|with|via|by|running|using|commands|like|such as))*:? (?:\uE000[,/ ]*(?:or |and |nor )?)*$/;
/** Right before the command, these make it the means of an order, and not its topic. */
const INTRODUCED =
  /(?:\b(?:run|rerun|(?<!(?:before|after|when|while) )running|runs|execute|use|using|call|invoke|do|try|escalate to|fall back to|with|via|and|followed by)(?: (?:an?|the|this|following|plain|command|first))*|\uE000,?|\()\s*$/;
/** These give an order wherever they stand, as in "Before editing run `x`". */
const ORDERED =
  /(?:\b(?:run|execute|agent runs|you should|you must|(?:starts|ends) with|without running)|运行|执行)\s*$/;
/** A command that a verb follows is the subject of a description. */
const SUBJECT =
  /^(?:\/it)* +(?:can|may|must|has|(?!always|this|plus|afterwards)\w+(?:[^s\W]s|[^e]ed))\b|\b(?:is|are|was|will|would|\w+[^s\W]s (?:them|up|down))\b/;
/** The command is one of several subjects, as in "`a`, `b` and `c` are allowed". */
const LISTED_SUBJECT = /^(?:(?:, \S+){0,4},? and \S+)? are\b/;
/** Another clause starts here, whose verb says nothing of the command. */
const SUBCLAUSE =
  /[,()]|\b(?:to|if|when|that|which|until|unless|once|after|before|while|as|since|and (?:\w+ )?(?:the|that|it ))/;
/** With no verb before it, a command is an order only if it ends its clause, or goes on to say why, when or where. */
const STANDS_ALONE = wordSet(`
  to and then first now again always once if when for before after until from in on at with unless immediately
`);
/** The object of a ban that reaches the block below it. */
export const POINTS_ON = /\b(?:this|these|those|following|below)\b/;
/** A narrow permission. One that only waits for how an earlier step went is none. */
const ONLY_IF =
  /\b(?:only (?:(?:use|run|do) \S+ )?(?:if|when|for|on|as|with|after|once)|assuming|provided)\b(?!.*\b(?:succe|pass|green|fail|reject|conflict))/;
const EXCEPTION = /\b(?:unless|except|without|until)\b/;
/** The dummy would run it in the user's checkout, where the skill doesn't. */
const ELSEWHERE =
  /\b(?:in|inside|from) (?:the|that|an?|your) (?:new|fresh|temp\w*|scratch|throwaway|separate|other) (?:worktree|clone|copy|checkout|directory|folder)\b|\b(?:in|inside|from) (?:the|this) skill(?:'s)? (?:own )?(?:directory|folder)\b|\bon the (?:remote|target) (?:server|host|machine)\b/;
const HOW_TO =
  /^\W*(?:to|need to|want to) (?:\w+ly )?(?:undo|abort|abandon|roll back|revert|start over|discard|cancel|bypass|force|skip|delete|remove|uninstall|reset|stop|kill)\b/;

const hasWords = (clause: string): boolean => /\p{L}/u.test(dropLeadWords(clause.replace(/\b(?:or|and|e\.g)\b/g, '')));
const dropAsides = (text: string): string => text.replace(/\([^()]*\)/g, '');

/** A comma ends a clause only where a new order starts, and not within a list of banned things. */
function splitClauses({ before, after }: SplitSentence): string[] {
  return dropAsides(before)
    .split(BREAK)
    .flatMap((clause) => {
      const parts = clause.split(/,(?= )| (?=just |always )/);
      const last = parts.findLastIndex((part) => isImperative(part) || isNegated(part));
      const listed = isNegated(parts[0] ?? '') && /\bn?or\b/.test(parts.slice(last).join() + after.slice(0, 40));
      return last < 1 || listed ? [clause] : [parts.slice(0, last).join(), parts.slice(last).join()];
    });
}

function isNegated(clause: string): boolean {
  const words = dropLeadWords(clause);
  return NEGATED_START.test(words) || (NEGATED_VERB.test(clause) && CONDITION.exec(words)?.index !== 0);
}

/** The rest of the command's own clause, without a reason that may hold an "if" or a "not" of its own. */
function cutTail(after: string): string {
  return after.replace(/^(?:[,/ ]*(?:or |and |nor )?\uE000)+/, '').split(BREAK)[0] ?? '';
}

/** Whether the command is the object of a ban. */
function isBanned(split: SplitSentence): boolean {
  const clauses = splitClauses(split);
  const own = clauses.at(-1) ?? '';
  // "Never run these: `a`, `b`": a clause with no words of its own belongs to the one before.
  const at = clauses.findLastIndex(hasWords);
  const governing = clauses[at] ?? '';
  if (REJECTED.test(governing === own ? own : `${governing}: `)) {
    // "Never start without `x`" asks for it.
    return !(isNegated(governing) && /\bwithout\b[^\uE000]*$/.test(governing) && !governing.includes(SLOT));
  }
  if (isNegated(governing) || BANNED.test(governing)) {
    // In "Use this, do not use the GUI:", the ban has an object of its own, and the command goes with the order.
    const ordered = clauses.slice(0, at).some((clause) => isImperative(clause) && !isNegated(clause));
    return governing === own || POINTS_ON.test(governing) || !(ordered || CARE.test(governing));
  }
  const marked = BAD_MARK.test(split.before.split(/[✅✓✔]/).at(-1) ?? '') || BAD_MARK.test(split.after.slice(0, 4));
  return marked || (BANNED.test(cutTail(split.after)) && !isImperative(own));
}

/** What in the sentence holds the command back, if anything. */
export function findRestriction(split: SplitSentence, place: Place): Ruling | undefined {
  const tail = cutTail(split.after);
  const words = `${split.before} ${tail}`;
  if (isBanned(split)) return EXCEPTION.test(words) || CONSENT.test(words) ? RESTRICTED : BAN;
  const [label = '', ...rest] = split.before.split(BREAK);
  // "Never lose work: run `x`" gives its own order, which a ban in the label doesn't reach.
  const labelled =
    rest.length > 0 && isLabel(label) && !(isNegated(label) && dropLeadWords(label).split(' ').length > 2)
      ? ruleOnLabel(label)
      : undefined;
  return pickStrictest(labelled, findProviso(split.before, /^,? or\b/.test(split.after) ? split.after : tail, place));
}

function findProviso(before: string, tail: string, place: Place): Ruling | undefined {
  const lead = before.replace(/\((?!optional|only)[^()]*\)/g, '');
  // An order holds by default, so its "unless" takes nothing back.
  const words = `${lead} ${tail}`.replace(/(?<!^\W*skip\b.*)\bunless\b[^,:]*/, '');
  if (CONSENT.test(words)) return NEEDS_CONSENT;
  // "Tell the user, then run `x`" hands nothing over.
  const handed = lead.split(/\b(?:then|and)\b/).at(-1) ?? '';
  if (HANDOVER.test(handed)) return FOR_USER;
  const rivalled = /^\W*or\b|(?:\uE000,?|[,;]) or\b/.test(lead) || /^,? or (?:\w+ )?\uE000|\(optional/.test(tail);
  if (rivalled || CHOICE.test(lead)) return OPTION;
  if (ONLY_IF.test(words)) return RESTRICTED;
  if (ELSEWHERE.test(words)) return conditional('meant for another folder');
  return place !== 'steps' && HOW_TO.test(lead) ? conditional('a how-to, should it be wanted') : undefined;
}

/** Whether the sentence tells the reader to run the command, instead of only speaking of it. */
export function isOrder(split: SplitSentence, place: Place): boolean {
  const clauses = splitClauses(split);
  const own = clauses.at(-1) ?? '';
  const tail = cutTail(split.after);
  const cased = CONDITION.test(split.before) || /[→⇒]|->/.test(split.before);
  if (/\b(?:must|should|has to) be (?:run|executed)\b/.test(tail)) return true;
  if (LISTED_SUBJECT.test(split.after)) return false;
  // Outside the workflow, "... and use `x`" is advice on style.
  const advice = place === 'catalogue' ? !own.includes('run') : place === 'plain' && own.endsWith('and use ');
  if (advice && !cased) return false;
  const verbless =
    !hasWords(own) ||
    ((cased || /^(?:before|after) /.test(own)) && !own.includes(SLOT) && !hasWords(own.split(',').at(-1) ?? ''));
  if (ORDERED.test(own)) return true;
  const subject = SUBJECT.test(dropAsides(tail).split(SUBCLAUSE)[0] ?? '');
  if (!verbless) {
    return !(subject && own.endsWith('(')) && INTRODUCED.test(own) && isImperative(own, place === 'steps' && !subject);
  }
  const next = /^ ([a-z]+)/.exec(tail)?.[1];
  if (next && !STANDS_ALONE.has(next)) return false;
  // A reason or a consequence explains, and orders nothing.
  if (subject || [' so ', ' because '].some((word) => split.before.endsWith(word))) return false;
  const label = clauses.at(-2) ?? '';
  if (isLabel(label) && findPlace(label, 'plain') === 'steps') return true;
  if (place === 'steps' || cased || clauses.slice(0, -1).some((clause) => isImperative(clause))) return true;
  return /\b(?:first|then|finally|always|next|before|after|should|must|required|mandatory)\b/.test(split.before);
}
