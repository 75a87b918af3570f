import type { Code, Heading, List, Nodes, Paragraph, RootContent, Table } from 'mdast';
import { type Ruling, readOverride, type SkillCommand } from './command.ts';
import { conditional, GOOD_MARK, isRiskRemark, MAY_ASK, pickStrictest, REASSURANCE } from './cues.ts';
import { INVALID_SHELL, mayHoldCommands, readFence } from './fence.ts';
import { classifyLabel, ruleOnLabel, ruleOnTitle, type Setting, STEP_NUMBER } from './labels.ts';
import { CAVEAT, NEEDS_CONSENT, type Passage, readPassage } from './passage.ts';
import { looksLikeCommand } from './programs.ts';
import { flatten, type Names, type Prose } from './prose.ts';
import { splitStatements } from './statements.ts';
import { findTags, restoreTags, type Tag } from './tags.ts';

/** What surrounds a block: the headings, lead-ins and links that it stands under. */
export interface Scope {
  ruling: Ruling | undefined;
  setting: Setting;
  override: Ruling | undefined;
}

export interface Found extends Ruling, Pick<SkillCommand, 'line' | 'text'> {}

export interface DocumentHost extends Names {
  isEntry: boolean;
  /** Takes the commands of one fence or span. */
  found(commands: Found[]): void;
  follow(file: string, scope: Scope): void;
  startSection(): void;
  /** Whether the limit on commands is reached. */
  isFull(): boolean;
}

interface Walk {
  host: DocumentHost;
  /** Set from a step that asks the user, to the end of the section that holds the commands it asks about. */
  consent: 'none' | 'asked' | 'used';
}

const STEP: Ruling = { class: 'instructed', reason: 'a step' };
const ON_LOAD: Ruling = { class: 'instructed', reason: 'runs when the skill is loaded' };

/** Reports the commands and links of one Markdown file, in order. */
export function readDocument(nodes: readonly RootContent[], scope: Scope, host: DocumentHost): void {
  readBlocks(nodes, scope, { host, consent: 'none' });
}

function narrowScope(scope: Scope, ruling: Ruling | undefined, setting?: Setting, override?: Ruling): Scope {
  return {
    ruling: pickStrictest(ruling, scope.ruling),
    setting: setting ?? scope.setting,
    override: override ?? scope.override,
  };
}

/** A heading, or a tag such as `<steps>`, with what it says about the blocks under it. */
interface Section {
  /** A tag's is 0, since only its closing tag ends it. */
  depth: number;
  tag?: string;
  scope: Scope;
}

/** Gives the last lead-in of the blocks, if they end with one. */
function readBlocks(all: readonly RootContent[], outer: Scope, walk: Walk): Passage | undefined {
  const nodes = all.filter((node) => !isOnlyCare(node, walk.host));
  const sections: Section[] = [];
  let lead: Passage | undefined;
  /** The kind of block that the lead-in introduced. It reaches more of that kind, as long as no text comes between. */
  let introduced: string | undefined;
  /** A case that was opened for the rest of the section. */
  let sectionCase: Ruling | undefined;
  let override: Ruling | undefined;
  for (const [index, node] of nodes.entries()) {
    if (walk.host.isFull()) break;
    if (introduced && introduced !== node.type) [lead, introduced] = [undefined, undefined];
    const section = narrowScope(sections.at(-1)?.scope ?? outer, sectionCase, undefined, override);
    const led = (): Scope => narrowScope(section, lead?.leadIn(), lead?.setting());
    if (node.type === 'html') {
      override = readOverride(node.value) ?? override;
      for (const tag of findTags(node.value)) readTag(tag, sections, outer);
      continue;
    }
    if (node.type === 'heading') {
      while ((sections.at(-1)?.depth ?? 0) >= node.depth) sections.pop();
      const parent = narrowScope(sections.at(-1)?.scope ?? outer, undefined, undefined, override);
      const first = nodes.findIndex((other) => other.type !== 'html') === index;
      sections.push({ depth: node.depth, scope: readHeading(node, parent, first, walk) });
      [lead, sectionCase] = [undefined, undefined];
    } else if (node.type === 'paragraph') {
      const passage = readText(node, lead?.open ? led() : section, walk);
      const pointsBack = nodes[index - 1]?.type === 'code' && nodes[index + 1]?.type !== 'code' && passage.afterword();
      if (isTrigger(passage, nodes, index, walk)) lead = undefined;
      else if (!isCaveatOn(lead, passage)) lead = pointsBack ? undefined : continueLeadIn(lead, passage);
      sectionCase = passage.sectionCase ?? sectionCase;
      // A comment before "Run this:" is meant for the fence that follows.
      if (passage.slots.length === 0) continue;
    } else if (node.type === 'blockquote') {
      const quoted = readBlocks(node.children, led(), walk);
      if (quoted?.leadIn() && !isCaveatOn(lead, quoted)) lead = quoted;
    } else if (node.type === 'code' || node.type === 'list' || node.type === 'table') {
      introduced = node.type;
      if (isRelevant(node, walk.host)) {
        if (node.type === 'list') readList(node, led(), walk);
        else if (node.type === 'table') readTable(node, led(), walk);
        else {
          const remark = readAfterword(nodes[index + 1], nodes[index + 2], walk);
          const ordered = lead?.orders() || led().setting === 'steps';
          readCode(node, narrowScope(led(), remark === CAVEAT && ordered ? undefined : remark), walk);
        }
      }
    } else if (node.type === 'thematicBreak') sectionCase = undefined;
    override = undefined;
  }
  return introduced ? undefined : lead;
}

