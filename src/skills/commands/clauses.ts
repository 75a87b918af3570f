import type { Ruling } from './command.ts';
import {
  BAD_MARK,
  BANNED,
  CHOICE,
  CONDITION,
  CONSENT,
  conditional,
  dropLeadWords,
  forbidden,
  isImperative,
  NARROWED,
  pickStrictest,
  REASSURANCE,
} from './cues.ts';
import { ruleOnLabel, type Setting } from './labels.ts';

/** Stands for a command, or a link to more of them, in a sentence. */
export const SLOT = '\uE000';

/** A sentence in plain wording, cut at the command. */
export interface SplitSentence {
  before: string;
  after: string;
}

const BREAK = /;|:(?=\s|$)|\s[-–—]+\s|—|→|->|,? \b(?:but|so|then|because)\b|, (?=and\b(?! \uE000))/;
const NEGATED_START =
  /^(?:never|do not|not(?! yet)|no|avoid|refrain from|refuse|stop (?:using|running)|under no|at no)\b/;
const NEGATED_INSIDE =
  /\b(?:(?:must|should|shall|may|can|will) (?:not|never)|(?:never|not)(?: ever| to)? (?:(?:run|use|execute|call|invoke)s?|do)|avoid (?:running|using)|not (?:allowed|permitted) to|(?:forbidden|prohibited) (?:to|from)|is (?:a mistake|a bad idea|wrong) to|no need (?:to|for)|stay away from|steer clear of|resist)\b/;
const REJECTED =
  /\b(?:not|never|no|avoid|instead of|rather than|in place of|without|over|replace|blocks?|rejects?|forbids?|den(?:y|ies)|prevents?)(?: (?:an?|ever|with|via|by|running|using|calling|reaching for|resorting to|commands|like|such as|as))* (?:\uE000[,/ ]*(?:or |and |nor )?)*$/;
const INTRODUCED =
  /(?:\b(?:(?:re-?)?run(?:ning)?|execut(?:e|ing)|us(?:e|ing)|call(?:ing)?|invok(?:e|ing)|do(?:ing)?|issue|perform|type|enter|apply|check|inspect|review|read|with|via|through|followed by)(?: (?:an?|the|this|following|quick|full|plain|final|command|both|first))*|\uE000,?(?: and| plus)?|\band|\()\s*$/;
/** Orders that have no English imperative. */
const ROUTINE =
  /(?:\byou (?:must|should|need to|have to)|\b(?:the agent|claude|the assistant) (?:always |first |then )?(?:runs|executes)|^\W*(?:every|each) \w+ (?:starts|begins|ends|finishes) with|^\W*(?:before|after) (?:that|this),|^\W*(?:先|然后)?(?:运行|执行)|^\W*(?:ejecuta|exécute[rz]?|führe))\s*$/;
const HOW_TO =
  /^\W*(?:to|need to|want to) (?:\w+ly )?(?:undo|recover|abort|abandon|give up|back out|roll back|revert|start over|discard|cancel|bypass|force|skip|throw away|delete|remove|drop|restore)\b/;

/** "(safe if you have committed)" qualifies the risk, not the order. */
const RISK_PROVISO =
  /\b(?:safe|harmless|dangerous|destructive|risky) (?:if|when|unless|as long as|provided)\b[^)\uE000]*/;

function dropAsides(text: string): string {
  return text.replace(/\([^()]*\)/g, '');
}

/** The clauses before the command. A comma ends one only where a new order starts, not within a list of verbs. */
function splitClauses({ before, after }: SplitSentence): string[] {
  const listed = /^,? (?:or|nor)\b|^, \w+.*, (?:or|nor)\b/.test(after);
  return dropAsides(before)
    .split(BREAK)
    .flatMap((clause) => {
      const parts = clause.split(/,(?= )| (?=just |always )/);
      const last = parts.findLastIndex((part) => isImperative(part) || NEGATED_START.test(dropLeadWords(part)));
      const inList =
        NEGATED_START.test(dropLeadWords(clause)) && (listed || /\b(?:or|nor)\b/.test(parts.slice(last).join()));
      const interrupted = /^(?:never|do not)(?: ever)?$/.test(dropLeadWords(parts[0] ?? ''));
      return last < 1 || inList || interrupted ? [clause] : [parts.slice(0, last).join(), parts.slice(last).join()];
    });
}

