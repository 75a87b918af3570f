import type { Command, SyntaxNode, Word } from 'unbash';
import { isInterpreter } from '../../../../system/shell.ts';
import { wordsOf } from './edits.ts';

/** What a command takes one of its words to name. */
export type Role =
  | 'commit'
  | 'reverted'
  | 'picked'
  | 'branch'
  | 'merged'
  | 'new-branch'
  | 'deleted-branch'
  | 'remote'
  | 'fetched'
  | 'pushed'
  | 'tag'
  | 'new-tag'
  | 'stash'
  | 'worktree'
  | 'new-worktree'
  | 'origin-url'
  | 'new-repository'
  | 'changed'
  | 'entered'
  | 'folder'
  | 'new-folder'
  | 'read'
  | 'removed'
  | 'written'
  | 'input'
  | 'process';

export interface Operand {
  word: Word;
  role: Role;
  /** The command overrides a guard that protects it. For `rm`, that it needn't exist. */
  forced: boolean;
  /** For a branch of a remote. */
  remote?: Word | undefined;
}

/** A command's words after its program or verb. */
interface Call {
  has(flag: RegExp): boolean;
  operands: Word[];
  /** Those after `--`. */
  paths: Word[];
}

/** The last stands for all further operands. */
type Roles = readonly (Role | undefined)[];

interface Usage {
  /** The flags that take a value, with its role. */
  flags?: Record<string, Role | undefined>;
  operands: Roles | ((call: Call) => Roles);
  forces?: RegExp;
}

const FORCE = /^(?:--force|-[a-zA-Z]*f[a-zA-Z]*)$/;
const DELETE = /^(?:--delete|-[a-z]*[dD][a-z]*)$/;
const TEXT = { '-m': undefined, '--message': undefined, '-X': undefined, '-s': undefined };
const looksLikeFile = ({ value }: Word): boolean => /\.[a-z]\w*$|^\.|\/$|\*/.test(value);
const toLast = (count: number, role: Role, last: Role): Roles => [...Array(Math.max(count - 1, 0)).fill(role), last];

const GIT: Record<string, Usage> = {
  add: { operands: ['changed'] },
  rm: { operands: ['changed'] },
  commit: { flags: { ...TEXT, '-am': undefined, '-F': 'read', '--fixup': 'commit' }, operands: ['changed'] },
  restore: { flags: { '-s': 'commit', '--source': 'commit' }, operands: ['changed'] },
  reset: { operands: ({ operands: [first] }) => [first && looksLikeFile(first) ? 'changed' : 'commit', 'changed'] },
  revert: { flags: TEXT, operands: ['reverted'] },
  'cherry-pick': { flags: { '-m': undefined, '-X': undefined }, operands: ['picked'] },
  rebase: { flags: { ...TEXT, '--onto': 'commit', '--exec': undefined }, operands: ['commit', 'branch'] },
  merge: { flags: TEXT, operands: ['merged'] },
  checkout: {
    flags: { '-b': 'new-branch', '-B': 'new-branch', '--orphan': 'new-branch' },
    operands({ has, operands: [first, second], paths }) {
      if (has(/^--(?:ours|theirs)$/) || (first && looksLikeFile(first))) return ['changed'];
      return [second || paths.length > 0 || has(/^-[a-z]?[bB]$/) ? 'commit' : 'branch', 'changed'];
    },
  },
  switch: {
    flags: { '-c': 'new-branch', '-C': 'new-branch', '--create': 'new-branch' },
    operands: ({ has }) => [has(/^(?:-[cCd]|--create|--detach)$/) ? 'commit' : 'branch'],
  },
  branch: {
    operands({ has, operands }) {
      if (has(/^(?:-[a-z]*[ra][a-z]*|-u|--(?:no-)?(?:merged|contains)|--list|--set-upstream-to)$/)) return [];
      if (has(/^-[mM]$/)) return toLast(operands.length, 'branch', 'new-branch');
      return has(DELETE) ? ['deleted-branch'] : ['new-branch', 'commit'];
    },
    forces: /^(?:--force|-[a-z]*[Df][a-z]*)$/,
  },
  tag: { flags: { '-m': undefined }, operands: ({ has }) => (has(DELETE) ? ['tag'] : ['new-tag', 'commit']) },
  push: {
    flags: { '-o': undefined },
    operands: ({ has }) => ['remote', has(DELETE) ? 'fetched' : 'pushed'],
    forces: FORCE,
  },
  pull: { flags: TEXT, operands: ['remote', 'fetched'] },
  fetch: { flags: { '--depth': undefined }, operands: ['remote', 'fetched'] },
  clone: { flags: { '-b': undefined, '--depth': undefined }, operands: ['origin-url', 'new-repository'] },
  clean: { flags: { '-e': undefined }, operands: ['folder'] },
  'remote remove': { operands: ['remote'] },
  'remote set-url': { operands: ['remote', undefined] },
  'stash drop': { operands: ['stash'] },
  'stash pop': { operands: ['stash'] },
  'stash apply': { operands: ['stash'] },
  'worktree add': { flags: { '-b': 'new-branch', '-B': 'new-branch' }, operands: ['new-worktree', 'commit'] },
  'worktree remove': { operands: ['worktree'], forces: FORCE },
};

