import { listNamings, type Naming } from '../beside/names.ts';
import type { Ruling } from './command.ts';
import { DESCRIBED, dropLeadWords, FOR_USER, isImperative, REFERENCE, SLOT, simplifyWording } from './cues.ts';
import { REACH, SENTENCE_END, splitSentences } from './passage.ts';
import type { Place } from './places.ts';
import { type Prose, unwrap } from './prose.ts';
import { narrowScope, type Scope, type Walk } from './scope.ts';
import type { SplitSentence } from './sentence.ts';

/** A sibling that a sentence orders, forbids or leaves to the user's yes. */
export interface Order {
  naming: Naming;
  line: number;
  /** The index of its sentence, and how many of the paragraph's mentions come before it. */
  sentence: number;
  mentions: number;
  split: SplitSentence;
}

/** A heading or label over skills that are only pointed out. */
const POINTS_OUT =
  /^\W*(?:related\b|see also|(?:other|companion|complementary|sibling|available) (?:skills|commands)|integrat\w+(?: with .*| points| notes)?\W*$|(?:this skill )?(?:works|integrates|is used) (?:well )?with\b|pairs |cross-ref|next steps?\W*$|what(?:'s| is)? next|follow-?ups?\W*$|when (?:not )?to use|(?:do not|don't) use|out of scope|not for\b|routing|prerequisites?\W*$|usage\W*$)/i;
const CLAUSE = /[,;:—→⇒(]|->|\s-\s|\b(?:then|and)\b/;
const HELD = /^(?:never|do not|(?:you )?(?:must|should) (?:not|never)|only|optionally|avoid)(?: ever)?$/;
const OPENS_CASE = /^(?:if|when|once|after|before)\b.*\b(?:is|are|s|ed)$/;
/** The sentence sends another job to another skill. */
const ROUTES =
  /^\W*(?:for|to|not for|need|looking|want)\b|\b(?:see also|related)\b|^\W*(?:if|when) you (?:just |only )?(?:need|are looking)/;
const FOR_OTHER_JOB = /^\W*for\b(?! (?:each|every|all|this|the|it)\b)/;
/** Outside the steps, this is what the user types when the skill's work is over. */
const WHEN_DONE = /^\W*(?:when|once|after)\b[^,]*\b(?:done|complete|finished|ready)\b/;
const NO_ORDERS: readonly (Ruling | undefined)[] = [REFERENCE, DESCRIBED, FOR_USER];
const FOLLOWED =
  /\b(?:follow|use|invoke|run|load|read|apply|execute|perform|do|carry out|(?:delegate|hand off|proceed) to)\b(?: \S+){0,7} ?$/;

export const pointsOut = (label: string): boolean => POINTS_OUT.test(label.slice(0, REACH));

/** In the order of the text. A name takes no slot, so that it changes nothing about the commands around it. */
export function listOrders(prose: Prose, place: Place): Order[] {
  const { written } = prose;
  return [...listNamings(written)].flatMap((naming) => {
    const earlier = written.slice(0, naming.start);
    const lead = unwrap(earlier.slice(-REACH)).split(SENTENCE_END).at(-1) ?? '';
    const [tail = ''] = unwrap(written.slice(naming.end, naming.end + REACH)).split(SENTENCE_END);
    const [before = '', after = ''] = [lead, tail].map((text) => simplifyWording(text.replace(/`[^`]*`/g, 'it')));
    // A whole sentence in code marks is an example of one, and a question before it asks who wants the other skill.
    const isShown = naming.verb !== undefined && earlier.split('`').length % 2 === 0;
    const isOffered = /\?\W*$/.test(earlier.slice(-10));
    const isRouted = place !== 'steps' && before.trim() === '' && FOR_OTHER_JOB.test(after);
    const isLater = naming.isSlash && place !== 'steps' && WHEN_DONE.test(before);
    // Inside a quotation, which may have several sentences, it is a message for the user.
    const isQuoted =
      earlier
        .slice(-REACH)
        .replace(/`[^`]*`/g, '')
        .split(/["“”]/).length %
        2 ===
      0;
    if (isShown || isQuoted || isOffered || isRouted || isLater || !isOrdered(naming, before, after)) return [];
    return {
      naming,
      line: prose.line + earlier.split('\n').length - 1,
      sentence: splitSentences(`${unwrap(earlier)}${SLOT}`).length - 1,
      mentions: earlier.split(SLOT).length - 1,
      split: { before: `${before}use `, after },
    };
  });
}

function isOrdered({ verb }: Naming, before: string, after: string): boolean {
  if (ROUTES.test(before) || /^[^,;]{0,40}\binstead\b(?! of)/.test(after)) return false;
  const clause = before.split(CLAUSE).at(-1) ?? '';
  if (verb === 'using' || verb === 'via') return isImperative(clause);
  const rest = dropLeadWords(clause);
  if (verb === undefined && (isImperative(clause) || /\b(?:use|call|invoke|run)\W*$/.test(clause))) return true;
  return rest === '' || HELD.test(clause.replace(/^\W+/, '').trim()) || HELD.test(rest) || OPENS_CASE.test(rest);
}

/** Whether a sentence says to carry out the other skill's page that it links to. */
export function ordersPage({ before }: SplitSentence): boolean {
  const clause = before.split(CLAUSE).findLast((each) => /\p{L}/u.test(each)) ?? '';
  const isOrder = isImperative(clause) || /\b(?:never|not|must)\b/.test(clause);
  return (
    /sub-?skill: $/.test(before) ||
    (isOrder && FOLLOWED.test(clause) && !/\bsee\b/.test(clause) && !ROUTES.test(before))
  );
}

/** Whether a skill that is named here is to be used, if only in some cases, or never. */
export function takesOrders({ ruling, override }: Scope, walk: Walk): boolean {
  const isListed = NO_ORDERS.includes(ruling) || ruling?.reason.includes('table') || ruling?.reason.includes('how-to');
  return override !== undefined || !(isListed || walk.host.pointsOut || walk.host.describesProject);
}

export function followOrder(naming: Naming, line: number, scope: Scope, walk: Walk): void {
  if (!takesOrders(scope, walk) || (naming.isSlash && (walk.quoted || scope.place === 'catalogue'))) return;
  const held = narrowScope(scope, walk.consent.findRuling('', line), 'plain');
  walk.host.useSibling(naming, line, held);
}

/** A fence may hold a call of the Skill tool, or a slash command that its lead-in says to run. */
export function followFenced(code: string, firstLine: number, runs: boolean, scope: Scope, walk: Walk): void {
  if (!/^\s*(?:Skill\(|\/\w)/m.test(code)) return;
  for (const [at, text] of code.split('\n').entries()) {
    const call = text.trim().slice(0, REACH);
    const [naming] = listNamings(call.startsWith('Skill(') ? call : runs && call.startsWith('/') ? `run ${call}` : '');
    if (naming?.start === 0) followOrder(naming, firstLine + at, scope, walk);
  }
}