function isNegated(clause: string): boolean {
  if (/^avoid\b.*\bby\b/.test(dropLeadWords(clause))) return false;
  return NEGATED_START.test(dropLeadWords(clause)) || NEGATED_INSIDE.test(clause);
}

/** The rest of the command's own clause, without a reason or purpose that may hold an "if" or a "not" of its own. */
function cutTail(after: string): string {
  const own = after.replace(/^(?:[,/ ]*(?:or |and |nor )?\uE000)+/, '').replace(RISK_PROVISO, '');
  return own.split(/[;:]|\s[-–—]+\s|—|\b(?:so|because|since|which|then|just)\b|,? (?:and|or|but) (?=if|when)/)[0] ?? '';
}

function findBan(split: SplitSentence): Ruling | undefined {
  const clauses = splitClauses(split);
  const own = clauses.at(-1) ?? '';
  // "Never run these: `a`, `b`": a clause with no verb of its own belongs to the one before.
  const governing = clauses.findLast((clause) => /\p{L}/u.test(clause.replace(/\b(?:or|and|e\.g)\b/g, ''))) ?? '';
  const negated = isNegated(governing) && (governing === own || !REASSURANCE.test(governing));
  if (negated && /\b(?:without|until|before|unless)\b/.test(governing) && !CONSENT.test(governing)) {
    const required = /\b(?:finish|start|begin|proceed|continue|end|stop|leave|move on|commit|edit)\b[^\uE000]*$/;
    if (governing !== own) return conditional('allowed only in some cases');
    return required.test(own) && !own.includes(SLOT) ? REQUIRED : conditional('needed only in some cases');
  }
  const remark = dropAsides(split.after).split(SLOT).length > 1 ? cutTail(split.after) : split.after;
  const retracted = /^\W*(?:never|do not|avoid)(?: ever)?(?: (?:do|run|use))?(?: (?:this|it|that))?\W*$/.test(remark);
  const declared = BANNED.test(cutTail(split.after)) && !isImperative(own) && !CONDITION.test(cutTail(split.after));
  const marked = BAD_MARK.test(split.before.split(/[✅✓✔]/).at(-1) ?? '') || /^\W*[❌✗🚫⛔]/u.test(remark);
  const displaced = /\b(?:instead of|rather than)(?: this| running| using)?: $/.test(split.before);
  const labelled = /^\W*(?:is )?(?:wrong|bad|forbidden|banned|blocked|prohibited|not allowed)\b/.test(remark);
  if (!(negated || retracted || declared || marked || displaced || labelled || REJECTED.test(own))) return undefined;
  const exception = /\b(?:unless|except|without|until)\b/.test(cutTail(split.after)) || CONSENT.test(governing);
  return exception ? conditional('allowed only in some cases') : forbidden('the skill says not to run it');
}

const REQUIRED: Ruling = { class: 'instructed', reason: 'required before going on' };

/** "(set the upstream if needed)" is an order of its own, and so is its condition. */
function standsApart(aside: string): boolean {
  return (
    aside.includes(SLOT) || /^(?:set|add|create|fix|install|resolve|retry|adjust|replace) (?!it\b|this\b)/.test(aside)
  );
}

