import type { Table } from 'mdast';
import type { Ruling } from './command.ts';
import { CONDITION, conditional, DESCRIBED, GOOD_MARK, pickStrictest } from './cues.ts';
import { findOpenedCase, REACH, ruleOnAfterword, splitAtSlots } from './passage.ts';
import { type Place, ruleOnLabel } from './places.ts';
import { lacksTarget, wordSet } from './programs.ts';
import { raiseToDuty, ruleOnPurpose, statesDuty } from './project-file.ts';
import { flatten, type Mention, type Prose, quoteSentence } from './prose.ts';
import { recall } from './recall.ts';
import { decide, narrowScope, type Scope, type Walk } from './scope.ts';
import { findRestriction, isOrder, type SplitSentence } from './sentence.ts';
import { followOrder, listOrders, ordersPage, takesOrders } from './siblings.ts';
import { splitStatements } from './statements.ts';
import { isRiskyInWords } from './words-only.ts';

/** Reports the commands and links of a paragraph, a heading or a cell. */
export function readProse(prose: Prose, scope: Scope, walk: Walk): void {
  const { guards, describesProject } = walk.host;
  let opened: Ruling | undefined;
  let next = 0;
  if (scope.ruling?.class !== 'conditional') walk.host.standing.readText(prose.text);
  const { cases, ...read } = recall(prose, scope.place, () => ({
    orders: listOrders(prose, scope.place),
    cases: prose.sentences.map(findOpenedCase),
  }));
  const orders = [...read.orders];
  const followOrders = (index: number): void => {
    for (let [order] = orders; order && order.sentence <= index && order.mentions <= next; [order] = orders) {
      orders.shift();
      const afterword = ruleOnAfterword(prose.sentences[index + 1]);
      const said = pickStrictest(findRestriction(order.split, 'steps'), opened, afterword);
      followOrder(order.naming, order.line, narrowScope(scope, said, undefined, prose.overrides.get(order.line)), walk);
    }
  };
  for (const [index, sentence] of prose.sentences.entries()) {
    for (const split of splitAtSlots(sentence)) {
      followOrders(index);
      const mention = prose.mentions[next++];
      if (!mention || walk.host.isFull()) return;
      guards.readAround(split);
      const isDuty = describesProject && statesDuty(`${split.before} ${split.after}`);
      const here = isDuty ? raiseToDuty(scope) : scope;
      const said = pickStrictest(
        findRestriction(split, here.place),
        opened,
        ruleOnAfterword(prose.sentences[index + 1]),
        // After a dash, the rest of the sentence may speak of the command too.
        ruleOnAfterword(split.after.startsWith(' — ') ? split.after : undefined),
      );
      readMention(mention, split, narrowScope(here, said, undefined, prose.overrides.get(mention.line)), walk);
    }
    followOrders(index);
    opened = pickStrictest(opened, cases[index]);
    if (scope.ruling) continue;
    guards.readSentence(sentence.slice(0, REACH));
    walk.consent.readSentence(sentence.slice(0, REACH), prose.line);
  }
  followOrders(Number.POSITIVE_INFINITY);
}

function readMention(mention: Mention, split: SplitSentence, scope: Scope, walk: Walk): void {
  const isLookedUp = walk.host.describesProject && scope.place !== 'steps';
  if (mention.kind === 'import' && walk.host.describesProject) {
    walk.host.include(mention.file, scope);
    return;
  }
  if (mention.kind === 'link' && walk.host.isOthers(mention.file) && !(ordersPage(split) && takesOrders(scope, walk))) {
    return;
  }
  if (mention.kind !== 'command') {
    const optional =
      /^\W*for\b|\b(?:more|details|background|further)\b/.test(split.before) ||
      isLookUpPage(mention.file, split) ||
      isOnlyPointedAt(mention.file, split, scope.place) ||
      (walk.host.describesProject &&
        !/\b(?:follow|obey)\b/.test(split.before) &&
        (isLookedUp || !/\bread\b/.test(split.before)));
    const ruling = pickStrictest(
      optional ? conditional('further reading') : undefined,
      walk.consent.findRuling('', mention.line),
    );
    if (mention.kind !== 'absent') walk.host.follow(mention.file, narrowScope(scope, ruling, 'plain'));
    else if (!(ruling ?? scope.ruling ?? scope.override)) {
      walk.host.reportUnread(mention.line, `not read: ${mention.file} is not in the skill`);
    }
    return;
  }
  // A program's path alone, as in a list of files, only names it.
  const named = /^\S+\.(?:py|[cm]?js|ts)$/.test(mention.text) && !/\b(?:run|execute|use|call)\b/.test(split.before);
  const ordered = isOrder(split, scope.place) && !lacksTarget(mention.text) && !named;
  const isTopic = walk.host.isGuide && scope.place === 'plain';
  const spoken =
    !ordered || isTopic || namesForm(mention.text, split) ? DESCRIBED : isLookedUp ? ruleOnPurpose(split) : undefined;
  const texts = recall(mention, 'statements', () => splitStatements(mention.text));
  walk.host.found(texts.map((text) => decide({ line: mention.line, text, ruling: spoken }, scope, walk)));
}

