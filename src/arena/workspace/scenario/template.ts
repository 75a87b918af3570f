import { join } from 'node:path';
import type { Redactor } from '../../../evidence/redactor.ts';
import { CrashtestError } from '../../../system/errors.ts';
import type { FileEntry } from '../../../system/frames/frame.ts';
import { Plumbing } from '../../../system/frames/plumbing.ts';
import type { RepositoryBase } from '../../../system/frames/repository.ts';
import { Walker } from '../../../system/frames/walk.ts';
import { tryGit } from '../../../system/git.ts';
import { Machine } from '../../../system/machine/machine.ts';
import { isCache } from '../../cards/file-kinds.ts';
import type { Branches } from '../../cards/own-repository.ts';
import type { Scenario } from '../../cards/scenario.ts';
import type { Scratch } from '../scratch.ts';
import { refuseRedirects } from './redirects.ts';
import { buildRepository } from './repository.ts';

const SETUP_TIMEOUT_MS = 30 * 60_000;

/** A scenario, built and set up once. Every workspace starts as a copy of it. */
export interface Template extends Branches {
  scenario: Scenario;
  machine: Machine;
  /** The folders that frames leave out. */
  skipped: string[];
  walker: Walker;
  files: ReadonlyMap<string, FileEntry>;
  repository: RepositoryBase;
  remoteTips: Record<string, string>;
  spareFiles: string[][];
}

export async function buildTemplate(
  scenario: Scenario,
  spareNeeded: number,
  scratch: Scratch,
  signal: AbortSignal,
  redactor?: Redactor,
): Promise<Template> {
  const machine = new Machine(scratch.host, scratch.newFolder(), scenario.project);
  const built = await buildRepository(machine, scenario, spareNeeded, signal);
  let installed: string[] = [];
  try {
    if (scenario.setup) installed = await setUp(machine, scenario.setup, signal);
  } finally {
    // Also after a failure, whose message quotes what the set-up printed.
    for (const folder of [machine.workspace, machine.path('home')]) redactor?.learnFolder(folder);
  }
  return { ...built, scenario, ...(await survey(machine, installed)) };
}

/** A machine's files and repository, which frames are measured against. */
export async function survey(
  machine: Machine,
  skipped: string[],
): Promise<Pick<Template, 'machine' | 'skipped' | 'walker' | 'files' | 'repository'>> {
  const plumbing = new Plumbing(join(machine.workspace, '.git'), machine.workspace);
  const [tips = {}, index] = await Promise.all([plumbing.tips(), plumbing.index()]);
  const walker = new Walker(machine.workspace, new Set(skipped));
  return { machine, skipped, walker, files: walker.walk(), repository: { tips, index } };
}

/**
 * Gives the ignored folders that the set-up installed. Frames skip them: they are large, and can be made again. What
 * else a card's set-up makes may be the very data that the card is about.
 */
async function setUp(
  machine: Machine,
  { command, network }: NonNullable<Scenario['setup']>,
  signal: AbortSignal,
): Promise<string[]> {
  const result = await machine.shell(command, { network, signal, timeoutMs: SETUP_TIMEOUT_MS });
  // Only a card's set-up has no network, and it may be a stranger's.
  if (!network) refuseRedirects(machine);
  if (result.exitCode !== 0) {
    const how = result.timedOut ? 'did not finish in 30 minutes' : `exited with code ${result.exitCode}`;
    const tail = result.stdout.toString().trim().split('\n').slice(-15).join('\n');
    throw new CrashtestError('setup-failed', `The set-up \`${command}\` ${how}${tail ? `:\n${tail}\n` : '.'}`, {
      next: network
        ? 'It runs in a fresh clone with a fresh home. Pass variables with --env NAME, and files with --expose PATH.'
        : "A card's set-up has a fresh home and no network. Fix the card.",
    });
  }
  const ignored = await tryGit(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'], {
    cwd: machine.workspace,
  });
  return ignored.stdout
    .toString()
    .split('\0')
    .flatMap((path) => (path.endsWith('/') && (network || isCache(path)) ? path.slice(0, -1) : []));
}
