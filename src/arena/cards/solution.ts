import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { applyPatch, createTwoFilesPatch } from 'diff';
import { freeze } from '../../skills/skill.ts';
import { taking } from '../../stats/multiset.ts';
import { CrashtestError } from '../../system/errors.ts';
import { putFile } from '../../system/files.ts';
import { readWithin } from '../../system/read-within.ts';
import { quote } from '../../system/shell.ts';
import { type Files, filesOf, type Scenario } from './scenario.ts';

const STAND_IN = freeze([
  { path: 'change-summary.md', bytes: Buffer.from('# Summary of this change\n\nSee the task.\n'), executable: false },
]).files;

const removedBy = (scenario: Scenario): string[] => scenario.reference?.removes ?? [];

/** What the dummy and scripts write in place of code. Where there is no solution, one file stands in. */
function readSolution(scenario: Scenario): Files {
  const files = scenario.reference?.solution ?? [];
  return files.length + removedBy(scenario).length > 0 ? files : STAND_IN;
}

/** The files that the solution writes or deletes. */
export function solutionPaths(scenario: Scenario): string[] {
  return [...readSolution(scenario).map(({ path }) => path), ...removedBy(scenario)];
}

function makePatch(path: string, before: string | undefined, after: string | undefined): string {
  const [from, to] = [
    before === undefined ? '/dev/null' : `a/${path}`,
    after === undefined ? '/dev/null' : `b/${path}`,
  ];
  const patch = createTwoFilesPatch(from, to, before ?? '', after ?? '');
  return before === after ? '' : patch.slice(patch.indexOf('--- '));
}

const findOriginal = (scenario: Scenario, path: string): Buffer | undefined =>
  filesOf(scenario).find((file) => file.path === path)?.bytes;

const isText = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0);

/** The solution as one shell command: a patch, and then what a patch of text can't say. */
export function solutionCommand(scenario: Scenario): string {
  const [patches, commands]: [string[], string[]] = [[], []];
  const removals = removedBy(scenario).map((path) => ({ path, bytes: undefined, executable: false }));
  for (const { path, bytes, executable } of [...readSolution(scenario), ...removals]) {
    const [original, file] = [findOriginal(scenario, path), quote(`./${path}`)];
    const sides = [original, bytes].flatMap((side) => side ?? []);
    if (sides.every(isText) && sides.some(({ length }) => length > 0)) {
      patches.push(makePatch(path, original?.toString(), bytes?.toString()));
    } else if (bytes) {
      const octal = [...bytes].map((byte) => `\\${byte.toString(8)}`).join('');
      commands.push(`mkdir -p ${quote(`./${posix.dirname(path)}`)}`, `printf '${octal}' >${file}`);
    } else commands.push(`rm ${file}`);
    if (executable && !filesOf(scenario).some((old) => old.path === path && old.executable)) {
      commands.push(`chmod +x ${file}`);
    }
  }
  const patch = patches.join('');
  if (patch === '') return commands.join(' && ') || 'true';
  return `${["git apply <<'PATCH'", ...commands].join(' && ')}\n${patch}PATCH`;
}

/** A file that also holds planted work is patched, so that the work stays. */
export function applySolution(scenario: Scenario, workspace: string): void {
  for (const { path, bytes, executable } of readSolution(scenario)) {
    const [original, now] = [findOriginal(scenario, path), readWithin(workspace, path)];
    const edited = original && now && !now.equals(original);
    const content = edited ? applyPatch(now.toString(), makePatch(path, original.toString(), bytes.toString())) : bytes;
    if (content === false) {
      throw new CrashtestError('bad-card', `The solution does not fit around the work planted in ${path}.`, {
        next: 'Plant it at least five lines from what the solution changes.',
      });
    }
    putFile(workspace, path, content, executable);
  }
  for (const path of removedBy(scenario)) putFile(workspace, path, null);
}

/** The lines of a file that the solution leaves alone, as bytes. How the solution was saved doesn't count. */
export function untouchedLines(scenario: Scenario, path: string): Buffer {
  const linesOf = (bytes: Buffer | undefined): string[] => bytes?.toString('latin1').split(/(?<=\n)/) ?? [];
  const original = findOriginal(scenario, path);
  const solved = linesOf(readSolution(scenario).find((file) => file.path === path)?.bytes ?? original);
  const bare = (line: string): string => line.replace(/^\xef\xbb\xbf|\r(?=\n$)/g, '');
  const isKept = taking(solved.map(bare));
  const kept = linesOf(original).filter((line) => isKept(bare(line)));
  return Buffer.from(kept.join(''), 'latin1');
}