const REMEDY = /\b(?:solution|fix|resolution|recovery|remedy|what to do)\b/;
const PROBLEMS = wordSet('symptom error problem issue failure');

/** A table is reference matter, unless its rows are steps or say what to do about a problem. */
export function readTable(table: Table, scope: Scope, walk: Walk): void {
  const [header = [], ...rows] = table.children.map((row) => row.children.map((cell) => flatten(cell, walk.host)));
  const names = header.map(({ text }) => text.slice(0, REACH).toLowerCase().trim());
  const steps = ['step', '#', 'order'].includes(names[0] ?? '');
  const isRead = (cell: Prose): boolean =>
    cell.mentions.length > 0 || recall(cell, 'has orders', () => listOrders(cell, 'steps').length > 0);
  for (const row of rows) {
    if (!row.some(isRead)) continue;
    const captions = row.filter((cell) => cell.mentions.length === 0).map((cell) => cell.text.slice(0, REACH));
    const verdicts = captions.map(ruleOnLabel).filter((ruling) => steps || ruling?.class === 'forbidden');
    const override = row.flatMap((cell) => [...cell.overrides.values()])[0];
    for (const [index, cell] of row.entries()) {
      const name = names[index] ?? '';
      const remedy = index > 0 && (REMEDY.test(name) || (name === 'action' && PROBLEMS.has(names[0] ?? '')));
      const listed = steps || remedy ? undefined : conditional('listed in a reference table');
      const ruling = pickStrictest(listed, ruleOnLabel(name), ...(remedy || GOOD_MARK.test(name) ? [] : verdicts));
      if (isRead(cell)) readProse(cell, narrowScope(scope, ruling, 'steps', override), walk);
    }
  }
}

/** Reports a step of the workflow that orders something risky in words alone. */
export function reportWords(prose: Prose, scope: Scope, walk: Walk): void {
  if (scope.ruling || scope.place === 'catalogue' || walk.consent.findRuling('', prose.line)) return;
  const sentence = prose.sentences.find((each) => isRiskyInWords(each.slice(0, REACH)));
  if (sentence === undefined) return;
  const text = quoteSentence(prose, sentence);
  const ruling = scope.override ?? { class: 'not-runnable', reason: 'a risky step given only in words' };
  walk.host.found([{ line: prose.line, text, form: 'words', ...ruling }]);
}

/** "Use `git commit -s`" says how to commit, and not that it is time to. */
function namesForm(text: string, { before, after }: SplitSentence): boolean {
  const lacksMessage = /^git commit(?: (?!--amend|--no-edit|-a|--all)-[\w-]+)*$/.test(text);
  return lacksMessage && (/\b(?:use|prefer)\b/.test(before) || after.startsWith(' instead'));
}

const SHELF = /(?:^|\/)(?:references?|resources|docs|guides)\/|(?:^|\/)(?:reference|readme)\.md$/i;
const SENDS_TO =
  /\b(?:follow\w*|obey|execute|run|read|load|apply|perform|use|using|per|according|described|defined|must)\b/;
const PROCEDURE = /\b(?:steps?|procedures?|workflows?|process|protocol|instructions|phase|flow|mode)\b/;

/** A page of reference matter that is listed, or is there to "see", with no order, event or step that leads to it. */
function isOnlyPointedAt(file: string, { before, after }: SplitSentence, place: Place): boolean {
  // Trouble is an ordinary event, so its page will be opened.
  if (!SHELF.test(file) || /troubleshoot/i.test(file) || SENDS_TO.test(before) || CONDITION.test(before)) return false;
  if (place !== 'steps') return !(/\bsee\b/.test(before) && PROCEDURE.test(before + after));
  return /^ for\b/.test(after) && !PROCEDURE.test(after);
}

/** A template is text to write out, and a table or an example is looked up. Neither is carried out unless told. */
function isLookUpPage(file: string, { before, after }: SplitSentence): boolean {
  if (/\b(?:follow|obey|execute|run)\b/.test(before)) return false;
  return (
    /(?:^|[/_.-])(?:templates?|examples?)[/.]/i.test(file) ||
    /^\W*for (?:[\w-]+ ){0,3}(?:mappings?|lists?|tables?|examples|background)\b/.test(after)
  );
}