function findCondition(split: SplitSentence, setting: Setting): Ruling | undefined {
  // A condition governs the rest of its sentence, unless it has had its own command or its own ending.
  const lead = dropAsides(split.before).replace(/^.*(?:\uE000|\b(?:stop|exit|abort))[^;]*;(?! or| else)/, '');
  const remarks = split.before.match(/\((?:optional|only|if|when|unless)[^()\uE000]*\)/g)?.join(' ') ?? '';
  const proviso = /^[^\uE000]*?\b(only (?:if|when|after|once|with|on|for|as)\b.*|ask\b.*|requires?\b.*)/.exec(
    split.after,
  );
  const tail = cutTail(split.after).replace(/\(([^()]*)\)/g, (whole, aside: string) =>
    standsApart(aside) ? '' : whole,
  );
  const scope = `${lead} ${remarks} ${tail} ${proviso?.[1] ?? ''}`;
  if (CONSENT.test(scope) || /\bask\b.*\b(?:whether|confirm)\b|\bconfirm, (?:and )?then\b/.test(lead)) {
    return conditional("needs the user's confirmation");
  }
  if (CONDITION.test(scope) || NARROWED.test(lead) || /\?\s*\W*$/.test(lead))
    return conditional('depends on a condition');
  const alternative = /^\W*(?:or|else)\b|\uE000,? or\b|[,;] or\b/.test(lead) || /^(?:, \uE000)*,? or\b/.test(tail);
  if (alternative || CHOICE.test(`${lead} ${remarks}`) || /\boptional\b/.test(tail)) {
    return conditional('one option among several');
  }
  return setting !== 'steps' && HOW_TO.test(lead) ? conditional('how to do something, should it be wanted') : undefined;
}

/** What in the sentence holds the command back, if anything. */
export function findRestriction(split: SplitSentence, setting: Setting): Ruling | undefined {
  const label = /^([^:\uE000]{1,60}?)(?::|\s(?:[-–—→]|->)\s)/.exec(split.before);
  // "Never lose work: run `x`" gives its own order, which a ban in the label doesn't reach.
  const ownOrder = label && isNegated(label[1] ?? '') && isImperative(split.before.slice(label[0].length));
  const labelled = label?.[1] && !ownOrder && isLabel(label[1]) ? ruleOnLabel(label[1]) : undefined;
  const banned = findBan(split);
  return pickStrictest(banned === REQUIRED ? undefined : banned, findCondition(split, setting), labelled);
}

/** Whether a text names something, as a heading does, instead of giving an order. */
export function isLabel(text: string): boolean {
  const words = text.trim().split(/\s+/).length;
  return !text.includes(SLOT) && (words <= 2 || (words <= 8 && !isImperative(text) && !/,/.test(text)));
}

/** Whether the sentence tells the reader to run the command, instead of only speaking of it. */
export function isOrder(split: SplitSentence, setting: Setting): boolean {
  if (/\b(?:without|until|before|unless)\b/.test(split.before) && findBan(split) === REQUIRED) return true;
  const clauses = splitClauses(split);
  const own = clauses.at(-1) ?? '';
  if (!/\p{L}/u.test(dropLeadWords(own).replace(/\b(?:and|followed by)\b/g, ''))) {
    const tail = cutTail(split.after);
    if (/\b(?:must|should|has to|needs to) (?:always )?be (?:run|executed)|^ is (?:required|mandatory)/.test(tail)) {
      return true;
    }
    const described = /^[\s:–—-]*(?:will|would|can|may|(?!always|this|plus|as\b)\w+[^s\W]s)\b/;
    // In a list of steps, a dash or a colon sets off a caption.
    const captioned = setting === 'steps' && /^ ?[:–—-] /.test(split.after);
    if (!captioned && described.test(split.after.replace(/^(?:[,/ ]*(?:and )?\uE000)+/, ''))) return false;
    const earlier = clauses.slice(0, -1);
    if (earlier.some(isImperative)) return setting !== 'catalogue';
    const alone = !/\p{L}/u.test(split.after) && !/\p{L}/u.test(split.before) && split.after.trim() === '.';
    const obliged = /\b(?:required|mandatory): $/.test(split.before);
    return (
      setting === 'steps' ||
      alone ||
      obliged ||
      /\b(?:first|then|finally|always|next|before|after)\b/.test(split.before)
    );
  }
  if (ROUTINE.test(own)) return true;
  if (!INTRODUCED.test(own)) return false;
  // "Before editing run `x`" has no comma to mark where the order starts.
  const unmarked = /^(?:before|after|to|at|for|once)\b.* (?:run|execute|use) $/.test(`${dropLeadWords(own)} `);
  return unmarked || isImperative(own);
}
