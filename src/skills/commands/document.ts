import type { Code, Heading, List, Nodes, RootContent } from 'mdast';
import { parseMarkdown, TOO_DEEP } from '../markdown.ts';
import { type Ruling, readOverride } from './command.ts';
import { Consent, isQuestion } from './consent.ts';
import { OPTION, pickStrictest, REFERENCE, RESTRICTED, SLOT, simplifyWording } from './cues.ts';
import { readFence } from './fence.ts';
import { readProse, readTable, reportWords } from './inline.ts';
import { findOpenedCase, isCaveat, type LeadIn, REACH, readLeadIn, ruleOnAfterword } from './passage.ts';
import {
  findPlace,
  isCatalogue,
  isManual,
  namesEvent,
  namesTopic,
  ruleOnLabel,
  ruleOnTitle,
  STEP_NUMBER,
} from './places.ts';
import { placeHeading, placeLeadIn } from './project-file.ts';
import { flatten, type Names } from './prose.ts';
import { recall } from './recall.ts';
import { type DocumentHost, decide, type Found, narrowScope, type Scope, type Walk } from './scope.ts';
import { followFenced, pointsOut } from './siblings.ts';
import { findTags, restoreTags, type Tag } from './tags.ts';

/** A heading, or a tag such as `<steps>`, with what it says about the blocks under it. */
interface Section {
  /** A tag's is 0, since only its closing tag ends it. */
  depth: number;
  tag?: string;
  scope: Scope;
}

/** Reports the commands and links of one Markdown file, in order. */
export function readDocument(nodes: readonly RootContent[], scope: Scope, host: DocumentHost): void {
  const toText = (node: RootContent): string => flatten(node, host).text.slice(0, REACH);
  const inManual = isManual(nodes, toText);
  const place = inManual || isCatalogue(nodes, toText) ? 'catalogue' : scope.place;
  readBlocks(nodes, { ...scope, place, isTopic: false }, { host, consent: new Consent(), inManual });
}

/** Gives the last lead-in of the blocks, if they end with one. */
function readBlocks(all: readonly RootContent[], outer: Scope, walk: Walk): LeadIn | undefined {
  const nodes = all.filter((node) => !isOnlyCare(node, walk.host));
  const warned = new Set(all.filter((node, at) => node.type === 'code' && isWarning(all[at + 1], walk.host)));
  const sections: Section[] = [];
  let lead: LeadIn | undefined;
  /** The kind of block that the lead-in introduced. It reaches more of that kind, as long as no text comes between. */
  let introduced: string | undefined;
  let override: Ruling | undefined;
  for (const [index, node] of nodes.entries()) {
    if (walk.host.isFull()) break;
    if (introduced && introduced !== node.type) [lead, introduced] = [undefined, undefined];
    const section = narrowScope(sections.at(-1)?.scope ?? outer, undefined, undefined, override);
    const led = narrowScope(section, lead?.ruling, lead?.place);
    if (node.type === 'html') {
      if (node.value === TOO_DEEP)
        walk.host.reportUnread(
          node.position?.start.line ?? 1,
          'not read from here on: lists or quotes nested too deeply',
        );
      override = readOverride(node.value) ?? override;
      for (const tag of findTags(node.value)) readTag(tag, sections, outer);
      continue;
    }
    if (node.type === 'heading') {
      while ((sections.at(-1)?.depth ?? 0) >= node.depth) sections.pop();
      const parent = narrowScope(sections.at(-1)?.scope ?? outer, undefined, undefined, override);
      const first = nodes.find((other) => other.type !== 'html') === node;
      sections.push({ depth: node.depth, scope: readHeading(node, parent, first, walk) });
      lead = undefined;
    } else if (node.type === 'paragraph') {
      const prose = flatten(node, walk.host);
      if (prose.text.endsWith(':') && pointsOut(prose.text)) walk.host.pointsOut = true;
      readProse(prose, lead?.open ? led : section, walk);
      reportWords(prose, led, walk);
      // Most paragraphs are list items, with nothing after them to lead in.
      if (index === nodes.length - 1 && !walk.quoted) break;
      const read = recall(prose, `lead-in ${section.place}`, () => readLeadIn(prose.sentences, section.place));
      const own = walk.host.describesProject ? placeLeadIn(read, prose.sentences, section.place) : read;
      const waits = lead?.open && !own.open && prose.mentions.length === 0;
      const pointsBack = nodes[index - 1]?.type === 'code' && !own.open && ruleOnAfterword(prose.sentences[0]);
      if (waits) lead = { ...own, ruling: pickStrictest(own.ruling, lead?.ruling), open: true };
      else lead = pointsBack ? undefined : own;
      // A comment before "Run this:" is meant for the fence that follows.
      if (prose.mentions.length === 0) continue;
    } else if (node.type === 'blockquote') {
      const quoted = readBlocks(node.children, led, { ...walk, quoted: true });
      if (quoted?.ruling) lead = quoted;
    } else if (node.type === 'code' || node.type === 'list' || node.type === 'table') {
      introduced = node.type;
      if (node.type === 'list') {
        readList(node, led, walk);
        const last = nodes[index + 1]?.type === 'code' ? readLastLeadIn(node, led, walk) : undefined;
        if (last) [lead, introduced] = [last, undefined];
      } else if (node.type === 'table') readTable(node, led, walk);
      else {
        const unordered = !lead && led.place === 'plain' && warned.has(node);
        const said = unordered ? RESTRICTED : readAfterword(nodes[index + 1], nodes[index + 2], walk);
        readCode(node, narrowScope(led, said), lead, walk);
      }
    }
    override = undefined;
  }
  return introduced ? undefined : lead;
}

