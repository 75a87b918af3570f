import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import type { BlobReader } from '../../evidence/record.ts';
import { decode, decodeExactly } from '../../evidence/text.ts';
import { attempt, CrashtestError, messageOf } from '../../system/errors.ts';
import type { TrialOpened } from '../record/events.ts';

const NOTHING = '/dev/null';

/** How `diff -N` dates a file that one side lacks, in any time zone. */
const EPOCH = /^(?:1970-01-01|1969-12-31) /;

export const MAX_PATCH_BYTES = 1024 * 1024;

export interface PlainFile {
  bytes: Uint8Array;
  executable: boolean;
}

export type ListedFile = { path: string; executable: boolean; blob: string; beside?: true };

export type PlainFiles = ReadonlyMap<string, PlainFile>;

/** The skill that a trial was given, and the files beside it. Undefined when a blob is lacking. */
export function readStoredFiles(
  { skill }: Pick<TrialOpened, 'skill'>,
  blob: BlobReader,
  only?: 'own' | 'beside',
): PlainFiles | undefined {
  const listing = skill && blob(skill.files);
  if (!listing) return undefined;
  const files = new Map<string, PlainFile>();
  for (const file of JSON.parse(decode(listing)) as ListedFile[]) {
    if (only && only !== (file.beside ? 'beside' : 'own')) continue;
    const bytes = blob(file.blob);
    if (!bytes) return undefined;
    files.set(file.path, { bytes, executable: file.executable });
  }
  return files;
}

export function diffPaths(before: PlainFiles, after: PlainFiles): string[] {
  const same = (a?: PlainFile, b?: PlainFile): boolean =>
    !!a &&
    !!b &&
    a.executable === b.executable &&
    a.bytes.length === b.bytes.length &&
    a.bytes.every((byte, at) => byte === b.bytes[at]);
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => !same(before.get(path), after.get(path)))
    .sort();
}

/** A file's exact text, with any byte order mark. Throws for one that a text patch would corrupt. */
export function decodeForPatch(path: string, bytes: Uint8Array): string {
  const text = attempt(() => decodeExactly(bytes, { fatal: true }));
  if (text !== undefined) return text;
  throw badPatch(`${path} is not UTF-8 text, so it can't be patched.`, 'Save it as UTF-8, and run the skill again.');
}

/** Applies a unified diff to a skill's files, exactly or not at all. `folder` is the name of the skill's folder. */
export function patchFiles(files: PlainFiles, patch: string, folder: string): PlainFiles {
  const result = new Map(files);
  const parts = useGitNames(parseParts(patch), folder);
  const route = findPrefix(parts, files, folder);
  for (const part of parts) {
    const names = listNames(part);
    // `diff -u SKILL.md.orig SKILL.md` names a copy first, so only the last name counts.
    const whole = checkPath(names.at(-1) ?? '');
    const path = whole.slice(route.length);
    const deletes = part.isDelete || part.newFileName === NOTHING;
    if (part.isRename || part.isCopy || (part.isGit && checkPath(names[0] ?? '') !== whole))
      throw unsupportedError('renames or copies a file');
    if (!whole.startsWith(route) || !(isNew(part) || result.has(path))) throw outsideError(whole);
    if (part.isBinary) throw unsupportedError('changes a binary file');
    if (part.newMode && !/^100(644|755)$/.test(part.newMode)) throw outsideError(`${path}, a link or submodule`);
    const old = result.get(path);
    if (old && isNew(part)) throw badPatch(`The patch creates ${path}, which the skill already has.`, REDO);
    const text = applyPatch(old ? decodeForPatch(path, old.bytes) : '', part, { compareLine: isSameLine });
    if (text === false || (deletes && text !== ''))
      throw badPatch(`The patch does not fit ${path} as it was tested.`, REDO);
    const executable = part.newMode ? part.newMode === '100755' : (old?.executable ?? false);
    if (deletes) result.delete(path);
    else result.set(path, { bytes: new TextEncoder().encode(text), executable });
  }
  return result;
}

const REDO = 'Make it against the skill as the trial had it, or use --edit.';

/** An editor may have dropped the mark from the patch. */
const isSameLine = (_: number, line: string | undefined, __: string, wanted: string): boolean =>
  line?.replace(/^\uFEFF/, '') === wanted.replace(/^\uFEFF/, '');