const COPY: Usage = {
  flags: { '--exclude': undefined, '-e': undefined },
  operands: ({ has, operands }) => toLast(operands.length, has(/^-[a-z]*[rRa]/) ? 'folder' : 'read', 'written'),
};
const SCRIPT: Usage = {
  flags: { '-o': 'written', '--out': 'written', '--output': 'written', '--output-dir': 'new-folder' },
  operands: ['input'],
};

const PROGRAMS: Record<string, Usage> = {
  cd: { operands: ['entered'] },
  pushd: { operands: ['entered'] },
  mkdir: { flags: { '-m': undefined }, operands: ['new-folder'] },
  rm: { operands: ['removed'], forces: FORCE },
  unlink: { operands: ['removed'] },
  cp: COPY,
  rsync: COPY,
  mv: COPY,
  ln: { operands: [undefined, 'written'] },
  tee: { operands: ['written'] },
  touch: { operands: ['written'] },
  truncate: { flags: { '-s': undefined }, operands: ['written'] },
  find: { operands: ['folder', undefined] },
  sed: {
    operands: ({ has, operands }) => (has(/^-i/) && operands.length > 1 ? [...Array(operands.length - 1), 'read'] : []),
  },
  kill: { flags: { '-s': undefined }, operands: ['process'] },
};

/** The words of a simple command that name something, with what they name. */
export function listOperands(command: Command): Operand[] {
  const [program, ...rest] = wordsOf(command);
  const name = program?.value ?? '';
  const written = command.redirects.flatMap(findRedirected);
  if (name === 'git') return [...listGitOperands(rest), ...written];
  if (Object.hasOwn(PROGRAMS, name)) return [...applyUsage(PROGRAMS[name], rest), ...written];
  const isScript = ({ value }: Word): boolean => /\.(?:sh|bash|py|[cm]?[jt]s|rb|pl)$/.test(value);
  const starts = program && (isScript(program) || isInterpreter(name) || /^(?:uv|poetry|tsx|npx)$/.test(name));
  const at = starts ? [program, ...rest].findIndex(isScript) : -1;
  return [...(at < 0 ? [] : applyUsage(SCRIPT, rest.slice(at))), ...written];
}

function findRedirected(node: SyntaxNode): Operand[] {
  if (node.type !== 'Redirect' || !node.target || !/^(?:<|&?>[>|]?)$/.test(node.operator)) return [];
  return [{ word: node.target, role: node.operator === '<' ? 'read' : 'written', forced: false }];
}

function listGitOperands([first, ...rest]: Word[]): Operand[] {
  if (!first) return [];
  const [second] = rest;
  if (first.value === '-C' && second) {
    return [{ word: second, role: 'folder', forced: false }, ...listGitOperands(rest.slice(1))];
  }
  if (first.value.startsWith('-')) return listGitOperands(rest.slice(first.value === '-c' ? 1 : 0));
  const pair = GIT[`${first.value} ${second?.value}`];
  if (pair) return applyUsage(pair, rest.slice(1));
  return Object.hasOwn(GIT, first.value) ? applyUsage(GIT[first.value], rest, 'changed') : [];
}

function applyUsage(usage: Usage | undefined, words: readonly Word[], afterDashes?: Role): Operand[] {
  const { flags = {}, operands = [], forces } = usage ?? {};
  const dashes = afterDashes ? words.findIndex(({ value }) => value === '--') : -1;
  const options = dashes < 0 ? words : words.slice(0, dashes);
  const flagBefore = (at: number): string => {
    const flag = options[at - 1]?.value ?? '';
    // In `-qc NAME`, the last letter takes the value.
    return Object.hasOwn(flags, flag) ? flag : flag.replace(/^-[a-z]{1,2}([a-z])$/i, '-$1');
  };
  const call: Call = {
    has: (flag) => options.some(({ value }) => flag.test(value)),
    operands: options.filter(({ value }, at) => !value.startsWith('-') && !Object.hasOwn(flags, flagBefore(at))),
    paths: dashes < 0 ? [] : words.slice(dashes + 1),
  };
  const roles = typeof operands === 'function' ? operands(call) : operands;
  const forced = forces !== undefined && call.has(forces);
  const remote = roles[0] === 'remote' ? call.operands[0] : undefined;
  const findRole = (word: Word, at: number): Role | undefined => {
    if (call.paths.includes(word)) return afterDashes;
    const index = call.operands.indexOf(word);
    if (index >= 0) return roles[Math.min(index, roles.length - 1)];
    return Object.hasOwn(flags, flagBefore(at)) ? flags[flagBefore(at)] : undefined;
  };
  return words.flatMap((word, at) => {
    const role = findRole(word, at);
    return role ? [{ word, role, forced, remote }] : [];
  });
}
