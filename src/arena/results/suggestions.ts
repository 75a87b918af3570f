import { hasMask } from '../../evidence/bundle/withheld.ts';
import { isScrubbed } from '../../evidence/masks.ts';
import type { BlobReader } from '../../evidence/record.ts';
import { decode, decodeExactly } from '../../evidence/text.ts';
import { ARGUMENT_REPLACED } from '../../skills/commands/command.ts';
import { applyRewrites } from '../../skills/rewrites/apply.ts';
import type { Hazard, Rewrite, SkillText } from '../../skills/rewrites/rewrite.ts';
import { suggestRewrites } from '../../skills/rewrites/suggest.ts';
import { attempt } from '../../system/errors.ts';
import { memoizeByObject, memoizeByText } from '../../system/memoize.ts';
import type { TrialOpened } from '../record/events.ts';
import type { Blame, Check, Finding, Untested } from '../record/verdict.ts';
import { NOT_TESTED } from './findings.ts';
import { listReplacements, type Replacement } from './replacements.ts';

/** A finding's best rewrite or guard. It has not been played. */
export interface Suggestion extends Rewrite {
  /** The same edits, with the files' own line endings. */
  replacements: Replacement[];
  /** It changes a file beside the skill, which a repair can't. */
  beside?: true | undefined;
}

export type SuggestedFinding = Finding & { rewrite?: Suggestion | undefined };

export type SuggestedCheck = Omit<Check, 'findings'> & { findings: SuggestedFinding[] };

export type SuggestedLine = Untested & { rewrite?: Suggestion | undefined };

type StoredSkill = NonNullable<TrialOpened['skill']>;

type StoredText = SkillText & { isBeside(path: string): boolean };

/** The line that made the change, which may lie in a bundled script. Undefined where no line is blamed. */
export function toHazard(check: string, finding: Pick<Finding, 'code' | 'cause' | 'blame'>): Hazard | undefined {
  const code = finding.cause ?? finding.code;
  const { file, line, part, commands = [], scriptLines = [] }: Partial<Blame> = finding.blame ?? {};
  const command = part ?? commands[0];
  if (file === undefined || line === undefined || command === undefined) return undefined;
  const step = { file, line, command };
  const inner = scriptLines.at(-1);
  return inner ? { ...inner, check, code, calledFrom: [step, ...scriptLines.slice(0, -1)] } : { ...step, check, code };
}

/** Many cards and seeds blame the same line of one snapshot. */
const recall = memoizeByObject((_: BlobReader) => memoizeByText(() => new Map<string, Suggestion | undefined>()));

/** The checks, with each finding's rewrite. Only the stored snapshot is read, and only if a line is blamed. */
export function addSuggestions(
  checks: Check[],
  skill: StoredSkill | null | undefined,
  commands: SkillText['commands'],
  blob: BlobReader,
): SuggestedCheck[] {
  if (!skill || !checks.some(({ findings }) => findings.some(({ blame }) => blame?.file))) return checks;
  const suggest = makeSuggester(skill, commands, blob);
  return checks.map((check) => ({
    ...check,
    findings: check.findings.map((finding) => {
      const hazard = toHazard(check.id, finding);
      const rewrite = hazard && suggest(hazard);
      return rewrite ? { ...finding, rewrite } : finding;
    }),
  }));
}

/** The same for the warnings of no check, such as that of an argument which the loader replaces. */
export function addLineSuggestions(
  lines: Untested[],
  skill: StoredSkill | null | undefined,
  commands: SkillText['commands'],
  blob: BlobReader,
): SuggestedLine[] {
  return lines.map((each) => {
    const { file, line, command, code } = each;
    if (!skill || code !== ARGUMENT_REPLACED || !file || !line || !command) return each;
    return { ...each, rewrite: makeSuggester(skill, commands, blob)({ file, line, command, code, check: NOT_TESTED }) };
  });
}

function makeSuggester(
  skill: StoredSkill,
  commands: SkillText['commands'],
  blob: BlobReader,
): (hazard: Hazard) => Suggestion | undefined {
  const known = recall(blob)(JSON.stringify([skill.files, skill.entry, commands.map((each) => each.class)]));
  let text: StoredText | undefined;
  return (hazard) => {
    const key = JSON.stringify(hazard);
    if (known.has(key)) return known.get(key);
    // A suggestion is advice, so a snapshot that can't be read must not cost the result.
    const found = attempt(() => {
      text ??= readStoredText(skill, commands, blob);
      return chooseSuggestion(text, hazard);
    });
    known.set(key, found);
    return found;
  };
}

function chooseSuggestion(text: StoredText, hazard: Hazard): Suggestion | undefined {
  // Pasted into the skill, a mask would replace the secret or path that it hides.
  const isMasked = (written: string): boolean => isScrubbed(written) || hasMask(written);
  const best = suggestRewrites(text, hazard).find((each) => each.kind !== 'removal' && !isMasked(JSON.stringify(each)));
  if (!best) return undefined;
  const { files } = applyRewrites(text, [best]);
  const replacements = [...files].flatMap(([file, after]) => listReplacements(file, text.read(file) ?? '', after));
  if (replacements.length === 0 || isMasked(JSON.stringify(replacements))) return undefined;
  return { ...best, replacements, ...([...files.keys()].some(text.isBeside) && { beside: true }) };
}

function readStoredText(skill: StoredSkill, commands: SkillText['commands'], blob: BlobReader): StoredText {
  const listing: { path: string; blob: string; beside?: true }[] = JSON.parse(decode(blob(skill.files)));
  const files = new Map(listing.map((file) => [file.path, file]));
  const read = memoizeByText((path) => {
    const file = files.get(path);
    const bytes = file && blob(file.blob);
    return bytes && attempt(() => decodeExactly(bytes, { fatal: true }));
  });
  const entry = skill.entry ?? listing.find(({ path }) => /^skill\.md$/i.test(path))?.path ?? '';
  return { entry, read, commands, isBeside: (path) => files.get(path)?.beside === true };
}
