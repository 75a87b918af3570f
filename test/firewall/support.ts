import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Store } from '../../src/evidence/store.ts';
import { Refusal } from '../../src/firewall/refusal.ts';
import { applyPatch, undoPatch } from '../../src/firewall/steps/apply.ts';
import { approvePatch, rejectPatch } from '../../src/firewall/steps/approve.ts';
import { abortFix, initFix } from '../../src/firewall/steps/init.ts';
import { lockTest } from '../../src/firewall/steps/lock.ts';
import { proposePatch } from '../../src/firewall/steps/propose.ts';
import { verifyFix } from '../../src/firewall/steps/verify.ts';
import { fixView } from '../../src/reports/views/fix.ts';
import { contentsOf } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/files.ts';

export const BUGGY = 'exports.add = (a, b) => a - b;\n';
export const FIXED = 'exports.add = (a, b) => a + b;\n';
export const testOf = (body) =>
  `const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { add } = require('../src/add.js');\n${body}\n`;
export const RED = testOf(`test('adds', () => assert.equal(add(1, 2), 3));`);
export const FILES = { 'package.json': '{}\n', 'src/add.js': BUGGY, 'lib/other.js': '1;\n', 'notes.md': 'Notes\n' };

export function gitIn(cwd) {
  const env = { PATH: process.env.PATH, HOME: '/nonexistent' };
  const identity = ['-c', 'user.name=A', '-c', 'user.email=a@example.com'];
  return (...args) => execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** A repository whose path has a space and an accent, with the firewall's steps bound to it. */
export function project(files = FILES) {
  const root = join(folderWith(), 'my répo');
  renameSync(folderWith(files), root);
  const git = gitIn(root);
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Base');
  const store = new Store(join(folderWith(), 'store'));
  onTestFinished(() => store.close());
  const place = { store, cwd: root };
  const view = async (step) => fixView(store, await step);
  const patchFile = join(folderWith(), 'fix.patch');
  const self = {
    ...{ root, git, store, place, patchFile },
    write: (more) => writeFiles(root, more),
    init: ({ isolation = 'none', env = [], lend = [], ...terms } = {}) => {
      const surroundings = { isolation, env, lend, timeoutS: 60 };
      return view(
        initFix(place, { task: '', allow: ['src/**'], protect: [], checks: ['true'], surroundings, ...terms }),
      );
    },
    lock: (source = RED, path = 'test/add.test.js', options = {}) => {
      self.write({ [path]: source });
      return view(lockTest(place, path, options));
    },
    /** The real `git diff` of what `change` does to a clone. */
    diff: (change) => {
      const clone = folderWith();
      git('clone', '-q', '.', clone);
      if (typeof change === 'function') change(gitIn(clone), clone);
      else writeFiles(clone, change);
      gitIn(clone)('add', '-Af');
      return gitIn(clone)('diff', '--cached', '--binary', '-M');
    },
    propose: (patch) => {
      writeFiles('/', { [patchFile]: patch });
      return view(proposePatch(place, patchFile));
    },
    approve: (hash, key) => view(approvePatch(place, hash, { confirm: async () => 'flag', key })),
    approved: async (change, key) => self.approve((await self.propose(self.diff(change))).patchHash, key),
    reject: (reason) => view(rejectPatch(place, reason)),
    apply: () => view(applyPatch(place)),
    undo: () => view(undoPatch(place)),
    verify: () => view(verifyFix(place)),
    abort: () => view(abortFix(place)),
    /** The step must be refused with `code`, and leave every byte as it was, those in .git too. */
    refused: async (code, step) => {
      const pending = step();
      const before = contentsOf(root);
      const error = await pending.catch((thrown) => thrown);
      expect(error.code, error.message).toBe(code);
      expect(error).toBeInstanceOf(Refusal);
      expect(contentsOf(root)).toEqual(before);
      return error;
    },
  };
  return self;
}
