import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import type { Nodes } from 'mdast';
import { isInside } from '../system/paths.ts';
import type { SkillDocument } from './frontmatter.ts';
import { findLeftOut } from './left-out.ts';
import { findCut, fullAllowance } from './markdown-limits.ts';
import type { LeftOut, SkillWarning, Snapshot } from './skill.ts';
import { warning } from './warning.ts';

/** Finds more than Markdown would: whatever follows `](` or `]:` may be a link's destination. */
const DESTINATION = /\][(:]\s*(?:<([^<>\n]*)>|([^\s)\]]*))/g;
/** A URL, or a template that is filled in later. */
const NOT_A_PATH = /^([a-z][a-z\d+.-]*:|\/\/)|[${<]/i;
/** The parser is quadratic on some input. */
const MAX_PARSED = 64 * 1024;
/** Stands for the skill's folder. No link can spell it, so none can climb out and come back in. */
const ROOT = '/\uFFFF';

/** Warns of relative links in the body that lead to nothing in the snapshot. */
export async function checkLinks(
  { body, bodyLine }: SkillDocument,
  snapshot: Snapshot,
  leftOut: readonly LeftOut[] = [],
): Promise<SkillWarning[]> {
  const paths = snapshot.files.map((file) => `${ROOT}/${file.path.normalize()}/`);
  const judge = (url: string, line?: number): SkillWarning | undefined => {
    const path = percentDecode(url.replace(/[#?].*/, '')).normalize();
    if (path === '' || NOT_A_PATH.test(path)) return undefined;
    const target = posix.resolve(ROOT, path);
    if (path.startsWith('~/') || !isInside(ROOT, target)) {
      const message = `The link to ${path} leads outside the skill, and breaks once it is installed. Copy the file in.`;
      return warning('outside-link', message, line);
    }
    if (paths.some((known) => known.startsWith(`${target}/`))) return undefined;
    // It exists, and has a warning of its own.
    if (findLeftOut(leftOut, path)) return undefined;
    return warning('broken-link', `The linked file ${path} does not exist. Add it, or correct the link.`, line);
  };

  // Parsing costs more than all the rest of an import. It is needed only to tell a bad link from an example in code.
  const text = body.slice(0, MAX_PARSED);
  const suspects = [...text.matchAll(DESTINATION)].filter((match) => judge(match[1] ?? match[2] ?? ''));
  if (suspects.length === 0) return [];
  const { start, end } = stretchAround(text, suspects[0]?.index ?? 0, suspects.at(-1)?.index ?? 0);
  const linesBefore = bodyLine + text.slice(0, start).split('\n').length - 2;
  const { fromMarkdown } = await import('mdast-util-from-markdown');

  const warnings: SkillWarning[] = [];
  const lines = text.slice(start, end).split('\n');
  const pending: Nodes[] = [fromMarkdown(lines.slice(0, findCut(lines, fullAllowance())?.at).join('\n'))];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ('children' in node) pending.push(...node.children.toReversed());
    // CommonMark has no footnotes, and takes a one-word footnote for a definition.
    if (!('url' in node) || (node.type === 'definition' && node.identifier.startsWith('^'))) continue;
    const found = judge(node.url, linesBefore + (node.position?.start.line ?? 1));
    if (found) warnings.push(found);
  }
  return warnings;
}

/** The least text that parses as it would in place: from an unindented block outside any fence, to a blank line. */
function stretchAround(text: string, first: number, last: number): { start: number; end: number } {
  let start = 0;
  let fence = '';
  for (const match of text.slice(0, first).matchAll(/^( *)(`{3,}|~{3,})(.*)|^ *<|(?<=\n\n)\S/gm)) {
    const [found, indent, marks, info] = match;
    // Where HTML or a fence in a list ends is for the parser to say.
    if (indent || (!fence && (found.endsWith('<') || info?.includes('`')) && !marks?.startsWith('~'))) break;
    if (!fence && text.startsWith('\n\n', match.index - 2)) start = match.index;
    if (marks && !fence) fence = marks;
    else if (marks?.startsWith(fence) && !info?.trim()) fence = '';
  }
  const blank = text.indexOf('\n\n', last);
  return { start, end: blank === -1 ? text.length : blank };
}
