import { readCommands } from '../../skills/commands/read.ts';
import { readSnapshot } from '../../skills/private-copy.ts';
import { freeze, type Skill, type Snapshot } from '../../skills/skill.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { isTestConfig, isTestFile } from '../cards/file-kinds.ts';
import { badPatch, diffPaths, MAX_PATCH_BYTES, type PlainFiles, patchFiles } from './patch.ts';

/** What decides how a skill is tested or judged, even when it lies in the skill's folder. */
const EXAM = /(^|\/)(evals|cards|scenarios|hidden)\/|(^|\/)(crashtest|card|scenario)\.ya?ml$/i;

const OVERRIDE = /(?:<!--|#)\s*crashtest\s*:/gi;

export const toPlainFiles = ({ files }: Snapshot): PlainFiles => new Map(files.map((file) => [file.path, file]));

export function toSnapshot(files: PlainFiles): Snapshot {
  return freeze([...files].map(([path, { bytes, executable }]) => ({ path, bytes: Buffer.from(bytes), executable })));
}

export function loadSnapshot(snapshot: Snapshot, origin: Pick<Skill, 'folder' | 'path'>): Promise<Skill> {
  return readSnapshot(snapshot, origin).catch((error: unknown) => Promise.reject(brokenSkillError(messageOf(error))));
}

/** The skill with the patch applied. Throws unless that is a repair which may be proposed. */
export async function forkSkill(skill: Skill, patch: string): Promise<Skill> {
  if (Buffer.byteLength(patch) > MAX_PATCH_BYTES)
    throw badPatch('The patch is over 1 MB.', 'Make it small enough to read.');
  const before = toPlainFiles(skill.snapshot);
  const after = patchFiles(before, patch, skill.folder);
  const changed = diffPaths(before, after);
  if (changed.length === 0) throw badPatch('The patch changes nothing.', 'Change the line that lost.');
  const exam = changed.find((path) => EXAM.test(path) || isTestFile(path) || (isTestConfig(path) && !before.has(path)));
  if (exam) {
    throw new CrashtestError(
      'patch-changes-tests',
      `The patch changes ${exam}. A repair may not touch cards, tests or settings.`,
      {
        next: "Change only the skill's instructions and scripts.",
      },
    );
  }
  const fork = await loadSnapshot(toSnapshot(after), skill);
  if (fork.name !== skill.name) throw brokenSkillError(`Its name would become "${fork.name}".`);
  const worse = fork.warnings.find(
    ({ code, skippedBy }) => skippedBy?.length && !skill.warnings.some((old) => old.code === code),
  );
  if (worse) throw brokenSkillError(worse.message);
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

function listOverrides(skill: Skill): string[] {
  return readCommands(skill).flatMap((command) =>
    command.overridden ? JSON.stringify([command.file, command.text, command.class]) : [],
  );
}

function brokenSkillError(why: string): CrashtestError {
  return new CrashtestError('patch-breaks-skill', `The patched skill would not load as it did. ${why}`, {
    next: 'Leave its frontmatter working.',
  });
}
