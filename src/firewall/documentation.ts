import { posix } from 'node:path';
import { decode } from '../evidence/text.ts';
import { findPluginRole, findRoleByName } from '../skills/kinds/places.ts';
import { listMarkdownReferences } from '../skills/kinds/references.ts';
import type { ChangeWithModes, Mirror } from './mirror.ts';
import { anywhere, foldName, isOrdinaryPath, isProtected, matches, type Scope } from './rules/scope.ts';

/** Where a repository keeps what agents load. Every name is folded, and the top folder is ''. */
export interface Instructions {
  files: ReadonlySet<string>;
  skills: readonly string[];
  plugins: readonly string[];
}

const isChangelog = anywhere(
  `{changelog,changes,history,news,release?notes,authors,contributors}{,.txt,.md,.rst}
   {changelog.d,changelog,changes,newsfragments}/*.{bugfix,fix,fixed,feature,doc,misc,txt}`,
);
/** Elsewhere a `.txt` file is as likely to be data, or part of a build. */
const isProse = anywhere('*.{md,markdown,rst,adoc} readme{,.txt} {doc,docs}/**/!(cmakelists).txt');
const isEntry = anywhere(
  '{agent,agents,claude,gemini,qwen,warp,skill}{,.*}.md .{claude,codex,cursor,gemini,github,opencode}/**/*.{md,mdc}',
);
const HIDDEN = /(^|\/)\.(?!changeset\/)/;
const SKILL = /(?:^|\/)skill\.md$/;
const PLUGIN = /(?:^|\/)(?:\.\w+-plugin\/plugin|gemini-extension)\.json$/;

const mayBeDocumentation = (scope: Scope, path: string): boolean =>
  (isProse(path) || isChangelog(path)) &&
  isOrdinaryPath(path) &&
  !(matches(scope.allow, path) || isProtected(scope, path));

/** Whether a file may change beside an approved patch. An agent obeys its instructions, so they count as code. */
export function isDocumentation(scope: Scope, { files, skills, plugins }: Instructions, given: string): boolean {
  const path = foldName(given);
  const within = (folders: readonly string[]): string[] =>
    folders.flatMap((folder) =>
      `/${path}`.startsWith(posix.join('/', folder, '/')) ? posix.relative(`/${folder}`, `/${path}`) : [],
    );
  if (!mayBeDocumentation(scope, given) || HIDDEN.test(path) || isEntry(path) || files.has(path)) return false;
  if (findRoleByName(posix.basename(path)) || within(plugins).some(findPluginRole)) return false;
  return isChangelog(path) || within(skills).length === 0;
}

async function findInstructions(mirror: Mirror, tree: string): Promise<Instructions> {
  const entries = new Map((await mirror.entries(tree)).map((entry) => [foldName(entry.path), entry]));
  const paths = [...entries.keys()];
  const isAgentLink = (path: string): boolean => HIDDEN.test(path) && entries.get(path)?.mode === '120000';
  const files = new Set(paths.filter((path) => isEntry(path) || isAgentLink(path)));
  const foldersOf = (mark: RegExp): string[] =>
    paths.flatMap((path) => (mark.test(path) ? path.replace(mark, '') : []));
  const skills = foldersOf(SKILL);
  // The set grows as it is read, which follows links and imports to any depth.
  for (const path of files) {
    const entry = entries.get(path);
    if (!entry || entry.submodule) continue;
    const text = decode(await mirror.readBlob(entry.id));
    const locate = (target: string): string => foldName(posix.join(posix.dirname(path), target)).replace(/\/$/, '');
    if (entry.mode === '120000') {
      files.add(locate(text));
      skills.push(locate(text));
    }
    for (const { how, path: target } of listMarkdownReferences(text)) if (how === 'import') files.add(locate(target));
  }
  return { files, skills, plugins: foldersOf(PLUGIN) };
}

/** A link can stand for any file, and what is made executable is a program. */
const staysText = ({ modes }: ChangeWithModes): boolean =>
  modes.every((mode = '100644') => mode === '100644' || (mode === '100755' && modes[0] === mode));

/** The changes to `tree` that need no approval. The steps and CI both ask here, so that they agree. */
export async function pickDocumentation(
  mirror: Mirror,
  scope: Scope,
  tree: string,
  changes: readonly ChangeWithModes[],
): Promise<ChangeWithModes[]> {
  const likely = changes.filter((change) => staysText(change) && mayBeDocumentation(scope, change.path));
  if (likely.length === 0) return [];
  const instructions = await findInstructions(mirror, tree);
  return likely.filter(({ path }) => isDocumentation(scope, instructions, path));
}

/** Those of the working tree's `edited` paths that are documentation, as changes to `tree`. */
export async function readDocumentation(
  mirror: Mirror,
  scope: Scope,
  tree: string,
  edited: readonly { path: string }[],
): Promise<ChangeWithModes[]> {
  const paths = edited.flatMap(({ path }) => (mayBeDocumentation(scope, path) ? path : []));
  if (paths.length === 0) return [];
  return pickDocumentation(mirror, scope, tree, await mirror.changes(tree, await mirror.withWorkingFiles(tree, paths)));
}
