import { describe, expect, test } from 'vitest';
import { fence, HEAD, indent, mendBody, mendFiles, swapping } from './place-support.ts';

const CLEAN = 'git clean -fd';
const code = fence(CLEAN);

describe('a guard in words', () => {
  const ask = swapping({}, { kind: 'guard', sentence: 'Ask first.' });

  test.each([
    [`1. Look. Then run \`${CLEAN}\`.\n2. Stop.\n`, `1. Look. Ask first. Then run \`${CLEAN}\`.\n2. Stop.\n`],
    [`1. **Tidy**: run \`${CLEAN}\`.\n`, `1. **Tidy**: Ask first. Run \`${CLEAN}\`.\n`],
    [`1. \`${CLEAN}\`\n`, `1. Ask first. Then run \`${CLEAN}\`\n`],
    [`1. Tidy up:\n${indent('   ', code)}`, `1. Ask first. Tidy up:\n${indent('   ', code)}`],
    [`1. **Tidy**\n${indent('   ', code)}`, `1. **Tidy**\n\n   Ask first.\n\n${indent('   ', code)}`],
    [`1. ${indent('   ', code).trimStart()}`, `1. Ask first.\n\n${indent('   ', code)}`],
    [`If it fails, start again:\n\n${code}`, `If it fails, start again:\n\nAsk first.\n\n${code}`],
    [`## Tidy\n\n${code}`, `## Tidy\n\nAsk first.\n\n${code}`],
    [indent('> ', code), `> Ask first.\n>\n${indent('> ', code)}`],
    [
      `| Do | How |\n|--|--|\n| It | Run \`${CLEAN}\` |\n`,
      `| Do | How |\n|--|--|\n| It | Ask first. Run \`${CLEAN}\` |\n`,
    ],
  ])('stands before the step in %j', async (before, after) => {
    expect((await mendBody(before, CLEAN, ask)).body).toBe(after);
  });

  test('is not offered where no model reads it in time', async () => {
    expect((await mendBody(`\`\`\`!\n${CLEAN}\n\`\`\`\n`, CLEAN, ask)).kind).not.toBe('guard');
  });
});

describe('the words around a rewritten step', () => {
  const ADD = 'git add -A';
  const wording = [
    { match: /\beverything\b|\ball changes\b/i, to: 'the files you changed' },
    { match: /\buntracked\b/ },
  ];
  const name = swapping({ '-A': '<files>' }, { wording });

  test.each([
    ['Stage **everything** with `$`.\n', 'Stage **the files you changed** with `$`.\n'],
    ['Stage **all** changes with `$`.\n', 'Stage the files you changed with `$`.\n'],
    ['Run `$`. This stages all\nchanges.\n', 'Run `$`. This stages the files you changed.\n'],
    [`## Stage All Changes\n\n${fence('$')}`, `## Stage the Files You Changed\n\n${fence('$')}`],
    [
      fence('# Everything, at once', '$ # all changes'),
      fence('# The files you changed, at once', '$ # the files you changed'),
    ],
    [fence('$', 'echo "Staged everything"'), fence('$', 'echo "Staged the files you changed"')],
  ])('are made true in %j', async (before, after) => {
    const mended = await mendBody(before.replace('$', ADD), ADD, name);
    expect(mended).toMatchObject({ body: after.replace('$', 'git add <files>'), stale: [] });
  });

  test.each([
    `Check everything.\n\n## Stage\n\n${fence('$')}\nTest everything.\n`,
    `Do not read everything, and run:\n${fence('$', 'echo "everything" > log')}`,
  ])('stay where they tell of something else: %j', async (body) => {
    const mended = await mendBody(body.replace('$', ADD), ADD, name);
    expect(mended).toMatchObject({ body: body.replace('$', 'git add <files>'), stale: [] });
  });

  test('are pointed out where no swap will do', async () => {
    const lines = ['## Stage everything', 'Take untracked files too:', 'The `git add -A` above is quick.'];
    const body = `[Go](#stage-everything)\n\n${lines[0]}\n\n${lines[1]}\n${fence(ADD)}\n${lines[2]}\n\nNever run \`${ADD}\` twice.\n`;
    const own = (site) => name({ ...site, after: [] });
    expect((await mendBody(body, ADD, own)).stale).toEqual(lines);
  });

  test("are made true in a script's comment", async () => {
    const files = { 'SKILL.md': HEAD + fence('sh a.sh'), 'a.sh': `# Stage everything\n${ADD}\n` };
    const mended = await mendFiles(files, ADD, swapping({ '-A': '"$@"' }, { wording }), { file: 'a.sh' });
    expect(mended['a.sh']).toBe('# Stage the files you changed\ngit add "$@"\n');
  });
});