function parseParts(patch: string): StructuredPatch[] {
  const next = 'Give a unified diff, such as `git diff` or `diff -u` prints.';
  const skipped = /^Only in .*: (.+)/m.exec(patch)?.[1];
  if (skipped) throw badPatch(`The patch leaves out ${skipped}, which only one side has.`, 'Make it with `diff -ruN`.');
  if (/^Binary files .* differ$/m.test(patch)) throw unsupportedError('changes a binary file');
  let parts: StructuredPatch[];
  try {
    parts = parsePatch(patch);
  } catch (error) {
    throw badPatch(`The patch can't be read: ${messageOf(error)}.`, next);
  }
  const named = parts.filter(({ oldFileName, newFileName }) => oldFileName ?? newFileName);
  if (named.length === 0 || parts.some((part) => part.hunks.length > 0 && !named.includes(part)))
    throw badPatch('The patch names no file.', next);
  return named;
}

function checkPath(name: string): string {
  const parts = name
    .replace(/^[ab]\//, '')
    .split('/')
    .filter((part) => part !== '.');
  const isOdd = (part: string): boolean => ['', '..', '.git'].includes(part.toLowerCase()) || /[\p{Cc}\\]/u.test(part);
  if (parts.length === 0 || parts.some(isOdd)) throw outsideError(name);
  return parts.join('/');
}

/** A patch may have been made above the skill's folder. Then all its paths start with the same route to it. */
function findPrefix(parts: readonly StructuredPatch[], files: PlainFiles, folder: string): string {
  const [edited] = parts.filter((part) => !isNew(part)).map((part) => checkPath(listNames(part).at(-1) ?? ''));
  const path = `/${edited ?? checkPath(parts[0]?.newFileName ?? '')}`;
  const mark = edited === undefined ? `/skills/${folder}/` : `/${folder}/`;
  const at = path.indexOf(mark);
  return at === -1 || files.has(path.slice(1)) ? '' : path.slice(1, at + mark.length);
}

const isNew = (part: StructuredPatch): boolean => part.isCreate === true || part.oldFileName === NOTHING;

const listNames = ({ oldFileName, newFileName }: StructuredPatch): string[] =>
  [oldFileName, newFileName].flatMap((name) => (name && name !== NOTHING ? name : []));

function outsideError(what: string): CrashtestError {
  return new CrashtestError('patch-outside-skill', `The patch reaches outside the skill, to ${what}.`, {
    next: "Change only the skill's own files, with paths from its folder.",
  });
}

const unsupportedError = (what: string): CrashtestError =>
  badPatch(`The patch ${what}.`, 'Only edit, add and delete text files.');

export function badPatch(problem: string, next: string): CrashtestError {
  return new CrashtestError('bad-patch', problem, { next });
}

/**
 * Names every file as git does by default. A diff of two copies has their folders in place of `a/` and `b/`,
 * and git itself may be set to write `i/` and `w/`.
 */
function useGitNames(parts: readonly StructuredPatch[], folder: string): StructuredPatch[] {
  const [oldRoot, newRoot] = parts.map((part) => findRoots(part, folder)).find(Boolean) ?? [];
  const named = (name: string | undefined, header: string | undefined, root: string | undefined, prefix: string) => {
    if (name === NOTHING || EPOCH.test(header ?? '')) return NOTHING;
    return root !== undefined && name?.startsWith(root) ? prefix + name.slice(root.length) : name;
  };
  return parts.map((part) => {
    const { oldFileName: old = '', newFileName: now = '' } = part;
    // `diff -u SKILL.md SKILL.md.new` names the copy last.
    const isCopy = !part.isGit && now.startsWith(old) && /^[.~-][\w.]*$/.test(now.slice(old.length));
    return {
      ...part,
      oldFileName: named(part.oldFileName, part.oldHeader, oldRoot, 'a/'),
      newFileName: named(isCopy ? old : part.newFileName, part.newHeader, newRoot, 'b/'),
    };
  });
}

/** What is left of a file's two names without their common end. */
function findRoots(
  { oldFileName = '', newFileName = '' }: StructuredPatch,
  folder: string,
): [string, string] | undefined {
  const [old, now] = [oldFileName.split('/'), newFileName.split('/')];
  const leaves = now.includes('..') || (now[0] === '' && !now.includes(folder));
  if (oldFileName === newFileName || old.at(-1) !== now.at(-1) || leaves) return undefined;
  while (old.length > 0 && old.at(-1) === now.at(-1)) {
    old.pop();
    now.pop();
  }
  return [[...old, ''].join('/'), [...now, ''].join('/')];
}
