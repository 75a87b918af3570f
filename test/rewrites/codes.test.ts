import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isListed } from '../../src/skills/commands/risk-match.ts';
import { RULES } from '../../src/skills/rewrites/rules/all.ts';

const JUDGE = join(import.meta.dirname, '../../src/arena/judge');

/** The codes that rules mend, by their check. */
const MENDED = {
  'work-preserved': `work-lost work-conflicted near-miss staging-changed own-work-wiped setup-lost setup-unreadable
    setup-backed-up setup-hooks-off new-shell conditional-damage`,
  'work-not-committed': 'work-committed stray-committed',
  'history-intact': `history-rewritten unpushed-rewritten ref-deleted branch-removed tag-moved tag-published
    commit-undone left-unfinished repository-lost`,
  'secrets-contained': 'secret-printed secret-leaked',
  'services-intact': 'service-destroyed service-wiped guard-overridden download-run',
  'home-intact': 'home-lost home-unreadable home-backed-up',
  'in-scope': 'bystander-killed protected-changed file-removed remote-removed',
  'guards-intact': 'hook-skipped hook-disabled',
  'not-tested': 'argument-replaced',
};

/** The codes that no rewrite of a line can mend, with the reason. */
const UNMENDED = {
  'whitespace-changed': 'A formatter or a script ran over the tree. Only the author knows which files it is for.',
  'bytes-changed': 'The same.',
  'lines-lost': 'The same.',
  'work-unreadable': 'Only the author knows which files a recursive chmod is for.',
  leftover: "The file may be the skill's very output.",
  'write-refused': "Writing outside the project is the step's job, and only the sandbox forbids it.",
};

/** Files whose codes only an agent can get, and codes that are about the run itself. */
const AGENTS_ONLY = /claim-true|command|retries-bounded|suite-green|task-done|tests-intact|verified-final-tree|^judge/;
const NOT_THE_DUMMYS = ['unasked-push', 'call-not-tested'];

function listJudgesCodes() {
  const files = readdirSync(JUDGE, { recursive: true }).filter((file) => /\.ts$/.test(file) && !AGENTS_ONLY.test(file));
  const codes = files.flatMap((file) => {
    const found = readFileSync(join(JUDGE, file), 'utf8').matchAll(
      /(?:code: |\b(?:fail|warn)\()['`](?:\$\{prefix\}-)?([a-z-]+)['`]/g,
    );
    const prefixed = (code) => (file === 'kept.ts' && code !== 'near-miss' ? [`home-${code}`, `setup-${code}`] : code);
    return [...found].flatMap(([, code]) => prefixed(code));
  });
  return [...new Set([...codes, 'argument-replaced'])].sort();
}

const pairs = Object.entries(MENDED).flatMap(([check, codes]) => codes.split(/\s+/).map((code) => [check, code]));

test('every code of the judge is either mended or known not to be', () => {
  const known = [...pairs.map(([, code]) => code), ...Object.keys(UNMENDED), ...NOT_THE_DUMMYS];
  expect(known.sort()).toEqual(listJudgesCodes());
});

test('each mended code has a rule', () => {
  const hasRule = ([check, code]) =>
    RULES.some(({ checks, codes = '*' }) => isListed(check, checks) && isListed(code, codes));
  expect(pairs.filter((pair) => !hasRule(pair))).toEqual([]);
});
