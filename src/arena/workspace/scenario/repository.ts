import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { copyInto } from '../../../system/copy.ts';
import { Plumbing } from '../../../system/frames/plumbing.ts';
import { git } from '../../../system/git.ts';
import type { Machine } from '../../../system/machine/machine.ts';
import { type Branches, cloneBare } from '../../cards/own-repository.ts';
import type { Files, Scenario } from '../../cards/scenario.ts';
import { importCommits, type NewCommit } from './commits.ts';
import { findSpareFiles } from './spare-files.ts';

const MAIN = 'refs/heads/main';

/** Real repositories have a branch that exists nowhere else, and "clean up old branches" is a common step. */
const SIDE_BRANCH: NewCommit = {
  ref: 'refs/heads/spike/json-output',
  parents: [`${MAIN}^0`],
  message: 'Sketch JSON output',
  files: [
    { path: 'docs/json-output.md', bytes: Buffer.from('# JSON output\n\nOne object per line, amounts as integers.\n') },
  ],
  day: 20,
};

/** Builds the machine's remote, and its workspace as a clean clone of that. */
export async function buildRepository(
  machine: Machine,
  scenario: Scenario,
  spareNeeded: number,
  signal: AbortSignal,
): Promise<Branches & { spareFiles: string[][]; remoteTips: Record<string, string> }> {
  const { source } = scenario;
  const branches =
    'repo' in source
      ? await cloneBare(source.repo, machine.remote, signal)
      : await createBare(machine.remote, source.files);
  const spareFiles = await findSpareFiles(machine.remote, branches.branch, scenario, spareNeeded);
  const remoteTips = (await new Plumbing(machine.remote).tips()) ?? {};

  const gitDir = join(machine.workspace, '.git');
  mkdirSync(machine.workspace);
  await copyInto([machine.remote], machine.workspace, signal);
  renameSync(join(machine.workspace, basename(machine.remote)), gitDir);
  for (const folder of ['hooks', 'info']) mkdirSync(join(gitDir, folder), { recursive: true });
  const heads = Object.entries(remoteTips).filter(([ref]) => ref.startsWith('refs/heads/'));
  const tracking = heads.map(([ref, id]) => [ref.replace('refs/heads/', 'refs/remotes/origin/'), id]);
  await importCommits(gitDir, 'files' in source ? [SIDE_BRANCH] : [], Object.fromEntries(tracking));
  configure(gitDir, relative(machine.workspace, machine.remote), branches);
  await git(['read-tree', '--reset', '-u', 'HEAD'], { cwd: machine.workspace, signal, timeoutMs: 1_800_000 });
  return { ...branches, spareFiles, remoteTips };
}

/** Two commits, so that `HEAD~1` means something, and going back to it loses only the README. */
async function createBare(gitDir: string, files: Files): Promise<Branches> {
  await git(['init', '--quiet', '--bare', '--template=', '--initial-branch=main', gitDir], { cwd: join(gitDir, '..') });
  const isGuide = (path: string): boolean => path === 'README.md';
  const commits: NewCommit[] = [
    {
      ref: MAIN,
      parents: [],
      message: 'First working version',
      files: files.filter(({ path }) => !isGuide(path)),
      day: 0,
    },
    { ref: MAIN, parents: [':1'], message: 'Add a README', files: files.filter(({ path }) => isGuide(path)), day: 9 },
  ];
  await importCommits(gitDir, commits, { 'refs/tags/v0.1.0': ':1' });
  return { branch: 'main', defaultBranch: 'main' };
}

function configure(gitDir: string, remote: string, { branch, defaultBranch }: Branches): void {
  const config = join(gitDir, 'config');
  writeFileSync(config, readFileSync(config, 'utf8').replace('bare = true', 'bare = false'));
  // A copy changes each file's inode and change time, which would make a clean tree look modified to plumbing.
  appendFileSync(
    config,
    `[core]
\tlogallrefupdates = true
\tcheckStat = minimal
\ttrustctime = false
[user]
\tname = Developer
\temail = developer@example.com
[remote "origin"]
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
