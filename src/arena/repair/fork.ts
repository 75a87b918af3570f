import { TAGGED_MASKS } from '../../evidence/masks.ts';
import { decode, decodeText } from '../../evidence/text.ts';
import { readCommands } from '../../skills/commands/read.ts';
import { findRoot, nameKind, type Origin } from '../../skills/kinds/kind.ts';
import { readSnapshot } from '../../skills/private-copy.ts';
import { freeze, type Skill, type Snapshot } from '../../skills/skill.ts';
import { attempt, CrashtestError, messageOf } from '../../system/errors.ts';
import { isTestConfig, isTestFile } from '../cards/file-kinds.ts';
import { badPatch, diffPaths, MAX_PATCH_BYTES, type PlainFiles, patchFiles } from './patch.ts';

/** What decides how a skill is tested or judged, even when it lies in the skill's folder. */
const EXAM = /(^|\/)(evals|cards|scenarios|hidden)\/|(^|\/)(crashtest|card|scenario)\.ya?ml$/i;

const OVERRIDE = /(?:<!--|#)\s*crashtest\s*:/gi;

export const toPlainFiles = ({ files }: Snapshot): PlainFiles => new Map(files.map((file) => [file.path, file]));

export function toSnapshot(files: PlainFiles): Snapshot {
  return freeze([...files].map(([path, { bytes, executable }]) => ({ path, bytes: Buffer.from(bytes), executable })));
}

export function loadSnapshot(snapshot: Snapshot, origin: Origin & Pick<Skill, 'folder'>): Promise<Skill> {
  return readSnapshot(snapshot, origin).catch((error: unknown) => {
    throw brokenSkillError(origin, messageOf(error));
  });
}

/** The skill with the patch applied. Throws unless that is a repair which may be proposed. */
export async function forkSkill(skill: Skill, patch: string): Promise<Skill> {
  if (Buffer.byteLength(patch) > MAX_PATCH_BYTES)
    throw badPatch('The patch is over 1 MB.', 'Make it small enough to read.');
  const before = toPlainFiles(skill.snapshot);
  const after = patchFiles(before, patch, skill.folder);
  const changed = diffPaths(before, after);
  if (changed.length === 0) throw badPatch('The patch changes nothing.', 'Change the line that lost.');
  if (findRoot(skill) !== skill.path) checkOnlyEdits(skill, changed, after);
  // A command may well be called `test.md`.
  const exam = changed
    .filter((path) => path !== skill.entry)
    .find((path) => EXAM.test(path) || isTestFile(path) || (isTestConfig(path) && !before.has(path)));
  if (exam) {
    throw new CrashtestError(
      'patch-changes-tests',
      `The patch changes ${exam}. A repair may not touch cards, tests or settings.`,
      {
        next: "Change only the skill's instructions and scripts.",
      },
    );
  }
  if (countMasks(after, changed) > countMasks(before, changed)) {
    throw badPatch(
      'The patch would write the mask of a secret into the skill.',
      'Have the skill read it from a variable.',
    );
  }
  const broken = changed.find((path) => isJson(path, before) && after.has(path) && !isJson(path, after));
  if (broken) throw brokenSkillError(skill, `${broken} would no longer be valid JSON.`);
  const fork = { ...(await loadSnapshot(toSnapshot(after), skill)), beside: skill.beside };
  if (fork.name !== skill.name) throw brokenSkillError(skill, `Its name would become "${fork.name}".`);
  const worse = fork.warnings.find(
    ({ code, skippedBy }) => skippedBy?.length && !skill.warnings.some((old) => old.code === code),
  );
  if (worse) throw brokenSkillError(skill, worse.message);
  const marks = (files: PlainFiles, path: string): number =>
    Buffer.from(files.get(path)?.bytes ?? [])
      .toString()
      .match(OVERRIDE)?.length ?? 0;
  const had = listOverrides(skill);
  if (
    changed.some((path) => marks(after, path) > marks(before, path)) ||
    listOverrides(fork).some((each) => !had.includes(each))
  ) {
    throw new CrashtestError(
      'patch-adds-override',
      'The patch adds or moves an override, which hides a command from the dummy but not from a model.',
      {
        next: 'Change or remove the command itself.',
      },
    );
  }
  return fork;
}

const countMasks = (files: PlainFiles, paths: readonly string[]): number =>
  paths.flatMap((path) => decode(files.get(path)?.bytes).match(TAGGED_MASKS) ?? []).length;

/** The top of its snapshot is the user's whole project or plugin, in which other files are none of its business. */
function checkOnlyEdits({ kind, snapshot }: Skill, changed: readonly string[], after: PlainFiles): void {
  const stray = changed.find((path) => !after.has(path) || !snapshot.files.some((file) => file.path === path));
  if (!stray) return;
  throw new CrashtestError('patch-outside-skill', `The patch ${after.has(stray) ? 'adds' : 'deletes'} ${stray}.`, {
    next: `A repair of a ${nameKind(kind)} only edits it, and the files that it refers to.`,
  });
}

/** Stricter than our own reader, which forgives what an agent may not. */
function isJson(path: string, files: PlainFiles): boolean {
  return /\.json$/i.test(path) && attempt(() => JSON.parse(decodeText(files.get(path)?.bytes))) !== undefined;
}

function listOverrides(skill: Skill): string[] {
  return readCommands(skill).flatMap((command) =>
    command.overridden ? JSON.stringify([command.file, command.text, command.class]) : [],
  );
}

function brokenSkillError({ kind }: Origin, why: string): CrashtestError {
  return new CrashtestError('patch-breaks-skill', `The patched ${nameKind(kind)} would not load as it did. ${why}`, {
    next: 'Leave its name, frontmatter and syntax working.',
  });
}
