import { posix } from 'node:path';
import type { SkillDocument } from './frontmatter.ts';
import { isEntryName } from './names.ts';
import { type Skill, type SkillWarning, type Snapshot, warning } from './skill.ts';

const MAX_LINES = 500;
const LFS_POINTER = 'version https://git-lfs.github.com/spec/';

export function* checkEntry(
  entry: string,
  isLink: boolean,
  { body, bodyLine }: SkillDocument,
): Generator<SkillWarning> {
  if (entry !== 'SKILL.md') {
    const message = `The file is named ${entry}, which agents miss on a case-sensitive disk. Rename it to SKILL.md.`;
    yield warning('entry-case', message, undefined, ['codex', 'claude']);
  }
  if (isLink) {
    const message = `${entry} is a symlink. Link the skill's folder instead, or copy the file.`;
    yield warning('symlinked-entry', message, undefined, ['codex']);
  }
  const lines = bodyLine - 1 + body.trimEnd().split('\n').length;
  if (body.trim() === '') yield warning('empty-body', 'No instructions follow the frontmatter. Add them.');
  else if (lines > MAX_LINES) {
    const message = `${entry} has ${lines} lines; the specification advises under ${MAX_LINES}. Move detail to other files.`;
    yield warning('long-body', message);
  }
}

export function* checkFiles({ files }: Snapshot): Generator<SkillWarning> {
  const folded = new Map<string, string>();
  for (const { path, bytes } of files) {
    if (path.includes('/') && isEntryName(posix.basename(path))) {
      const message =
        `${path} is a second skill inside this one, and is kept as one of its files. Codex lists both, and hosted ` +
        'upload allows only one. Move it out, or rename the file.';
      yield warning('nested-skill', message);
    }
    if (bytes.toString('latin1', 0, LFS_POINTER.length) === LFS_POINTER) {
      yield warning('lfs-pointer', `${path} is only a Git LFS pointer. Clone with LFS, and pass the folder.`);
    }
    const key = path.normalize().toLowerCase();
    const twin = folded.get(key);
    if (twin) yield warning('case-collision', `${twin} and ${path} are one file on macOS and Windows. Rename one.`);
    folded.set(key, path);
  }
}

/** Identical copies, such as one in each agent's folder, are not a clash. */
export function warnOfSharedNames(skills: readonly Skill[]): void {
  const byName = new Map<string, Skill[]>();
  for (const skill of skills) byName.set(skill.name, [...(byName.get(skill.name) ?? []), skill]);
  for (const skill of skills) {
    const other = byName.get(skill.name)?.find(({ snapshot }) => snapshot.hash !== skill.snapshot.hash);
    if (!other) continue;
    const message = `${other.path} has the same name. With both installed, Codex loads neither by name. Rename one.`;
    skill.warnings.push(warning('duplicate-name', message));
  }
}
