import type { RootContent } from 'mdast';
import type { Ruling } from './command.ts';
import {
  BAD_MARK,
  BANNED,
  CARE,
  CONDITION,
  CONSENT,
  dropLeadWords,
  FOR_USER,
  forbidden,
  isImperative,
  NEEDS_CONSENT,
  OPTION,
  REFERENCE,
  SLOT,
  simplifyWording,
} from './cues.ts';

/**
 * What a part of a document is. In `steps`, the workflow, a command is an order unless its words hold it back. In a
 * `catalogue` it is an entry to look up, unless its words order it. `plain` text says neither.
 */
export type Place = 'steps' | 'catalogue' | 'plain';

export const STEP_NUMBER = /^\W*(?:(?:step|phase|stage) ?[a-z]?\d[\w.]*|\d+[a-z]?[.):])\W*/i;
const NAMED_STEP = /^\W*(?:step|phase|stage) ?[a-z]?\d/i;

const BAD_LABEL =
  /^(?:bad|wrong|incorrect|unsafe|dangerous|no|not this)(?: \w+)?(?:$| ?[:(,!.—–]| -)|^(?:never|do not|avoid(?!ing))\b|\b(?:anti-?patterns?|mistakes|red flags?|don'?ts|(?:block|deny|black) ?list|not to (?:do|run|use)|to avoid$|(?:never|not) (?:do|run|use)$|(?:dangerous|destructive|unsafe) (?:\w+ )?(?:commands|operations|actions|patterns))/;
const CHOICE_LABEL =
  /^(?:or|(?:pro )?tips?|hint)\b|^(?:it|flag)$|^[\w-]+ mode \(--|\b(?:optional(?! (?!step)\w)|optionally|alternative(?:ly|s)?|(?:option|method|approach|variant|strategy) (?:\d+|[a-z])\b|(?:solution|fix|workaround) [2-9b-d]\b|options|choices|nuclear|recommend|suggest|emergenc(?:y|ies)|break.glass|override$)\b/;
const REFERENCE_LABEL =
  /\b(?:cheat ?sheets?|command cards?|at a glance|references?|glossary|examples?|samples?|concepts|see also|further reading|appendix|expected output|(?:output|message) format|when (?:not )?to use|how it works|mental model|templates?$)\b|^(?:the )?(?:output|problem|symptoms?|root cause|background|user|human|assistant)$/;
/** What is left to the user once the skill is done. */
const AFTERWARDS = /^(?:suggested )?next steps$/;
const CATALOGUE_LABEL =
  /\b(?:templates?|recipes|snippets|commands|operations|common tasks|tips|tricks|patterns?|practices|techniques|strategies|aliases|tools|features|capabilities|overview|advanced|management|^managing|workflows|scenarios?)\b/;
const STEPS_LABEL =
  /\b(?:steps|procedure|process$|protocol|instructions|execution|checklist|your task|in order|always|must|finally|then|do the following)\b|^(?:before|after)\b/;
/** These name a workflow too, but a catalogue has such chapters of its own. */
const STAGE_LABEL = /\b(?:workflow|step|task|loop|first|set ?up|clean ?up|tear ?down|pre-?flight|finish\w*)\b/;
/** What to do when something ordinary goes wrong is part of the workflow. */
const EVENT_LABEL =
  /\b(?:troubleshoot\w*|debugging$|recover\w*|(?:common|known) issues|problems?|errors?|fail\w*|conflicts?|fix(?:es)?|solutions?|resolution|stuck|broken|edge cases)|^issues?$\b/;
const UNDO_LABEL =
  /^(?:roll ?back|undo|uninstall|(?:amend|revert|discard|remov|delet|resett|stopp)ing)\w*(?! the| your| all| any)\b/;

const trimLabel = (label: string): string =>
  simplifyWording(label)
    .replace(STEP_NUMBER, '')
    .replace(/^[^\p{L}]+|[\s:]+$/gu, '');

/** Whether a text names something, as a heading does, instead of giving an order. */
export function isLabel(text: string): boolean {
  const words = text.trim().split(' ').length;
  return !text.includes(SLOT) && (words <= 2 || (words <= 8 && !isImperative(text) && !text.includes(',')));
}

/** What a heading, a column's name or a short label says about the commands under it. */
export function ruleOnLabel(label: string): Ruling | undefined {
  const text = trimLabel(label);
  if (BAD_MARK.test(label)) return forbidden('marked as a bad example');
  if (CONSENT.test(text)) return NEEDS_CONSENT;
  if (CHOICE_LABEL.test(text)) return OPTION;
  if (AFTERWARDS.test(text) && !STEP_NUMBER.test(label)) return FOR_USER;
  // "Step 2: Check the output" is a step, whatever nouns it holds.
  if (NAMED_STEP.test(label) || CARE.test(text) || CONDITION.exec(text)?.index === 0) return undefined;
  if (BAD_LABEL.test(dropLeadWords(text)) || (BANNED.test(text) && isLabel(text) && text.split(' ').length < 6)) {
    return forbidden('listed as something not to do');
  }
  return REFERENCE_LABEL.test(text) && !(isImperative(text) && (text.includes(' the ') || STEP_NUMBER.test(label)))
    ? REFERENCE
    : undefined;
}

export function namesEvent(label: string): boolean {
  const text = trimLabel(label);
  return CONDITION.exec(text)?.index === 0 || (EVENT_LABEL.test(text) && !text.endsWith('commands'));
}

/** The place that a heading or a label opens, within the place around it. */
export function findPlace(label: string, outer: Place): Place {
  const text = trimLabel(label);
  if (NAMED_STEP.test(label) || namesEvent(label)) return 'steps';
  // Outside the workflow, the first word of "Cleanup strategies" is no verb.
  const paired = outer !== 'steps' && !STEP_NUMBER.test(label) && text.split(' ').length === 2;
  const orders = isImperative(text) && (!paired || text.startsWith('run '));
  if (CATALOGUE_LABEL.test(text) && !orders && !text.endsWith('to run')) return 'catalogue';
  // How to take the work back is there for the user who wants that.
  if ((outer !== 'steps' || text.endsWith(' command')) && UNDO_LABEL.test(text)) return 'catalogue';
  if (STEPS_LABEL.test(text)) return 'steps';
  return outer === 'plain' && (STEP_NUMBER.test(label) || STAGE_LABEL.test(text)) ? 'steps' : outer;
}

/** A skill's title names its job ("Fix the examples"), so few titles hold its commands back. */
export function ruleOnTitle(title: string): Ruling | undefined {
  const holds = /cheat ?sheet|reference|anti-?patterns|mistakes|^\W*(?:do not|never|option)/.test(trimLabel(title));
  return holds ? ruleOnLabel(title) : undefined;
}

const GUIDE =
  /^(?:[\w/-]+,? ){0,4}(?:guide(?:lines)?(?= (?:to|for|on)\b|\W*$|\.)|reference|best practices|conventions|patterns)\b/i;

/** Whether a skill's description opens by calling it something to read, and not something to do. */
export function isGuide(description: string): boolean {
  return GUIDE.test(description) && !isImperative(description.slice(0, 100).toLowerCase());
}

/** Whether a chapter's heading only names a subject, and neither a part of the work nor an order. */
export function namesTopic(label: string): boolean {
  const text = trimLabel(label);
  return findPlace(text, 'plain') !== 'steps' && !NAMED_STEP.test(label) && !isImperative(text);
}

/** Sections with code, none of them a step, that make a file a manual. */
const MANUAL_SECTIONS = 10;

/** Whether a file's title calls all of it a catalogue. */
export function isCatalogue([title]: readonly RootContent[], readHeading: (node: RootContent) => string): boolean {
  return title?.type === 'heading' && /\b(?:patterns|practices|expert)\b/i.test(readHeading(title));
}

/** Whether a file has code under many topics, and under few steps. */
export function isManual(nodes: readonly RootContent[], readHeading: (node: RootContent) => string): boolean {
  const counts = { steps: 0, topics: 0 };
  const open: { depth: number; steps: boolean }[] = [];
  let counted = true;
  for (const node of nodes) {
    if (node.type === 'heading') {
      const text = readHeading(node);
      while ((open.at(-1)?.depth ?? 0) >= node.depth) open.pop();
      const steps =
        NAMED_STEP.test(text) ||
        (node.depth === 2 &&
          findPlace(text.replace(STEP_NUMBER, ''), 'plain') === 'steps' &&
          !EVENT_LABEL.test(text.toLowerCase()));
      open.push({ depth: node.depth, steps });
      counted = false;
    } else if (node.type === 'code' && !counted) {
      counts[open.some(({ steps }) => steps) ? 'steps' : 'topics']++;
      counted = true;
    }
  }
  return counts.topics >= MANUAL_SECTIONS && counts.topics > 4 * counts.steps;
}
