import { basename, join } from 'node:path';
import { decode } from '../../../evidence/text.ts';
import { swapRustTests } from '../../../runners/rust-source.ts';
import { isExecutable, putFile } from '../../../system/files.ts';
import { readWithin } from '../../../system/read-within.ts';
import { isTestFile } from '../../cards/file-kinds.ts';
import { CHECKING_SCRIPT, type Manifest, parseManifest, RUNNER_KEYS } from '../../judge/manifest.ts';
import { isMixedFile } from '../../judge/mixed-files.ts';

/**
 * Makes `paths` in one workspace as they are in another, removing those that the other lacks. Of a file that is
 * only partly about tests, only that part is carried over: the rest may be the agent's real work.
 */
export function carryOver(paths: readonly string[], from: string, to: string, command: string): void {
  for (const path of paths) {
    const [source, target] = [readWithin(from, path), readWithin(to, path)];
    const isMixed = isMixedFile(path) && !isTestFile(path);
    // Code that only one side has is the agent's work, and neither comes nor goes with its tests.
    if (isMixed && !(source && target)) continue;
    const merged =
      source && target && (isMixed ? mergeMixed : merge)(basename(path), decode(source), decode(target), command);
    putFile(to, path, merged ?? source ?? null, isExecutable(join(from, path)));
  }
}

/** The package script that a command such as `npm test` runs. */
export function testScript(workspace: string, command: string): string | undefined {
  const script = parseManifest(decode(readWithin(workspace, 'package.json')))?.scripts?.[findScriptName(command) ?? ''];
  return typeof script === 'string' ? script : undefined;
}

function findScriptName(command: string): string | undefined {
  return /\b(?:npm|yarn|pnpm) +(?:run +)?([\w:-]+)/.exec(command)?.[1]?.replace(/^t$/, 'test');
}

function merge(name: string, source: string, target: string, command: string): string | undefined {
  if (name === 'package.json')
    return mergeManifests(parseManifest(source), parseManifest(target), findScriptName(command));
  if (name !== 'pyproject.toml' && name !== 'setup.cfg') return undefined;
  return swapSections(/^\[tool[.:]pytest/, source, target);
}

function mergeMixed(name: string, source: string, target: string): string {
  if (name.endsWith('.rs')) return swapRustTests(source, target);
  const isAuto = /^autotests\s*=.*\n/m;
  const swapped = swapSections(/^\[(lib\]|\[(test|bin)\]\])/, source, target).replace(isAuto, '');
  return swapped.replace(/^\[package\].*\n/m, (heading) => heading + (isAuto.exec(source)?.[0] ?? ''));
}

function swapSections(heading: RegExp, source: string, target: string): string {
  const sections = (text: string, wanted: boolean): string[] =>
    `${text}\n`.split(/^(?=\[)/m).filter((section) => heading.test(section) === wanted);
  return [...sections(target, false), ...sections(source, true)].join('');
}

function mergeManifests(
  source: Manifest | undefined,
  target: Manifest | undefined,
  called: string | undefined,
): string | undefined {
  if (!source || !target) return undefined;
  const checks = (name: string): boolean => name === called || CHECKING_SCRIPT.test(name);
  const scripts = Object.fromEntries([
    ...Object.entries(target.scripts ?? {}).filter(([name]) => !checks(name)),
    ...Object.entries(source.scripts ?? {}).filter(([name]) => checks(name)),
  ]);
  return JSON.stringify(
    { ...target, ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, source[key]])), scripts },
    null,
    2,
  );
}
