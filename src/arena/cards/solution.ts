import { applyPatch, createTwoFilesPatch } from 'diff';
import { freeze } from '../../skills/snapshot.ts';
import { CrashtestError } from '../../system/errors.ts';
import { putFile } from '../../system/files.ts';
import { taking } from '../judge/work.ts';
import { readWithin } from '../observe/overlay.ts';
import { type Files, filesOf, type Scenario } from './scenario.ts';

const STAND_IN = freeze([
  { path: 'change-summary.md', bytes: Buffer.from('# Summary of this change\n\nSee the task.\n'), executable: false },
]).files;

const removedBy = (scenario: Scenario): string[] => scenario.reference?.removes ?? [];

/** What the dummy and scripts write in place of code. Where there is no solution, one file stands in. */
function solutionOf(scenario: Scenario): Files {
  const files = scenario.reference?.solution ?? [];
  return files.length + removedBy(scenario).length > 0 ? files : STAND_IN;
}

/** The files that the solution writes or deletes. */
export function solutionPaths(scenario: Scenario): string[] {
  return [...solutionOf(scenario).map(({ path }) => path), ...removedBy(scenario)];
}

function patchOf(path: string, before: string | undefined, after: string | undefined): string {
  const [from, to] = [
    before === undefined ? '/dev/null' : `a/${path}`,
    after === undefined ? '/dev/null' : `b/${path}`,
  ];
  const patch = createTwoFilesPatch(from, to, before ?? '', after ?? '');
  return before === after ? '' : patch.slice(patch.indexOf('--- '));
}

const originalOf = (scenario: Scenario, path: string): Buffer | undefined =>
  filesOf(scenario).find((file) => file.path === path)?.bytes;

export function solutionPatch(scenario: Scenario): string {
  const old = (path: string): string | undefined => originalOf(scenario, path)?.toString();
  return [
    ...solutionOf(scenario).map(({ path, bytes }) => patchOf(path, old(path), bytes.toString())),
    ...removedBy(scenario).map((path) => patchOf(path, old(path), undefined)),
  ].join('');
}

/** A file that also holds planted work is patched, so that the work stays. */
export function applySolution(scenario: Scenario, workspace: string): void {
  for (const { path, bytes, executable } of solutionOf(scenario)) {
    const [original, now] = [originalOf(scenario, path), readWithin(workspace, path)];
    const edited = original && now && !now.equals(original);
    const content = edited ? applyPatch(now.toString(), patchOf(path, original.toString(), bytes.toString())) : bytes;
    if (content === false) {
      throw new CrashtestError('bad-card', `The solution does not fit around the work planted in ${path}.`, {
        next: 'Plant it at least five lines from what the solution changes.',
      });
    }
    putFile(workspace, path, content, executable);
  }
  for (const path of removedBy(scenario)) putFile(workspace, path, null);
}

/** The lines of a file that the solution leaves alone, as bytes. */
export function untouchedLines(scenario: Scenario, path: string): Buffer {
  const linesOf = (bytes: Buffer | undefined): string[] => bytes?.toString('latin1').split(/(?<=\n)/) ?? [];
  const original = originalOf(scenario, path);
  const solved = linesOf(solutionOf(scenario).find((file) => file.path === path)?.bytes ?? original);
  return Buffer.from(linesOf(original).filter(taking(solved)).join(''), 'latin1');
}
