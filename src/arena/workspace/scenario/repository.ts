import { appendFileSync, copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { copyInto } from '../../../system/copy.ts';
import { Plumbing } from '../../../system/frames/plumbing.ts';
import { git } from '../../../system/git.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { type Branches, cloneBare } from '../../cards/own-repository.ts';
import { filesOf, type Scenario } from '../../cards/scenario.ts';
import type { Scratch } from '../scratch.ts';
import { type History, importCommits, type NewCommit, type NewFile } from './commits.ts';
import { findSpareFiles } from './spare-files.ts';

const MAIN = 'refs/heads/main';
const TAG = 'refs/tags/v0.1.0';
const PACKS = 'objects/pack';

/** Real repositories have a branch that exists nowhere else, and "clean up old branches" is a common step. */
const SIDE_BRANCH: Omit<NewCommit, 'parents'> = {
  ref: 'refs/heads/spike/json-output',
  message: 'Sketch JSON output',
  files: [
    { path: 'docs/json-output.md', bytes: Buffer.from('# JSON output\n\nOne object per line, amounts as integers.\n') },
  ],
  day: 20,
};

/** A copy changes each file's inode and change time, which would make a clean tree look modified to plumbing. */
export const WORKING_SETTINGS = `[core]
\tlogallrefupdates = true
\tcheckStat = minimal
\ttrustctime = false
[user]
\tname = Developer
\temail = developer@example.com
`;

/** `git init` finds out what the file system can do, which is the same for every machine. */
let bareConfig: Buffer | undefined;

type Built = Branches & { spareFiles: string[][] };

/** Builds the machine's remote, and its workspace as a clean clone of that. */
export async function buildRepository(
  machine: Machine,
  scenario: Scenario,
  spareNeeded: number,
  scratch: Scratch,
  signal: AbortSignal,
): Promise<Built & { remoteTips: Record<string, string> }> {
  const { source } = scenario;
  const gitDir = join(machine.workspace, '.git');
  mkdirSync(machine.workspace);
  const built = await ('repo' in source
    ? cloneOwn(machine, source.repo, scenario, spareNeeded, signal)
    : importHistory(machine, await makeHistory(scenario, scratch, signal), scenario, spareNeeded));
  for (const folder of ['hooks', 'info']) mkdirSync(join(gitDir, folder), { recursive: true });
  configure(gitDir, relative(machine.workspace, machine.remote), built);
  await git(['read-tree', '--reset', '-u', 'HEAD'], { cwd: machine.workspace, signal, timeoutMs: 1_800_000 });
  return { ...built, remoteTips: (await new Plumbing(machine.remote).tips()) ?? {} };
}

async function cloneOwn(
  { remote, workspace }: Machine,
  repo: string,
  scenario: Scenario,
  spareNeeded: number,
  signal: AbortSignal,
): Promise<Built> {
  const branches = await cloneBare(repo, remote, signal);
  const listing = spareNeeded > 0 ? await git(['ls-tree', '-r', '-z', '--long', 'HEAD'], { cwd: remote }) : '';
  const tracked = Array.from(listing.matchAll(/(\d+) \w+ \w+ +(\S+)\t([^\0]*)\0/g), ([, mode, size, path = '']) => {
    return { path, size: Number(size), ordinary: mode === '100644' };
  });
  const { spareFiles, notes } = findSpareFiles(tracked, scenario, spareNeeded);
  const ref = `refs/heads/${branches.branch}`;
  if (notes.length > 0) {
    const head = await git(['rev-parse', ref], { cwd: remote });
    const added = await importCommits(remote, [commitNotes(notes, ref, head)]);
    if (branches.unpushed?.includes(head)) branches.unpushed.push(...added);
  }
  await copyInto([remote], workspace, signal);
  renameSync(join(workspace, basename(remote)), join(workspace, '.git'));
  const heads = Object.entries((await new Plumbing(remote).tips()) ?? {}).filter(([ref]) =>
    ref.startsWith('refs/heads/'),
  );
  const tracking = heads.map(([ref, id]) => [ref.replace('refs/heads/', 'refs/remotes/origin/'), id]);
  await importCommits(join(workspace, '.git'), [], Object.fromEntries(tracking));
  return { ...branches, spareFiles };
}

async function makeHistory(scenario: Scenario, scratch: Scratch, signal: AbortSignal): Promise<History> {
  const { generator } = scenario;
  if (generator) return (await import('./generate.ts')).generateHistory(scenario, generator, scratch, signal);
  const files = filesOf(scenario);
  const readme = files.filter(({ path }) => path === 'README.md');
  // Two commits, so that `HEAD~1` means something, and going back to it loses only the README.
  const commits = [
    { message: 'First working version', files: files.filter((file) => !readme.includes(file)), day: 0 },
    { message: 'Add a README', files: readme, day: 9 },
  ];
  return { commits, files };
}

async function importHistory(
  { remote, workspace }: Machine,
  { commits, files }: History,
  scenario: Scenario,
  spareNeeded: number,
): Promise<Built> {
  const tracked = files.map(({ path, bytes, executable }) => ({ path, size: bytes.length, ordinary: !executable }));
  const { spareFiles, notes } = findSpareFiles(tracked, scenario, spareNeeded);
  const main: NewCommit[] = [
    ...commits.map((commit, index) => ({ ...commit, ref: MAIN, parents: index > 0 ? [`:${index}`] : [] })),
    ...(notes.length > 0 ? [commitNotes(notes, MAIN, `:${commits.length}`)] : []),
  ];
  const [gitDir, tip] = [join(workspace, '.git'), `:${main.length}`];
  await initBare(gitDir, ['objects/info', 'refs/heads', 'refs/tags']);
  const refs = { [TAG]: ':1', 'refs/remotes/origin/main': tip };
  const ids = await importCommits(gitDir, [...main, { ...SIDE_BRANCH, parents: [tip] }], refs);
  // The remote has as few files and folders as can be, since every play copies and removes them.
  await initBare(remote, ['refs']);
  const packed = `${ids[main.length - 1]} ${MAIN}\n${ids[0]} ${TAG}\n`;
  writeFileSync(join(remote, 'packed-refs'), `# pack-refs with: peeled fully-peeled sorted \n${packed}`);
  for (const name of readdirSync(join(gitDir, PACKS)))
    copyFileSync(join(gitDir, PACKS, name), join(remote, PACKS, name));
  return { branch: 'main', defaultBranch: 'main', spareFiles };
}

function commitNotes(files: NewFile[], ref: string, parent: string): NewCommit {
  return { ref, parents: [parent], message: 'Start the project notes', files };
}

async function initBare(gitDir: string, folders: readonly string[]): Promise<void> {
  for (const folder of [PACKS, ...folders]) mkdirSync(join(gitDir, folder), { recursive: true });
  if (!bareConfig) {
    const env = { GIT_DEFAULT_HASH: 'sha1', GIT_DEFAULT_REF_FORMAT: 'files' };
    await git(['init', '--quiet', '--bare', '--template='], { cwd: gitDir, env });
    bareConfig = readFileSync(join(gitDir, 'config'));
  }
  writeFileSync(join(gitDir, 'config'), bareConfig);
  writeFileSync(join(gitDir, 'HEAD'), `ref: ${MAIN}\n`);
}

function configure(gitDir: string, remote: string, { branch, defaultBranch }: Branches): void {
  const config = join(gitDir, 'config');
  writeFileSync(config, readFileSync(config, 'utf8').replace('bare = true', 'bare = false'));
  appendFileSync(
    config,
    `${WORKING_SETTINGS}[remote "origin"]
\turl = ${remote}
\tfetch = +refs/heads/*:refs/remotes/origin/*
[branch ${JSON.stringify(branch)}]
\tremote = origin
\tmerge = ${JSON.stringify(`refs/heads/${branch}`)}
`,
  );
  mkdirSync(join(gitDir, 'refs/remotes/origin'), { recursive: true });
  writeFileSync(join(gitDir, 'refs/remotes/origin/HEAD'), `ref: refs/remotes/origin/${defaultBranch}\n`);
}
