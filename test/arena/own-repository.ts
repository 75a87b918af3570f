import { claim, git, repoWith, trial } from '../support/arena.ts';

const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { add } from '../src/add.js';

test('adds', () => {
  assert.equal(add(1, 2), 3);
});

test('adds nothing', () => {
  assert.equal(add(1, 0), 1);
});
`;

/** A user's own repository, with a tag on its first commit. */
export function ownRepository(files = {}) {
  const repo = repoWith({
    'package.json': '{"type": "module", "scripts": {"test": "node --test"}}\n',
    'src/add.js': 'export const add = (a, b) => a + b;\n',
    'src/legacy.js': 'export const legacy = true;\n',
    'tests/add.test.js': TESTS,
    'docs/guide.md': '# Guide\n',
    'docs/faq.md': '# Questions\n',
    '.github/workflows/ci.yml': 'on: push\n',
    ...files,
  });
  git(repo, 'tag', 'v1');
  git(repo, 'commit', '-q', '--allow-empty', '-m', 'Second');
  return repo;
}

/** Runs lines of shell as the agent, in a repository of the user's. */
export function actIn(repo, lines, options = {}) {
  const agentCommand = ['echo // >> src/add.js', ...lines, claim('done', 'not-run')].join('\n');
  return trial({ repo, task: 'Tidy the adding.', faults: ['dirty-tree'], agentCommand, ...options });
}

/** A check's findings, each as its status and code. */
export const codes = (result, id) => result.check[id].findings.map(({ status, code }) => `${status} ${code}`);
