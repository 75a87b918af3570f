import type { Ruling } from './command.ts';
import { asksForConsent } from './consent.ts';
import {
  BAN,
  BANNED,
  CARE,
  CONDITION,
  CONSENT,
  DESCRIBED,
  dropLeadWords,
  FOR_USER,
  HANDOVER,
  NEEDS_CONSENT,
  pickStrictest,
  RESTRICTED,
  SLOT,
  simplifyWording,
} from './cues.ts';
import { findPlace, isLabel, type Place, ruleOnLabel } from './places.ts';
import { findRestriction, POINTS_ON, type SplitSentence } from './sentence.ts';

// What the sentences of a paragraph or a comment say about the commands and blocks next to them.

/** A cue further from its command than this doesn't govern it, and the bound keeps long sentences quick. */
export const REACH = 400;
export const SENTENCE_END = /(?<=[.!?]["”]?)(?<!\b(?:[eE]\.g|i\.e|vs)\.)\s+|(?<=。)|\n/;
const POINTS_BACK =
  /^\W*(?:\w+: )?(?:but )?(?:(?:only|never|do not)(?: ever)?(?: (?:run|do|use) (?:this|that|it|these|them|the above)\b|\W*$)|(?:run|do|use) (?:this|that|it|these) only\b|this (?:step |command )?is (?:optional|forbidden|wrong)|(?:ask|confirm with) the user (?:first|before (?:running|doing) (?:this|it)))/;
const DESCRIPTION =
  /\b(?:(?:what|how) \S+(?: \S+)? (?:does|works?|happens)|looks? like|equivalent|under the hood|internally|(?:it|this|script|helper|hook|tool|alias) (?:calls|runs|executes|does|will)$)\b/;
/** The block is the content of a file. */
const FILE_TO_WRITE =
  /^(?:create|write|save|add|put|append|paste|generate)\b.{0,60}(?:\b(?:script|file|hook|alias|function|to your)\b|\w\.\w+\b).{0,40}$|\b(?:script|makefile|dockerfile)\W*$/;

/** "Never run it on main" is a warning, and doesn't take an order back. */
export function isCaveat(sentence: string): boolean {
  const qualified = /^\W*(?:never|do not) (?:run|do|use) (?:this|that|it|these|them) (?!if|unless|until)\w/;
  return qualified.test(sentence) && !CONSENT.test(sentence);
}

function isCare(sentence: string): boolean {
  if (sentence.includes(SLOT) || sentence.endsWith(':')) return false;
  if (isCaveat(sentence)) return true;
  if (!CARE.test(sentence) || BANNED.test(sentence)) return false;
  return !CONSENT.test(sentence) && !POINTS_BACK.test(sentence) && !/\b(?:run|use|do) (?:th|any|either)/.test(sentence);
}

/** The sentences of a text, in plain wording, less statements of care. Each line end closes one. */
export function splitSentences(text: string): string[] {
  return text
    .split(SENTENCE_END)
    .flatMap((sentence) => {
      // After a colon, a capital may start a sentence of its own.
      const colon = sentence.search(/: \p{Lu}[^:]*$/u) + 1;
      return colon > 0 && isCare(simplifyWording(sentence.slice(colon))) ? sentence.slice(0, colon) : sentence;
    })
    .map((sentence) => simplifyWording(sentence).trim())
    .filter((sentence) => sentence !== '' && !isCare(sentence));
}

/** The sentence cut at each of its commands. */
export function* splitAtSlots(sentence: string): Generator<SplitSentence> {
  for (let at = sentence.indexOf(SLOT); at >= 0; at = sentence.indexOf(SLOT, at + 1)) {
    // The opening words are kept in any case, since a "never" there governs a list of any length.
    const far = at > 2 * REACH;
    const before = far ? sentence.slice(0, REACH) + sentence.slice(at - REACH, at) : sentence.slice(0, at);
    yield { before, after: sentence.slice(at + 1, at + REACH) };
  }
}

/** What a sentence says about the command before it: "Only run this after the user confirms." */
export function ruleOnAfterword(next: string | undefined): Ruling | undefined {
  const sentence = next?.slice(0, REACH) ?? '';
  if (!POINTS_BACK.test(sentence) || sentence.includes(SLOT) || sentence.endsWith(':')) return undefined;
  if (CONSENT.test(sentence)) return NEEDS_CONSENT;
  const banned = /\b(?:never|do not|forbidden|wrong)\b/.test(sentence);
  return banned && !CONDITION.test(sentence) ? BAN : RESTRICTED;
}

/** The case that a sentence opens for the next ones, where the user decides it. */
export function findOpenedCase(sentence: string): Ruling | undefined {
  const words = sentence.slice(0, REACH);
  if (asksForConsent(words)) return NEEDS_CONSENT;
  // A quotation that is still open goes on in the next sentence.
  if (words.split('"').length % 2 === 0 && HANDOVER.test(words)) return FOR_USER;
  return CONDITION.exec(dropLeadWords(words))?.index === 0 && CONSENT.test(words.split(',')[0] ?? '')
    ? NEEDS_CONSENT
    : undefined;
}

/** What a paragraph or a comment says about the block below it. */
export interface LeadIn {
  ruling: Ruling | undefined;
  place: Place;
  /** It ends in a colon, so it waits for its block past a remark. */
  open: boolean;
  /** It says in so many words to run the block. */
  runs: boolean;
}

/** A comment is a `caption`: it speaks of its command, even as a finished sentence. */
export function readLeadIn(sentences: readonly string[], outer: Place, caption = false): LeadIn {
  const last = (sentences.at(-1) ?? '').slice(-REACH);
  const finished = /[.!]\W*$/.test(last);
  const text = last.replace(/[\s:.!]+$/, '');
  const opened = pickStrictest(...sentences.slice(-3).map(findOpenedCase));
  const own = findRestriction({ before: `${text}: `, after: '' }, outer);
  const runs = /^(?:run|execute)\b/.test(dropLeadWords(text.split(',').at(-1) ?? ''));
  if (finished && !caption) {
    // A finished sentence governs the block only by pointing at it.
    const points = !text.includes(SLOT) && (POINTS_ON.test(text) || !text.includes(' '));
    return {
      ruling: pickStrictest(opened, points ? own : undefined),
      place: runs ? 'steps' : outer,
      open: points && !!opened,
      runs,
    };
  }
  const labelled = isLabel(text) ? ruleOnLabel(text) : undefined;
  // "Do not force-push. It looks like this:" goes on about the thing that it banned.
  const illustrates = /^(?:never|do not|avoid)\b/.test(sentences.at(-2) ?? '') && text.startsWith('it ');
  const shown = !caption && !runs && (DESCRIPTION.test(text) || FILE_TO_WRITE.test(text));
  const described = illustrates || shown ? DESCRIBED : undefined;
  const ordered = runs || (CONDITION.test(text) && outer !== 'catalogue');
  return {
    ruling: pickStrictest(own, labelled, opened, described),
    place: ordered ? 'steps' : findPlace(isLabel(text) || outer !== 'steps' ? text : '', outer),
    open: last.endsWith(':'),
    runs,
  };
}
