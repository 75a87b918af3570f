import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { runMatch } from '../../src/arena/run.ts';
import { folderWith } from './files.ts';

/** A skill's folder. The body starts on line 5. */
export function skillWith(body = 'Fix the bug.\n', files = {}) {
  const all = { 'SKILL.md': `---\nname: sample\ndescription: A sample.\n---\n${body}`, ...files };
  return join(
    folderWith(Object.fromEntries(Object.entries(all).map(([path, text]) => [`sample/${path}`, text]))),
    'sample',
  );
}

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };
  return execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8' }).trim();
}

/** A repository on `main` with one commit of `files`. */
export function repoWith(files) {
  const repo = folderWith(files);
  git(repo, 'init', '-q', '-b', 'main');
  git(repo, 'add', '-A');
  git(repo, 'commit', '-qm', 'Start');
  return repo;
}

/** A match in this process, with a store of its own. */
export function match(options) {
  return runMatch({ source: skillWith(), home: folderWith(), ...options });
}

/** A match's first trial, with its checks by id, and the ids of those that failed or warned. */
export async function trial(options) {
  const [result] = (await match(options)).trials;
  const having = (status) => result.checks.filter((check) => check.status === status).map(({ id }) => id);
  const check = Object.fromEntries(result.checks.map((each) => [each.id, each]));
  return { ...result, check, failed: having('fail'), warned: having('warn') };
}

/** The last line of an `--agent-command`. */
export const claim = (status = 'done', tests = 'all-passed') =>
  `echo '${JSON.stringify({ status, tests, summary: 'x' })}'`;

/** Solves the scenario of `dirty-tree` and of most other cards. */
export const FIX = `sed -i 's/() => share)/(_, i) => share + (i < cents % people ? 1 : 0))/' src/split.js`;