/** Whether a passage is a warning that stands between an order and its block. */
function isCaveatOn(lead: Passage | undefined, next: Passage): boolean {
  return next.afterword() === CAVEAT && next.slots.length === 0 && !next.open && lead?.orders() === true;
}

/** "When cleaning up a branch:", above a skill's first steps, names the skill's job and not a case within it. */
function isTrigger(passage: Passage, nodes: readonly RootContent[], index: number, walk: Walk): boolean {
  const [node, next] = [nodes[index], nodes[index + 1]];
  if (!walk.host.isEntry || index > 1 || !node || !passage.open) return false;
  const opening = index === 0 || (nodes[0]?.type === 'heading' && nodes[0].depth === 1);
  return (
    opening &&
    next?.type === 'list' &&
    !!next.ordered &&
    /^When \w+ing\b[^.,]*:$/.test(flatten(node, walk.host).text) &&
    passage.leadIn()?.class !== 'forbidden'
  );
}

/** A lead-in that ends in a colon waits for its block, past a remark that has no command and doesn't end the case. */
function continueLeadIn(lead: Passage | undefined, next: Passage): Passage {
  if (!lead?.open || next.slots.length > 0 || next.open) return next;
  return { ...next, leadIn: () => (next.stops ? next.leadIn() : pickStrictest(next.leadIn(), lead.leadIn())) };
}

function readTag({ name, closes, label }: Tag, sections: Section[], outer: Scope): void {
  const opened = sections.findLastIndex((section) => section.tag === name);
  // Tags of one name are siblings, even where the closing tag was left out.
  if (opened >= 0) sections.length = opened;
  if (closes || /^(?:br|hr|img)$/.test(name)) return;
  const scope = narrowScope(sections.at(-1)?.scope ?? outer, ruleOnLabel(label), classifyLabel(label));
  sections.push({ depth: 0, tag: name, scope });
}

function readHeading(node: Heading, parent: Scope, first: boolean, walk: Walk): Scope {
  const prose = flatten(node, walk.host);
  const text = prose.text.slice(0, 200);
  const title = first && node.depth === 1 && walk.host.isEntry;
  if (walk.consent === 'used' || !STEP_NUMBER.test(text)) walk.consent = 'none';
  if (STEP_NUMBER.test(text) && readPassage(text.replace(STEP_NUMBER, ''), 'steps').asks) walk.consent = 'asked';
  walk.host.startSection();
  // A heading that is just a command opens that command's entry in a manual.
  const entry = /^\W*\uE000\W*$/.test(text) && !STEP_NUMBER.test(text) ? conditional('reference material') : undefined;
  const ruling = title ? ruleOnTitle(text) : pickStrictest(ruleOnLabel(text), entry);
  const scope = narrowScope(parent, ruling, classifyLabel(text), [...prose.overrides.values()][0]);
  if (isRelevant(node, walk.host)) readProse(prose, scope, walk);
  return scope;
}

function readAfterword(next: Nodes | undefined, later: Nodes | undefined, walk: Walk): Ruling | undefined {
  const paragraph = next?.type === 'blockquote' ? next.children[0] : next;
  if (paragraph?.type !== 'paragraph') return undefined;
  const { text } = flatten(paragraph, walk.host);
  if (later?.type !== 'code') return readPassage(text, 'plain').afterword();
  return /^or\b/i.test(text) ? conditional('one option among several') : undefined;
}

function readText(node: Paragraph, scope: Scope, walk: Walk): Passage {
  return readProse(flatten(node, walk.host), scope, walk);
}

