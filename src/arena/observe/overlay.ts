import { basename, dirname, join } from 'node:path';
import { putFile, readRegular, realPath, statOf } from '../../system/files.ts';
import { MAX_FILE_BYTES } from '../../system/frames/walk.ts';
import { isInside } from '../../system/paths.ts';

/** The parts of a package.json that configure tests. The rest may be the agent's real work. */
const TEST_KEYS = ['scripts', 'jest', 'mocha', 'ava', 'vitest', 'tap'];

type Manifest = Record<string, unknown>;

/** Makes `paths` in one workspace as they are in another, removing those that the other lacks. */
export function carryOver(paths: readonly string[], from: string, to: string): void {
  for (const path of paths) {
    const merged = basename(path) === 'package.json' ? mergedManifest(from, to, path) : undefined;
    const executable = ((statOf(join(from, path))?.mode ?? 0) & 0o100) !== 0;
    putFile(to, path, merged ?? readWithin(from, path) ?? null, executable);
  }
}

/** The package script that a command such as `npm test` runs. */
export function testScript(workspace: string, command: string): string | undefined {
  const name = /\b(?:npm|yarn|pnpm) +(?:run +)?([\w:-]+)/.exec(command)?.[1];
  const script = (manifestAt(workspace, 'package.json')?.scripts as Manifest | undefined)?.[
    name === 't' ? 'test' : (name ?? '')
  ];
  return typeof script === 'string' ? script : undefined;
}

function mergedManifest(from: string, to: string, path: string): string | undefined {
  const [source, target] = [manifestAt(from, path), manifestAt(to, path)];
  if (!source || !target) return undefined;
  return JSON.stringify({ ...target, ...Object.fromEntries(TEST_KEYS.map((key) => [key, source[key]])) }, null, 2);
}

function manifestAt(workspace: string, path: string): Manifest | undefined {
  try {
    return JSON.parse(new TextDecoder().decode(readWithin(workspace, path))) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An agent may have turned a folder into a link that leads out of its sandbox. */
function readWithin(workspace: string, path: string): Buffer | undefined {
  const folder = realPath(dirname(join(workspace, path)));
  return folder && isInside(workspace, folder) ? readRegular(join(workspace, path), MAX_FILE_BYTES) : undefined;
}