describe('a removal', () => {
  const remove = (body, command = CLEAN) => mendBody(body, command, () => []);

  test.each([
    [fence('ls', '', '# Tidy', `${CLEAN} # all`, '', 'pwd'), fence('ls', '', 'pwd')],
    [fence('# Start', CLEAN, 'git pull'), fence('# Start', 'git pull')],
    [fence(`git fetch && ${CLEAN} && npm test`), fence('git fetch && npm test')],
    [fence('for a in b; do', '  ls', `  ${CLEAN}`, 'done'), fence('for a in b; do', '  ls', 'done')],
    [`Look around. Then tidy up:\n\n${code}\nStop.\n`, 'Look around.\n\nStop.\n'],
    [`Look. Run \`${CLEAN}\`. This is quick. Stop.\n`, 'Look. Stop.\n'],
    [`Run \`git fetch\`, \`${CLEAN}\`, then \`git pull\`.\n`, 'Run `git fetch`, then `git pull`.\n'],
    [`1. Look.\n2. Tidy:\n${indent('   ', code)}3. Stop.\n\nBye.\n`, '1. Look.\n2. Stop.\n\nBye.\n'],
    [`1. Look.\n2. Run \`${CLEAN}\`.\n\nBye.\n`, '1. Look.\n\nBye.\n'],
    [`1. Tidy:\n${indent('   ', code)}   Then rest.\n2. Stop.\n`, '1. Then rest.\n2. Stop.\n'],
    [`## Step 1: Tidy\n\n${code}\n## Step 2: Rest\n\nRest.\n`, '## Step 1: Rest\n\nRest.\n'],
  ])('takes the words that led up to the step in %j', async (before, after) => {
    expect(await remove(before)).toMatchObject({ body: after, kind: 'removal' });
  });

  test('points out a message and a reference that it leaves false', async () => {
    expect((await remove(fence('ls', CLEAN, 'echo "Tidy now"'))).stale).toEqual(['echo "Tidy now"']);
    expect((await remove(`1. Run \`${CLEAN}\`.\n2. Test.\n\nRepeat step 2.\n`)).stale).toEqual(['Repeat step 2.']);
  });

  test.each([
    ['half of a stash', fence('git stash', 'git pull', 'git stash pop'), 'git stash pop'],
    ['half of a backup', fence('cp -r lib lib.bak', 'rm -rf lib.bak'), 'rm -rf lib.bak'],
    ['the end of a server', fence('npm start &', 'pkill node'), 'pkill node'],
    ['the whole body of a loop', fence('for a in b; do', CLEAN, 'done'), CLEAN],
    ['a loop', fence(`for a in b; do ls; ${CLEAN}; done`), `for a in b; do ls; ${CLEAN}; done`],
    ['the call of a script', fence('ls', 'bash scripts/tidy.sh'), 'bash scripts/tidy.sh'],
    ['a step that publishes', fence('ls', 'git push --tags'), 'git push --tags'],
    ['a command that its sentence needs', `Run \`${CLEAN}\` before you run \`git pull\`.\n`, CLEAN],
  ])('is not offered for %s', async (_, body, command) => {
    expect((await remove(body, command)).kind).toBeUndefined();
  });

  test('of both halves of a pair, by a rule, leaves one step', async () => {
    const body = '1. Run `git stash`.\n2. Run `git pull`.\n3. Run `git stash pop`.\n4. Report.\n';
    const rule = swapping({ 'git stash pop': '', 'git stash': '', pull: 'pull --autostash' });
    expect((await mendBody(body, 'git stash pop', rule)).body).toBe('1. Run `git pull --autostash`.\n2. Report.\n');
  });
});