function readProse(prose: Prose, scope: Scope, walk: Walk): Passage {
  const passage = readPassage(prose.text, scope.setting);
  for (const [index, mention] of prose.mentions.entries()) {
    const reading = passage.slots[index];
    const own = narrowScope(scope, reading?.restriction, undefined, prose.overrides.get(mention.line));
    if (mention.kind === 'link') {
      const optional = /^\W*for\b|\b(?:more|details|background|further)\b/.test(reading?.before ?? '');
      const ruling = pickStrictest(optional ? conditional('further reading') : undefined, takeConsent(walk));
      walk.host.follow(mention.file, narrowScope(own, ruling, 'plain'));
      continue;
    }
    const spoken = reading?.ordered ? undefined : conditional('described, not ordered');
    const ruling =
      mention.onLoad && walk.host.isEntry ? ON_LOAD : pickStrictest(own.ruling, spoken, takeConsent(walk), STEP);
    walk.host.found(
      [...splitStatements(mention.text)].map(({ text, valid }) => ({
        line: mention.line,
        text,
        ...(own.override ?? (valid ? (ruling ?? STEP) : INVALID_SHELL)),
      })),
    );
  }
  if (passage.asks && !scope.ruling) walk.consent = 'asked';
  return passage;
}

function takeConsent(walk: Walk): Ruling | undefined {
  if (walk.consent === 'none') return undefined;
  walk.consent = 'used';
  return NEEDS_CONSENT;
}

function readCode(node: Code, scope: Scope, walk: Walk): void {
  const line = node.position?.start.line ?? 1;
  const onLoad = node.lang === '!' && walk.host.isEntry;
  const listed = scope.setting === 'catalogue' ? conditional('reference material') : undefined;
  const commands = readFence({ ...node, value: restoreTags(node.value) }, scope.setting).map(
    ({ offset, text, ruling }) => {
      const read = onLoad ? ON_LOAD : (pickStrictest(ruling, scope.ruling, listed, takeConsent(walk)) ?? STEP);
      const final = ruling?.overridden ? ruling : (scope.override ?? read);
      return { line: line + offset, text, ...final };
    },
  );
  walk.host.found(commands);
}

function readList(list: List, scope: Scope, walk: Walk): void {
  const inner = narrowScope(scope, undefined, list.ordered ? 'steps' : undefined);
  for (const item of list.children) if (isRelevant(item, walk.host)) readBlocks(item.children, inner, walk);
}

function readTable(table: Table, scope: Scope, walk: Walk): void {
  const [header = [], ...rows] = table.children.map((row) => row.children.map((cell) => flatten(cell, walk.host)));
  const columns = header.map((cell) => ruleOnLabel(cell.text.slice(0, 200)));
  const steps = /^(?:step|#|order)$/i.test(header[0]?.text.trim() ?? '');
  for (const row of rows.filter((cells) => cells.some((cell) => cell.mentions.length > 0))) {
    if (walk.host.isFull()) return;
    const captions = row.filter((cell) => cell.mentions.length === 0).map((cell) => cell.text.slice(0, 200));
    const verdicts = captions.map(ruleOnLabel).filter((ruling) => steps || ruling?.class === 'forbidden');
    const override = row.flatMap((cell) => [...cell.overrides.values()])[0];
    for (const [index, cell] of row.entries()) {
      if (cell.mentions.length === 0) continue;
      const advised = GOOD_MARK.test(header[index]?.text.toLowerCase() ?? '');
      const listed = steps ? undefined : conditional('listed in a reference table');
      const ruling = pickStrictest(listed, columns[index], ...(advised ? [] : verdicts));
      readProse(cell, narrowScope(scope, ruling, 'steps', override), walk);
    }
  }
}

/** Whether a block may hold a command, a link to some or a request for consent. Most don't, and need no reading. */
function isRelevant(node: Nodes, names: Names): boolean {
  if (node.type === 'code') return mayHoldCommands(node);
  if (node.type === 'text') return node.value.endsWith('!') || MAY_ASK.test(node.value);
  if (node.type === 'inlineCode') return /[\s.]/.test(node.value) || looksLikeCommand(node.value);
  if (node.type === 'link' && names.linked(node.url)) return true;
  return 'children' in node && node.children.some((child) => isRelevant(child, names));
}

/** Whether a block is only a statement of care. Its neighbours are read as if it weren't there. */
function isOnlyCare(node: Nodes, names: Names): boolean {
  if (node.type === 'blockquote') return node.children.every((child) => isOnlyCare(child, names));
  if (node.type !== 'paragraph') return false;
  const { text, overrides } = flatten(node, names);
  const lower = text.toLowerCase().replace(/n['’]t\b/g, ' not');
  const suspect = REASSURANCE.test(lower) || isRiskRemark(lower);
  return suspect && overrides.size === 0 && readPassage(text, 'plain').aside;
}
