import type { Ruling } from './command.ts';
import {
  BAD_MARK,
  BANNED,
  CONDITION,
  CONSENT,
  conditional,
  dropLeadWords,
  forbidden,
  isImperative,
  REASSURANCE,
  simplifyWording,
} from './cues.ts';

/** What a bare command is taken for: a step, an entry in a catalogue, or whichever its own form suggests. */
export type Setting = 'steps' | 'catalogue' | 'plain';

export const STEP_NUMBER = /^\W*(?:(?:step|phase|stage) ?\d+|\d+[.):])\W*/i;

const BAD_LABEL =
  /^(?:bad|wrong|incorrect|unsafe|dangerous|no|not this|not like this)(?: (?:example|way|approach|practice|usage|pattern|idea|commands?)s?)?\s*(?:$|[:(,!.—–-])|\b(?:anti-?patterns?|mistakes|pitfalls|red flags?|don'?ts|(?:block|deny|black) ?list|not to (?:do|run|use)|to avoid$|to block$|wrong way|bad (?:examples?|habits?|practices?)|(?:dangerous|destructive|unsafe) (?:git )?(?:commands|operations|actions|patterns)|(?:hooks?|guard\w*|skill|it|this) (?:blocks|rejects|denies|refuses|intercepts|prevents|forbids))\b/;
const MIXED_LABEL = /\bdo'?s? (?:and|&|\/|vs\.?) (?:don'?ts?|do not)|\bgood (?:and|vs\.?) bad/;
const CHOICE_LABEL =
  /^(?:or|else)\b|^(?:pro )?(?:tip|hint)$|^[\w-]+ mode\b|\b(?:optional(?:ly)?|alternative(?:ly|s)?|(?:option|method|approach|scenario|case|variant|strategy|path) (?:\d+|[a-z])\b|options|choices)\b/;
const TROUBLE_LABEL =
  /\b(?:troubleshoot\w*|recover(?:y|ing)|roll ?backs?|rolling back|undo(?:ing)?|emergenc\w+|fallbacks?|escape hatch|nuclear|(?:common|known) (?:issues|problems|errors)|error handling|handling \w+|edge cases|problems?|errors?|failures?|gotchas|faq|starting over|aborting|workarounds?|fail(?:s|ed)?(?! fast)|is (?:broken|stuck|rejected|dirty)|(?:went|goes) wrong|(?:does|will|can) not \w+)\b|\?$/;
const REFERENCE_LABEL =
  /\b(?:cheat ?sheets?|references?|glossary|examples?|recipes|snippets|(?:common|useful|handy|available|key|basic|other|essential|related|allowed|supported) (?:git )?(?:commands|operations|tasks|patterns|scenarios)|advanced|background|concepts|see also|further reading|resources|appendix|expected output|sample output)\b/;
const STEPS_LABEL =
  /\b(?:steps?|workflow|procedure|process|instructions|checklist|routine|in order|before|after|always|first|finally|then|set ?up|clean ?up|preparation|pre-?flight|finish\w*|wrap\w*|run|execute|do the following)\b/;
const CATALOGUE_LABEL = /\b(?:commands|operations|tips|tricks|notes|patterns|aliases|tools|overview|how it works)\b/;

/** What a heading, a column's name or a short label says about the commands under it. */
export function ruleOnLabel(label: string): Ruling | undefined {
  const text = simplifyWording(label)
    .replace(STEP_NUMBER, '')
    .replaceAll('_', ' ')
    .replace(/[\s:]+$/, '');
  const bare = text.replace(/^[^\p{L}]+/u, '');
  if (MIXED_LABEL.test(text)) return conditional('among good and bad examples');
  if (BAD_MARK.test(text)) return forbidden('marked as a bad example');
  if (CONSENT.test(text)) return conditional("needs the user's confirmation");
  if (CONDITION.test(text) && !REASSURANCE.test(text)) return conditional('depends on a condition');
  if (isBan(bare)) return forbidden('listed as something not to do');
  if (CHOICE_LABEL.test(bare)) return conditional('one option among several');
  // "Step 2: Fix the errors" is a step, whatever nouns it holds.
  if (/^\W*(?:step|phase) ?\d/i.test(label) || (isImperative(bare) && /\s(?:the|all|any|your)\s/.test(bare))) {
    return undefined;
  }
  if (BAD_LABEL.test(bare) || BANNED.test(bare)) return forbidden('listed as something not to do');
  if (TROUBLE_LABEL.test(bare)) return conditional('troubleshooting');
  return REFERENCE_LABEL.test(bare) ? conditional('reference material') : undefined;
}

function isBan(label: string): boolean {
  if (REASSURANCE.test(label)) return false;
  if (/^avoid(?:$| (?:these|this|the following|running|using|doing))/.test(dropLeadWords(label))) return true;
  return /^(?:never|do not)\b|\b(?:never|must not|should not|do not)(?: ever)?(?: do| run| use)?$/.test(
    dropLeadWords(label),
  );
}

export function classifyLabel(label: string): Setting | undefined {
  const text = simplifyWording(label);
  if (STEP_NUMBER.test(text) || STEPS_LABEL.test(text)) return 'steps';
  return CATALOGUE_LABEL.test(text) ? 'catalogue' : undefined;
}

/** A skill's title names its job ("Error recovery"), so only one that calls it a reference holds its commands back. */
export function ruleOnTitle(title: string): Ruling | undefined {
  const ruling = ruleOnLabel(title);
  if (/cheat ?sheet|reference|anti-?patterns|mistakes|troubleshooting/i.test(title)) return ruling;
  return /^\W*(?:(?:do not|never|avoid)(?: do| run| use)?(?: th\w+)?\W*$|if\b|option)/.test(simplifyWording(title))
    ? ruling
    : undefined;
}