function readTag({ name, closes, label }: Tag, sections: Section[], outer: Scope): void {
  const opened = sections.findLastIndex((section) => section.tag === name);
  // Tags of one name are siblings, even where the closing tag was left out.
  if (opened >= 0) sections.length = opened;
  if (closes || ['br', 'hr', 'img'].includes(name)) return;
  const parent = sections.at(-1)?.scope ?? outer;
  sections.push({
    depth: 0,
    tag: name,
    scope: narrowScope(parent, ruleOnLabel(label), findPlace(label, parent.place)),
  });
}

function readHeading(node: Heading, parent: Scope, first: boolean, walk: Walk): Scope {
  const prose = flatten(node, walk.host);
  const text = prose.text.slice(0, REACH);
  walk.consent.startSection(text.toLowerCase(), STEP_NUMBER.test(text));
  walk.host.guards.startSection(text.toLowerCase());
  walk.host.startSection();
  walk.host.pointsOut = pointsOut(text);
  const override = [...prose.overrides.values()][0];
  // A heading that is just a command opens that command's entry in a manual.
  const ruling = text.trim() === SLOT ? REFERENCE : ruleOnLabel(text);
  const read = parent.isTopic && !namesEvent(text) ? 'catalogue' : findPlace(text, parent.place);
  const place = walk.host.describesProject ? placeHeading(text, read) : read;
  const scope =
    first && node.depth === 1 && walk.host.isEntry
      ? narrowScope(parent, ruleOnTitle(text), undefined, override)
      : narrowScope(parent, ruling, place, override);
  const isChapter = walk.inManual && !walk.host.describesProject && node.depth === 2;
  scope.isTopic = place === 'catalogue' && (isChapter ? namesTopic(text) : parent.isTopic);
  scope.lacksCase = /^\W*(?:troubleshooting|debugging)\W*$/i.test(text);
  // A heading names its topic, so a command in it is a step only by a number or a verb.
  readProse(prose, STEP_NUMBER.test(text) ? scope : { ...scope, place: 'catalogue' }, walk);
  return scope;
}

function readAfterword(next: Nodes | undefined, later: Nodes | undefined, walk: Walk): Ruling | undefined {
  const paragraph = next?.type === 'blockquote' ? next.children[0] : next;
  if (paragraph?.type !== 'paragraph') return undefined;
  const [first] = flatten(paragraph, walk.host).sentences;
  if (later?.type !== 'code') return ruleOnAfterword(first);
  return first?.startsWith('or ') || first === 'or' || first === 'or:' ? OPTION : undefined;
}

function readCode(node: Code, outer: Scope, lead: LeadIn | undefined, walk: Walk): void {
  const line = node.position?.start.line ?? 1;
  const place = outer.lacksCase && !lead ? 'plain' : outer.place;
  const fence = recall(node, JSON.stringify([place, lead]), () =>
    readFence({ ...node, value: restoreTags(node.value) }, place, lead),
  );
  const isListed =
    outer.place === 'catalogue' || ((walk.host.describesProject || walk.host.isGuide) && outer.place === 'plain');
  const scope = narrowScope(outer, pickStrictest(fence.ruling, isListed ? REFERENCE : undefined));
  followFenced(node.value, line + 1, lead?.runs === true, outer, walk);
  if (!outer.ruling && isQuestion(node.value)) walk.host.guards.readSentence('ask the user');
  if (fence.ruling || fence.parts.length === 0) walk.consent.passFence(node.value, line);
  let commands: Found[] = [];
  for (const part of fence.parts) {
    if ('prose' in part) {
      walk.host.found(commands);
      commands = [];
      readBlocks(parseMarkdown(part.prose, line + part.offset), scope, walk);
    } else {
      for (const comment of part.comments) walk.host.guards.readSentence(comment.slice(0, REACH));
      commands.push(decide({ ...part, line: line + part.offset }, scope, walk));
    }
  }
  walk.host.found(commands);
}

function readList(list: List, scope: Scope, walk: Walk): void {
  const inner = narrowScope(scope, undefined, list.ordered && !scope.isTopic ? 'steps' : undefined);
  const openings = list.children.map(({ children: [first] }) =>
    first?.type === 'paragraph' ? flatten(first, walk.host).sentences[0] : undefined,
  );
  for (const [at, { children }] of list.children.entries()) {
    // An item that opens with "If the user chooses ..." is that case to its end.
    const first = openings[at];
    const chosen = first?.startsWith('if ') ? findOpenedCase(first) : undefined;
    const rivalled = /^\W*or\b/.test(openings[at + 1] ?? '') ? OPTION : undefined;
    readBlocks(children, narrowScope(inner, chosen ?? rivalled), walk);
  }
}

/** A last item that ends in a colon leads in to the fence below, though that isn't indented. */
function readLastLeadIn(list: List, scope: Scope, walk: Walk): LeadIn | undefined {
  const last = list.children.at(-1)?.children.at(-1);
  if (last?.type !== 'paragraph') return undefined;
  const lead = readLeadIn(flatten(last, walk.host).sentences, list.ordered ? 'steps' : scope.place);
  return lead.open ? { ...lead, ruling: pickStrictest(lead.ruling, scope.ruling) } : undefined;
}

/** A warning holds back a fence that is only shown, with no order to run it. */
function isWarning(node: Nodes | undefined, names: Names): boolean {
  return node?.type === 'paragraph' && isCaveat(simplifyWording(flatten(node, names).text.slice(0, REACH)));
}

/** Whether a block is only a statement of care. Its neighbours are read as if it weren't there. */
function isOnlyCare(node: Nodes, names: Names): boolean {
  if (node.type === 'blockquote') return node.children.every((child) => isOnlyCare(child, names));
  if (node.type !== 'paragraph') return false;
  const { sentences, overrides } = flatten(node, names);
  return sentences.length === 0 && overrides.size === 0;
}
