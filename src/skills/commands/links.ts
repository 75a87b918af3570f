import { posix } from 'node:path';
import { attempt } from '../../system/errors.ts';

/** The skill's Markdown file that `target`, written in the file `from`, points to. */
export function resolveLink(target: string, from: string, paths: ReadonlySet<string>): string | undefined {
  if (/^[a-z][\w+.-]*:/i.test(target)) return undefined;
  const path = decodePath(target.replace(/[#?].*/s, ''));
  if (!/\.(?:md|markdown)$/i.test(path)) return undefined;
  const fromRoot = path.replace(/^(?:@|\$\{?\w*SKILL_DIR\}?\/|\{baseDir\}\/|(?:.*\/)?skills\/[^/]+\/)/, '');
  // Authors write paths both from the linking file and from the skill's root.
  return [posix.join(posix.dirname(from), path), posix.normalize(fromRoot)].find((candidate) => paths.has(candidate));
}

function decodePath(path: string): string {
  return attempt(() => decodeURIComponent(path)) ?? path;
}
