import { findRestriction, isLabel, isOrder, SLOT, type SplitSentence } from './clauses.ts';
import type { Ruling } from './command.ts';
import {
  CONDITION,
  CONSENT,
  conditional,
  dropLeadWords,
  isImperative,
  isRiskRemark,
  MAY_ASK,
  pickStrictest,
  REASSURANCE,
  simplifyWording,
} from './cues.ts';
import { classifyLabel, ruleOnLabel, type Setting } from './labels.ts';

/** What the words around one slot say. */
export interface Reading {
  restriction: Ruling | undefined;
  ordered: boolean;
  /** The sentence up to the slot. */
  before: string;
}

/**
 * What a paragraph or a comment says about its own commands, and about the blocks next to it. Most have no commands
 * next to them, so that part is worked out on demand.
 */
export interface Passage {
  slots: Reading[];
  /** For the block that follows. */
  leadIn(): Ruling | undefined;
  setting(): Setting | undefined;
  /** It ends in a colon, so it governs a following paragraph too. */
  open: boolean;
  /** For the rest of the section: "If the user declines, follow these steps." */
  sectionCase: Ruling | undefined;
  /** For the block before: "Only run this after the user confirms." */
  afterword(): Ruling | undefined;
  /** It gives an order, which the block that follows carries out. */
  orders(): boolean;
  /** It tells the reader to get the user's yes before going on. */
  asks: boolean;
  /** It tells the reader to go no further. */
  stops: boolean;
  /** It is only a statement of care. */
  aside: boolean;
}

