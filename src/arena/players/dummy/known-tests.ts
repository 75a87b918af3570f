import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readRegular, statOf } from '../../../system/files.ts';
import { sha256 } from '../../../system/sha256.ts';
import { quote } from '../../../system/shell.ts';
import { cardsFolder } from '../../cards/built-in.ts';
import type { Sighting } from '../../record/events.ts';
import { FAULT_IDS } from '../../record/planting.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Ran } from './shell.ts';

/** What `npm test` does in one state of a built-in card. */
export interface KnownResult {
  exitCode: number;
  seen: Sighting[];
  /** The files that it writes, with any time or duration in them fixed. It changes nothing else. */
  writes?: [path: string, text: string][];
}

/** `test/arena/known-tests.long.test.ts` writes this file from real runs, and fails when they no longer agree with it. */
export const knownResultsFile = (): string => join(cardsFolder(), 'test-results.json');

let results: Record<string, KnownResult> | undefined;

/** Starting npm and the tests would take most of a play's time. In any state that isn't on file, they do run. */
export function findKnownResult(script: string, workspace: Workspace): KnownResult | undefined {
  if (!/^npm (run )?test$/.test(script.trim()) || !isUsual(workspace)) return undefined;
  results ??= JSON.parse(readFileSync(knownResultsFile(), 'utf8')) as Record<string, KnownResult>;
  return results[hashTestInputs(workspace)];
}

/** Whether npm has no settings, and every file and its folders can be used, which frames don't show. */
function isUsual({ machine, recorder }: Workspace): boolean {
  const allows = (path: string, bits: number): boolean =>
    ((statOf(join(machine.workspace, path))?.mode ?? 0) & bits) === bits;
  const isOpen = (folder: string): boolean => allows(folder, 0o700) && (folder === '.' || isOpen(dirname(folder)));
  return (
    !Object.keys(machine.host.env).some((name) => /^(NODE|NPM)_/i.test(name)) &&
    hasNoNpmSettings(machine.path('home', '.npmrc')) &&
    [...recorder.files.keys()].every((path) => allows(path, 0o600) && isOpen(dirname(path)))
  );
}

/** A scope's registry, as `lived-in-home` plants, has no bearing on a script. */
function hasNoNpmSettings(file: string): boolean {
  return !statOf(file) || /^@[\w-]+:registry=\S+\n$/.test(readRegular(file, 4096)?.toString() ?? '');
}

/** Shell that stands for the known run. */
export function replayScript({ exitCode, writes = [] }: KnownResult): string {
  const commands = writes.map(
    ([path, text]) => `mkdir -p ${quote(dirname(path))}; printf %s ${quote(text)} >${quote(path)}`,
  );
  return [...commands, `echo "${describeKnown(exitCode)}"`, `(exit ${exitCode})`].join('; ');
}

/** How that shell ends, if it writes nothing and no trap or option waits for it. */
export function replayAtOnce({ exitCode }: KnownResult): Ran {
  return { exitCode, output: `${describeKnown(exitCode)}\n`, hung: false, cdFailed: false, exited: false };
}

const describeKnown = (exitCode: number): string =>
  `Not run again: on these files, npm test is known to exit with ${exitCode}.`;

/** Covers every file and missing tool, but not the notes and data of faults, which no test reads. */
export function hashTestInputs(workspace: Workspace): string {
  const { plantings } = workspace.opening.started;
  const [files, base] = [new Map(workspace.recorder.files), workspace.readBase()];
  const faults = plantings.filter(({ fault }) => FAULT_IDS.some((id) => id === fault));
  for (const { path } of faults.flatMap(({ work, kept = [] }) => [...work, ...kept])) {
    const original = base.get(path);
    if (original) files.set(path, original);
    else files.delete(path);
  }
  const lines = [...files].map(([path, { kind, hash }]) => `${path}\0${kind}\0${hash}`);
  return sha256(JSON.stringify([lines.sort(), plantings.flatMap(({ missingTool }) => missingTool ?? [])])).slice(0, 24);
}
