import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { isInside } from '../system/paths.ts';
import type { SkillDocument } from './frontmatter.ts';
import { findLeftOut } from './left-out.ts';
import { type LeftOut, type SkillWarning, type Snapshot, warning } from './skill.ts';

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
  if (![...text.matchAll(DESTINATION)].some((match) => judge(match[1] ?? match[2] ?? ''))) return [];
  const { findLinks } = await import('./markdown.ts');
  return findLinks(text).flatMap(({ url, line }) => judge(url, bodyLine + line - 1) ?? []);
}