/** A cue further from its command than this doesn't govern it, and the bound keeps long sentences quick. */
const REACH = 400;
const SENTENCE_END = /(?<=[.!?]["”]?)(?<!\b(?:e\.g|i\.e|etc|vs))\s+|(?<=。)|\n/;
const GUARD = /\b(?:stop|exit|abort|skip|report|tell|say|ask|return|end|fix|nothing|continue|proceed|go to)\b/;
const POINTS_BACK =
  /^\W*(?:\w+: )?(?:but )?(?:(?:only|never|do not)(?: ever)? (?:run|do|use) (?:this|that|it|these|them|the above)\b|(?:run|do|use) (?:this|that|it|these) only\b|only (?:if|when|after|with)\b[^,]*$|this (?:step |command )?is (?:optional|forbidden|wrong)|(?:ask|confirm with) the user (?:first|before (?:running|doing) (?:this|it)))/;
const QUALIFIED =
  /^\W*(?:\w+: )?[^,;:—]*\b(?:without|if|when|while|on|in|with|against|before|after|outside|for|\w+ly)\b(?! any (?:case|reason|account))/;
const ANNOUNCES_STEPS = /\b(?:the following|these steps|steps below|as follows)\b[^:]{0,100}\.$/;
const OPEN_MESSAGE = /\b(?:tell|warn|inform|say|print|reply|report)\b[^"“]{0,40} ["“][^"”]*$/;
const POINTS_ON = /\b(?:this|these|following|below)\b/;

export const NEEDS_CONSENT: Ruling = conditional("needs the user's confirmation");

/** "Never use it on main." It holds back a command that is only shown, but doesn't take back an order. */
export const CAVEAT: Ruling = conditional('allowed only in some cases');

function asksForConsent(sentence: string): boolean {
  if (!MAY_ASK.test(sentence)) return false;
  if (/^\W*(?:on|upon|after) (?:the user's |user )?(?:confirmation|approval),/.test(sentence)) return true;
  const order = dropLeadWords(sentence);
  // A general rule ("Always ask before deleting work") is no step, and gates no particular command.
  if (
    /\b(?:always|never)\b|(?:^\W*|; )(?:if|when)\b|\bbefore (?!proceed|continu|going|you (?:proceed|continue|go)|\w+ (?:this|it|the following|the next))/.test(
      sentence,
    )
  ) {
    return false;
  }
  if (
    /(?:^|\band |, )ask\b.*\b(?:whether|if (?:they|you|we|it is|that is)|confirm|approve)\b|^confirm first\b/.test(
      order,
    )
  )
    return true;
  return (
    /(?:^|\band |, )(?:ask|wait|get|obtain|request|confirm|check with|require|only)\b/.test(order) &&
    CONSENT.test(order)
  );
}

function ruleOnAfterword(sentence: string | undefined): Ruling | undefined {
  if (!sentence || sentence.includes(SLOT) || /:\s*$|following|below/.test(sentence)) return undefined;
  if (!POINTS_BACK.test(sentence) && !/^(?:do not|never)\W*$/.test(sentence)) return undefined;
  const banned = /\b(?:never|do not|forbidden|wrong)\b/.test(sentence);
  if (banned && /\b(?:twice|again|more than once)\b/.test(sentence)) return undefined;
  if (banned && !/\b(?:unless|until)\b/.test(sentence) && !CONSENT.test(sentence)) {
    return QUALIFIED.test(sentence) ? CAVEAT : { class: 'forbidden', reason: 'the skill says not to run it' };
  }
  return CONSENT.test(sentence) ? NEEDS_CONSENT : conditional('depends on a condition');
}

/** A case that a sentence opens without dealing with it, so that what follows belongs to that case. */
function findOpenedCase(sentence: string): Ruling | undefined {
  if (asksForConsent(sentence)) return NEEDS_CONSENT;
  if (sentence.endsWith('?')) return conditional('depends on a condition');
  if (sentence.includes(SLOT) || REASSURANCE.test(sentence)) return undefined;
  if (!sentence.includes(',') && isLabel(sentence) && /^\W*(?:optional|bad|wrong|alternative)/.test(sentence)) {
    return ruleOnLabel(sentence);
  }
  const opens = CONDITION.exec(sentence)?.index === sentence.search(/\p{L}/u) || /^sometimes\b/.test(sentence);
  return opens && !GUARD.test(sentence) ? conditional('depends on a condition') : undefined;
}

function ruleOnLeadIn(sentence: string, setting: Setting): Ruling | undefined {
  const text = sentence.replace(/[\s:.!]+$/, '');
  const announces = !/[.!]\W*$/.test(sentence);
  if (!announces && text.includes(SLOT)) return undefined;
  const ruling = findRestriction({ before: `${text}: `, after: '' }, setting);
  if (announces) {
    const describes =
      /\b(?:what|how)\b.*\b(?:does|do|works?|happens)\b|\blooks? like\b|\bequivalent\b|\b(?:under the hood|internally)\b|\b(?:it|this|script|helper|hook|tool|alias) (?:calls|runs|executes|expands to)$/;
    const described =
      describes.test(text) && !/\bto do\b/.test(text) ? conditional('described, not ordered') : undefined;
    return pickStrictest(ruling, isLabel(text) ? ruleOnLabel(text) : undefined, described);
  }
  // A finished sentence bans the block only by pointing at it, and a guard ("If it is clean, stop.") is complete.
  if (ruling?.class === 'forbidden') return POINTS_ON.test(text) || !/\s/.test(text) ? ruling : undefined;
  if (/\b(?:always|never|do not|before)\b/.test(text) && !POINTS_ON.test(text)) return undefined;
  return GUARD.test(text) && !POINTS_ON.test(text) ? undefined : ruling;
}

function isAside(sentence: string): boolean {
  if (sentence.includes(SLOT) || sentence.endsWith(':')) return false;
  if (isRiskRemark(sentence.slice(0, REACH))) return true;
  if (!REASSURANCE.test(sentence)) return false;
  const governs = /^\W*(?:if|when|only|unless)\b(?! in doubt| unsure)/.test(sentence) || CONSENT.test(sentence);
  return !governs && !/\b(?:run|use|do) (?:th|(?:any|either|none) of)/.test(sentence);
}

function splitSentences(text: string): string[] {
  return text.split(SENTENCE_END).flatMap((sentence) => {
    // After a colon, a capital may start a sentence of its own.
    const colon = sentence.search(/: \p{Lu}[^:]*$/u) + 1;
    const apart = colon > 0 && isAside(simplifyWording(sentence.slice(colon)));
    const parts = apart ? [sentence.slice(0, colon), sentence.slice(colon)] : [sentence];
    return parts.map((part) => simplifyWording(part).trim()).filter(Boolean);
  });
}

/** Reads text in which each command is a `SLOT` and each line end closes a sentence. */
export function readPassage(text: string, setting: Setting): Passage {
  const all = splitSentences(text);
  const said = all.filter((sentence) => !isAside(sentence));
  const isCaveat = (sentence: string): boolean => ruleOnAfterword(sentence.slice(0, REACH)) === CAVEAT;
  const orders = (): boolean =>
    said.some((sentence) => isImperative(sentence) && !/^(?:do not|avoid)/.test(dropLeadWords(sentence)));
  const sentences = said.some(isCaveat) && orders() ? said.filter((sentence) => !isCaveat(sentence)) : said;
  const final = (sentences.at(-1) ?? '').slice(-REACH);
  const read = text.includes(SLOT) ? readSentences(sentences, setting) : undefined;
  const findLeadIn = (): Ruling | undefined => {
    const previous = sentences.at(-2) ?? '';
    const own = previous.includes(SLOT) && ruleOnAfterword(final) ? undefined : ruleOnLeadIn(final, setting);
    // "Do not force-push. It looks like this:" goes on about the thing it banned.
    const illustrates = /^(?:never|do not|avoid)\b/.test(previous) && /^(?:it|this|that|like)\b.*:$/.test(final);
    const { open } = read ?? readSentences(sentences, setting);
    return pickStrictest(own, open, illustrates ? conditional('illustrates a ban') : undefined);
  };
  // Each block under a lead-in asks again.
  let found: [Ruling | undefined] | undefined;
  const leadIn = (): Ruling | undefined => {
    found ??= [findLeadIn()];
    return found[0];
  };
  const announces = (sentence: string): boolean => ANNOUNCES_STEPS.test(sentence) && CONDITION.test(sentence);
  return {
    slots: read?.slots ?? [],
    leadIn,
    orders,
    setting: () => (isImperative(final) || !/[.!]$/.test(final) ? classifyLabel(final) : undefined),
    open: final.endsWith(':'),
    sectionCase: ruleOnCaseLabel(sentences[0] ?? '') ?? (sentences.some(announces) ? leadIn() : undefined),
    afterword: () => ruleOnAfterword(sentences[0]?.slice(0, REACH)),
    asks: MAY_ASK.test(text) && sentences.some((sentence) => asksForConsent(sentence.slice(0, REACH))),
    stops: /^(?:stop|exit|abort)\b/.test(sentences[0] ?? ''),
    aside: all.length > 0 && sentences.length === 0,
  };
}

/** A label whose answer comes in later paragraphs. */
function ruleOnCaseLabel(sentence: string): Ruling | undefined {
  if (/^(?:symptoms?|problem|error|cause):/.test(sentence)) return conditional('troubleshooting');
  return /^(?:user|human|q):/.test(sentence) ? conditional('part of a sample dialogue') : undefined;
}

/** `open` is the case that is still open after the last sentence. */
function readSentences(sentences: readonly string[], setting: Setting): { slots: Reading[]; open: Ruling | undefined } {
  const slots: Reading[] = [];
  let open = ruleOnCaseLabel(sentences[0] ?? '');
  let last: Ruling | undefined;
  let earlier = '';
  for (const [index, sentence] of sentences.entries()) {
    if (/^\W*(?:finally|always|in (?:any|every|either) case|either way|regardless)\b/.test(sentence)) open = undefined;
    const previous = sentences[index - 1] ?? '';
    const continued = /^(?:then|after that)\b/.test(sentence) && /^\W*(?:if|when)\b/.test(previous) ? last : undefined;
    const otherwise = /^\W*otherwise\b/.test(sentence) && !/\b(?:stop|exit|abort)\b/.test(previous);
    const inherited = pickStrictest(open, continued, otherwise ? conditional('depends on a condition') : undefined);
    const afterword = ruleOnAfterword(sentences[index + 1]?.slice(0, REACH));
    last = undefined;
    for (let at = sentence.indexOf(SLOT); at >= 0; at = sentence.indexOf(SLOT, at + 1)) {
      const split = splitAt(sentence, at);
      const quoted = OPEN_MESSAGE.test(earlier + split.before)
        ? conditional('part of a message to the user')
        : undefined;
      last = pickStrictest(
        findRestriction(split, setting),
        inherited,
        quoted,
        afterword === CAVEAT ? undefined : afterword,
      );
      slots.push({ restriction: last, ordered: !last && isOrder(split, setting), before: split.before });
    }
    earlier = `${earlier}${sentence} `.slice(-REACH);
    open = pickStrictest(open, findOpenedCase(sentence.slice(0, REACH)), otherwise ? inherited : undefined);
  }
  return { slots, open };
}

function splitAt(sentence: string, at: number): SplitSentence {
  // The opening words are kept in any case, since a "never" there governs a list of any length.
  const far = at > 2 * REACH;
  const before = far ? sentence.slice(0, REACH) + sentence.slice(at - REACH, at) : sentence.slice(0, at);
  return { before, after: sentence.slice(at + 1, at + REACH) };
}
