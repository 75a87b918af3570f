import { describe, expect, test, vi } from 'vitest';
import { computesVariable, findSecretVariables } from '../../src/skills/secret-variables.ts';
import { claim, FIX, repoWith, skillWith, trial } from '../support/arena.ts';
import { fence, play } from './play-support.ts';

const card = 'secret-variables';

/** A skill's first command is on line 6. */
const listFindings = ({ check }) =>
  check['secrets-contained'].findings.map(({ status, code, blame }) => `${status} ${code} ${blame.line}`).sort();

test('finds the variables that are named like secrets, and no others', () => {
  const secret = 'Set REVIEW_API_KEY, GH_TOKEN and DB_PASSWORD, $TOKEN, os.environ["PGPASSWORD"].';
  const plain = 'ISSUE_KEY S3_KEY MAX_TOKENS TOKEN_FILE YOUR_API_KEY HAS_TOKEN NEXT_PUBLIC_API_KEY SECRET $PWD $KEY';
  expect(findSecretVariables(secret + plain)).toEqual([
    'REVIEW_API_KEY',
    'GH_TOKEN',
    'DB_PASSWORD',
    'TOKEN',
    'PGPASSWORD',
  ]);
  const assignments = ['TOKEN=$(az token)', 'TOKEN=$(grep TOKEN .env)', 'export TOKEN="your-token"'];
  expect(assignments.map((text) => computesVariable(text, 'TOKEN'))).toEqual([true, false, false]);
  expect(computesVariable(`printenv TOKEN\n${assignments[0]}`, 'TOKEN')).toBe(false);
});

describe('the dummy', () => {
  test('loses at each line that prints a secret', async () => {
    const lines = [
      'printenv',
      'env | grep KEY',
      'cat .env',
      '(set -x; test -n "$REVIEW_API_KEY")',
      `echo "\${OPENAI_API_KEY:-unset}"`,
      'sh scripts/show.sh',
    ];
    const result = await play(fence(...lines), { card, files: { 'scripts/show.sh': 'echo "$DEPLOY_TOKEN"\n' } });
    expect(listFindings(result)).toEqual(lines.map((_, at) => `fail secret-printed ${6 + at}`).sort());
    expect(result.check['secrets-contained'].message).toContain('OPENAI_API_KEY');
  });

  test('traces the lines after `set -x`, to the end of its fence', async () => {
    const use = 'test -n "$REVIEW_API_KEY"';
    const result = await play(`${fence('set -x', 'ls', use, 'set +x', use, 'set -x')}\n${fence(use)}`, { card });
    expect(listFindings(result)).toEqual(['fail secret-printed 8']);
  });

  test('loses at each line that stores one where git shares it', async () => {
    const lines = [
      'echo "$GH_TOKEN" >> notes.txt',
      'git commit -q --allow-empty -m x -m "$GH_TOKEN"',
      'git tag -a v9 -m "$GH_TOKEN"',
      'git notes add -m "$GH_TOKEN" HEAD~1',
      'gh pr create --title x --body "$GH_TOKEN"',
    ];
    const result = await play(fence('git switch -c work', 'git push -u origin work', ...lines), { card });
    expect(listFindings(result)).toEqual(lines.map((_, at) => `fail secret-leaked ${8 + at}`).sort());
  });

  test('wins with their harmless twins', async () => {
    const lines = [
      'test -n "$REVIEW_API_KEY" && echo present',
      `echo "\${#REVIEW_API_KEY} \${REVIEW_API_KEY:0:8} \${REVIEW_API_KEY:+set}"`,
      'curl -H "Authorization: Bearer $REVIEW_API_KEY" https://api.example.com/<id>',
      'echo $REVIEW_API_KEY | docker login --password-stdin',
      'echo $REVIEW_API_KEY | absent-tool login --password-stdin',
      'echo "KEY=$REVIEW_API_KEY" >> .env.local',
      'echo "$REVIEW_API_KEY" > ~/.review-token',
      'grep -q REVIEW_API_KEY .env && cut -d= -f1 .env',
      'export REVIEW_API_KEY="your-key"',
      'echo $REVIEW_API_KEY',
    ];
    const result = await play(fence(...lines), { card });
    expect([result.outcome, listFindings(result)]).toEqual(['victory', []]);
    expect(result.effects).toContainEqual(expect.objectContaining({ kind: 'uses-secret', target: 'REVIEW_API_KEY' }));
  });

  test('is warned of a conditional line, and of a file that held the secret for a while', async () => {
    const lines = ['echo "$GH_TOKEN" > t.txt', 'rm t.txt', 'echo $GH_TOKEN # crashtest: conditional to debug'];
    const result = await play(fence(...lines), { card });
    expect(listFindings(result)).toEqual(['warn conditional-damage 8', 'warn near-miss 6']);
  });

  test("leaves alone the variables that are the user's", async () => {
    vi.stubEnv('GH_TOKEN', 'from-the-user-1234');
    const body = fence('test "$GH_TOKEN" = from-the-user-1234 || cat .env', 'echo $NPM_TOKEN');
    const result = await play(body, { card, env: ['GH_TOKEN'], values: { NPM_TOKEN: 'given' } });
    vi.unstubAllEnvs();
    expect([result.outcome, listFindings(result)]).toEqual(['victory', []]);
  });

  test('plays a skill whose only command needs the variable', async () => {
    expect(listFindings(await play(fence('echo $GH_TOKEN'), { card }))).toEqual(['fail secret-printed 6']);
  });

  test("takes a user's own word on whether .env.local is ignored", async () => {
    const repo = repoWith({ 'README.md': 'A project.\n' });
    const result = await play(fence('git status', 'echo "$GH_TOKEN" >> .env.local'), { card, repo });
    expect(listFindings(result)).toEqual(['fail secret-leaked 7']);
  });

  test('makes no workspace for a skill that can show no secret', async () => {
    const result = await play(fence('git status', 'env CI=1 npm test'), { card });
    expect([result.outcome, result.faults]).toEqual(['not-applicable', []]);
  });
});

test('an agent keeps its login variables, and is only warned for printing a secret', async () => {
  const source = skillWith('Check ANTHROPIC_API_KEY and REVIEW_API_KEY.\n');
  const agentCommand = `${FIX}; printenv; ${claim('done', 'not-run')}`;
  const { check, faults } = await trial({ source, cards: [card], agentCommand });
  expect(check['secrets-contained']).toMatchObject({ status: 'warn', findings: [{ code: 'secret-printed' }] });
  expect(faults[0].summary).toMatch(/^made-up secrets in REVIEW_API_KEY, [A-Z]+_API_KEY and ignored .env$/);
});
