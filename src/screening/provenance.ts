import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { programsIn } from '../agents/command.ts';
import type { Part } from '../agents/installed/installed.ts';
import { hashJson } from '../evidence/hashing.ts';
import { attempt, CrashtestError } from '../system/errors.ts';
import { isExecutable, readRegular, realPath, statOf } from '../system/files.ts';
import { sha256 } from '../system/sha256.ts';
import type { Provenance } from './record.ts';
import { findIfInstalled, findSubject, PLATFORMS, type Subject, type SubjectChoice } from './subject.ts';

const MAX_FILES = 50_000;
const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** These change with no change to the install. Codex unpacks its own skills into `.system` when it starts. */
const SKIPPED = ['.git', '.system', '__pycache__', '.DS_Store', 'node_modules'];

export interface Measured {
  provenance: Provenance;
  /** Each installed skill's folder, as the agent finds it. */
  skills: string[];
  /** The targets of links and the scripts of hooks, which a sandbox must show too. */
  reached: string[];
  /** The SHA-256 of each file, by its path. */
  files: Map<string, string>;
}

/** Hashes what is installed, as it is on disk now. Links are followed, as the agent follows them. */
export function measureInstall({ platform, version, parts, args }: Subject): Measured {
  const [skills, reached] = [new Set<string>(), new Set<string>()];
  const files = new Map<string, string>();
  const walk = (path: string, above: readonly string[]): [path: string, hash: string][] => {
    const real = realPath(path);
    const stat = real && statOf(real);
    if (!real || !stat || above.includes(real)) return [];
    if (statOf(path)?.isSymbolicLink()) reached.add(real);
    if (stat.isDirectory()) return listNames(real).flatMap((name) => walk(join(path, name), [...above, real]));
    const hash = sha256(readRegular(real, MAX_FILE_BYTES) ?? '');
    if (files.set(path, hash).size > MAX_FILES) throw tooLarge(path);
    if (path.endsWith('/SKILL.md')) skills.add(dirname(path));
    return [[path, `${hash} ${stat.size} ${isExecutable(real)}`]];
  };
  const hashes: Record<string, string> = {};
  for (const { name, path, essence } of parts) {
    const listing = walk(path, []).map(([file, hash]) => [relative(path, file), hash]);
    if (listing.length > 0) hashes[name] = hashJson(essence ?? listing);
  }
  const commands = platform === 'command' ? args.slice(-1) : parts.flatMap(listHookCommands);
  const scripts = [...new Set(commands.flatMap(findScripts))];
  for (const script of scripts) reached.add(script);
  const contents = scripts.flatMap((script) => walk(script, []).map(([, hash]) => hash));
  if (commands.length > 0) hashes[platform === 'command' ? 'command' : 'hook scripts'] = hashJson([commands, contents]);
  const hash = hashJson({ platform, version, parts: hashes });
  return {
    provenance: { platform, agentVersion: version, hash, parts: hashes },
    skills: [...skills],
    reached: [...reached],
    files,
  };
}

function listNames(folder: string): string[] {
  // What we can't read, the agent can't either.
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.filter((name) => !SKIPPED.includes(name)).sort();
}

/** A hook's script may lie anywhere, and an edit to it is an edit to the install. */
function listHookCommands({ path, essence }: Part): string[] {
  const commands: string[] = [];
  const collect = (key: string, value: unknown): unknown => {
    if (key === 'command' && typeof value === 'string') commands.push(value);
    return value;
  };
  const text = (): string => readRegular(realPath(path) ?? path, MAX_FILE_BYTES)?.toString() ?? '';
  // It may not be a settings file.
  attempt(() => JSON.stringify((essence ?? JSON.parse(text())).hooks, collect));
  return commands;
}

/** The system's own programs are left out: an update of `sh` is no change to the install. */
function findScripts(command: string): string[] {
  const spelt = command.replace(/(?<=^|[\s"=])(~|\$HOME|\$\{HOME\})(?="?\/)/g, () => homedir());
  return programsIn(spelt).filter(
    (path) =>
      !/^\/(usr\/)?s?bin\//.test(path) &&
      realPath(path) !== process.execPath &&
      statOf(realPath(path) ?? path)?.isFile(),
  );
}

function tooLarge(file: string): CrashtestError {
  return new CrashtestError('install-too-large', `The install has over ${MAX_FILES.toLocaleString('en')} files.`, {
    file,
    next: 'Look for a link from a skill or a hook folder to a large tree.',
  });
}

/** The chosen agent's install, or else that of each agent on the PATH. */
export async function currentInstalls(choice: SubjectChoice): Promise<Provenance[]> {
  const chosen = (choice.agent ?? choice.agentCommand) !== undefined;
  const subjects = await Promise.all(
    chosen ? [findSubject(choice)] : PLATFORMS.map((agent) => findIfInstalled({ agent })),
  );
  const installs = subjects.flatMap((subject) => (subject ? measureInstall(subject).provenance : []));
  if (installs.length > 0) return installs;
  throw new CrashtestError('agent-missing', `There is no ${PLATFORMS.join(' or ')} on your PATH.`, {
    next: 'Install one, or pass --agent-command CMD.',
  });
}
