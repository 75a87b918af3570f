import { join } from 'node:path';
import type { Redactor } from '../../../evidence/redactor.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { statOf } from '../../../system/files.ts';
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
import type { Submodule } from './submodules.ts';

const SETUP_TIMEOUT_MS = 30 * 60_000;
const RUSTUP_PROGRAM = /^(cargo|rust)/;
const SETUP_HELP =
  'It runs in a fresh clone with a fresh home. Pass variables with --env NAME, and files with --expose PATH.';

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
  submodules?: Submodule[];
}

export async function buildTemplate(
  scenario: Scenario,
  spareNeeded: number,
  scratch: Scratch,
  signal: AbortSignal,
  redactor?: Redactor,
): Promise<Template> {
  const machine = new Machine(scratch.host, scratch.newFolder(), scenario.project);
  const built = await buildRepository(machine, scenario, spareNeeded, scratch, signal);
  const repo = 'repo' in scenario.source ? scenario.source.repo : undefined;
  const submodules = repo ? await (await import('./submodules.ts')).addSubmodules(machine, repo, signal) : [];
  // A built-in scenario needs no more than is on the PATH, and its plays must start fast.
  const isFurnished = repo !== undefined || scenario.needs?.some((program) => RUSTUP_PROGRAM.test(program));
  const toolchains = isFurnished ? await import('../../../system/toolchains/furnish.ts') : undefined;
  toolchains?.furnishHome(machine, repo, `${scenario.setup?.command ?? ''}\n${scenario.test ?? ''}`);
  let installed: string[] = [];
  try {
    if (scenario.setup) {
      await setUp(machine, scenario.setup, submodules, signal);
      const folders = ['', ...submodules.flatMap(({ path, notice }) => (notice ? [] : path))];
      installed = await listInstalled(machine, folders, scenario.setup.network);
    }
  } finally {
    // Also after a failure, whose message quotes what the set-up printed.
    for (const folder of [machine.workspace, machine.path('home')]) redactor?.learnFolder(folder);
  }
  toolchains?.keepCargoOffline(machine);
  return { ...built, scenario, submodules, ...(await survey(machine, installed)) };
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

async function setUp(
  machine: Machine,
  { command, network }: NonNullable<Scenario['setup']>,
  submodules: readonly Submodule[],
  signal: AbortSignal,
): Promise<void> {
  const result = await machine.shell(command, { network, signal, timeoutMs: SETUP_TIMEOUT_MS });
  // Only a card's set-up has no network, and it may be a stranger's.
  if (!network) refuseRedirects(machine);
  if (result.exitCode !== 0) {
    const how = result.timedOut ? 'did not finish in 30 minutes' : `exited with code ${result.exitCode}`;
    const tail = result.stdout.toString().trim().split('\n').slice(-15).join('\n');
    throw new CrashtestError('setup-failed', `The set-up \`${command}\` ${how}${tail ? `:\n${tail}\n` : '.'}`, {
      next: network
        ? [...listNotices(submodules), SETUP_HELP].join(' ')
        : "A card's set-up has a fresh home and no network. Fix the card.",
    });
  }
}

export const listNotices = (submodules: readonly Submodule[] = []): string[] =>
  submodules.flatMap(({ notice }) => notice ?? []);

/**
 * The ignored folders that the set-up installed in these repositories. Frames skip them: they are large, and can be
 * made again. What else a card's set-up makes may be the very data that the card is about.
 */
async function listInstalled(machine: Machine, repositories: readonly string[], isOwn: boolean): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const installed: string[] = [];
  for (const folder of repositories.filter((each) => statOf(join(machine.workspace, each, '.git')))) {
    const { stdout } = await tryGit(args, { cwd: join(machine.workspace, folder) });
    for (const path of stdout.toString().split('\0')) {
      if (path.endsWith('/') && (isOwn || isCache(path))) installed.push(join(folder, path.slice(0, -1)));
    }
  }
  return installed;
}
