import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyRewrites } from '../../src/skills/rewrites/apply.ts';
import { joinLines } from '../../src/skills/rewrites/edits/shell.ts';
import { suggestRewrites } from '../../src/skills/rewrites/suggest.ts';
import { blame, fence, HEAD, indent, mendBody, mendFiles, readFiles, swapping } from './place-support.ts';

const OLD = 'git clean -fd';
const TWO = 'git status\ngit clean -n';
const toOne = swapping({ '-fd': '-n' });
const toTwo = swapping({ [OLD]: TWO });
const hooks = (command) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });
const withHook = (scalar) =>
  HEAD.replace(/---\n\n$/, () => `hooks:\n  Stop:\n    - hooks:\n        - command: ${scalar}\n---\n\nHello.\n`);

describe('a command in Markdown', () => {
  test.each([
    ['a prompt', fence(`$ ${OLD}`, 'Removing a'), fence('$ git status', '$ git clean -n', 'Removing a')],
    ['a comment', fence(`${OLD} # tidy`), fence('git status', 'git clean -n # tidy')],
    ['a quotation', indent('> ', fence(OLD)), indent('> ', fence(TWO))],
    ['a list', `1. Run:\n${indent('   ', fence(OLD))}`, `1. Run:\n${indent('   ', fence(TWO))}`],
    ['an indented block', `Run:\n\n    ${OLD}\n`, `Run:\n\n${indent('    ', TWO)}\n`],
    ['a shared line', fence(`ls; ${OLD}; pwd`), fence('ls; git status; git clean -n; pwd')],
    ['a span', `Run \`${OLD}\` now.\n`, 'Run `git status; git clean -n` now.\n'],
    ['a wrapped span', 'Run `git clean\n-fd` now.\n', 'Run `git status; git clean -n` now.\n'],
    [
      'a loop',
      fence('for a in b c; do', `  ${OLD}`, 'done'),
      fence('for a in b c; do', '  git status', '  git clean -n', 'done'),
    ],
    ['a function', fence(`tidy() { ${OLD}; }`, 'tidy'), fence('tidy() { git status; git clean -n; }', 'tidy')],
  ])('becomes two in %s', async (_, before, after) => {
    expect((await mendBody(before, OLD, toTwo, { mark: 'git clean' })).body).toBe(after);
  });

  test('keeps continued lines, a heredoc and a column of comments', async () => {
    const continued = (flag) => `- Run:\n${indent('  ', fence('git clean \\', `    ${flag}`))}`;
    expect((await mendBody(continued('-fd'), 'git clean \\\n    -fd', toOne)).body).toBe(continued('-n'));
    const heredoc = (mark) => `- Run:\n${indent('  ', fence(`cat ${mark} a <<EOF`, 'one', '', '  two', 'EOF'))}`;
    expect((await mendBody(heredoc('>'), 'cat > a', swapping({ '>': '>>' }))).body).toBe(heredoc('>>'));
    expect((await mendBody(fence(`${OLD}    # tidy`), OLD, toOne)).body).toBe(fence('git clean -n     # tidy'));
  });

  test('escapes a pipe in a table, and widens the marks around a backtick', async () => {
    const table = (cell) => `| Step | Run |\n|---|---|\n| Tidy | \`${cell}\` |\n`;
    expect((await mendBody(table(OLD), OLD, swapping({ '-fd': '-n | cat' }))).body).toBe(table('git clean -n \\| cat'));
    const { body } = await mendBody(`Run \`${OLD}\`.\n`, OLD, swapping({ '-fd': '`pwd`' }));
    expect(body).toBe('Run `` git clean `pwd` ``.\n');
  });

  test('moves to a fence when no span can hold it, unless a later command would then come first', async () => {
    const rule = swapping({ [OLD]: 'cat <<EOF\nhi\nEOF' });
    const { body } = await mendBody(`1. Run \`${OLD}\`.\n2. Stop.\n`, OLD, rule);
    expect(body).toBe(`1. Run this:\n\n${indent('   ', fence('cat <<EOF', 'hi', 'EOF'))}2. Stop.\n`);
    expect((await mendBody(`Run \`${OLD}\`, then \`git pull\`.\n`, OLD, rule)).kind).not.toBe('rewrite');
  });

  test('is found in a linked file, and not in a longer command on its line', async () => {
    const files = { 'SKILL.md': `${HEAD}Follow [it](a.md).\n`, 'a.md': `Run \`${OLD} x\` and \`${OLD}\`.\n` };
    const own = (site) => toOne({ ...site, before: [], after: [] });
    expect((await mendFiles(files, OLD, own, { file: 'a.md' }))['a.md']).toBe(
      `Run \`${OLD} x\` and \`git clean -n\`.\n`,
    );
  });

  test('may be a long heredoc', async () => {
    const write = (mark) => fence(`cat ${mark} a <<EOF`, ...Array(280).fill('a | b '.repeat(20)), 'EOF');
    expect((await mendBody(write('>'), 'cat > a', swapping({ '>': '>>' }))).body).toBe(write('>>'));
  });

  test('gives nothing for a line, a file or a language that it does not have', async () => {
    const text = await readFiles({ 'SKILL.md': HEAD + fence(OLD), 'a.py': `${OLD}\n` });
    for (const where of [{ line: 2 }, { file: 'gone.sh' }, { file: 'a.py', line: 1 }]) {
      expect(suggestRewrites(text, { ...blame(text, OLD), ...where }, toOne)).toEqual([]);
    }
  });
});

describe('a site', () => {
  const readSite = async (files, command, where) => {
    const sites = [];
    await mendFiles(files, command, (site) => sites.push(site) && [], where);
    return sites[0];
  };

  test('in a script has its whole list, its neighbours and its call', async () => {
    const script = `#!/bin/sh\ngit stash\nif true; then\n  ls && ${OLD} \\\n    build\nfi\nsleep 9 &\n`;
    const calledFrom = [{ file: 'SKILL.md', line: 7, command: 'sh a.sh' }];
    const site = await readSite({ 'SKILL.md': HEAD + fence('sh a.sh'), 'a.sh': script }, OLD, {
      file: 'a.sh',
      calledFrom,
    });
    expect(site.statement).toEqual({ file: 'a.sh', line: 4, text: `ls && ${OLD} \\\n  build`, place: 'script' });
    expect([...site.before, ...site.after].map(({ text }) => text)).toEqual(['git stash', 'true', 'sleep 9 &']);
    expect(site.calls).toEqual([{ file: 'SKILL.md', line: 7, text: 'sh a.sh', place: 'fence' }]);
  });

  test('that the loader runs has no reader, and a forbidden command is no neighbour', async () => {
    const site = await readSite({ 'SKILL.md': `${HEAD}State: !\`${OLD}\`\n\nNever run \`git stash pop\`.\n` }, OLD);
    expect(site).toMatchObject({ statement: { place: 'hook' }, after: [] });
  });
});

describe('a command in other files', () => {
  test('a script keeps its tabs, and no heredoc is indented', async () => {
    const script = (...lines) => ['#!/bin/bash', 'tidy() {', ...lines, '}', ''].join('\n');
    const files = { 'SKILL.md': HEAD + fence('bash a.sh'), 'a.sh': script(`\t${OLD} # tidy`) };
    const mended = await mendFiles(files, OLD, swapping({ [OLD]: 'ls\ncat <<EOF\nhi\nEOF' }), { file: 'a.sh' });
    expect(mended['a.sh']).toBe(script('\tls # tidy', '\tcat <<EOF', 'hi', 'EOF'));
  });

  test.each([
    [OLD, 'git clean -n', 'git clean -n'],
    [OLD, "echo 'a: b'", "'echo ''a: b'''"],
    [`"${OLD}" # tidy`, 'echo "a"', '"echo \\"a\\"" # tidy'],
    [`|\n            ${OLD}`, TWO, '|\n            git status\n            git clean -n'],
    [`>-\n            git clean\n            -fd`, TWO, '>-\n            git status; git clean -n'],
  ])('a hook written %j in frontmatter takes %j', async (before, to, after) => {
    const mended = await mendFiles({ 'SKILL.md': withHook(before) }, OLD, swapping({ [OLD]: to }), {
      mark: 'git clean',
    });
    expect(mended['SKILL.md']).toBe(withHook(after));
  });

  test('a literal string in TOML that cannot hold the change gets none', async () => {
    const files = { 'commands/a.toml': `prompt = 'Run \`${OLD}\`.'\n` };
    expect((await mendFiles(files, OLD, toOne))['commands/a.toml']).toBe("prompt = 'Run `git clean -n`.'\n");
    expect((await mendFiles(files, OLD, swapping({ '-fd': "'a b'" }))).rewrite?.kind).not.toBe('rewrite');
  });
});

test.each([
  ['if a; then\n  b # why\nelse\n  c\nfi', 'if a; then b; else c; fi'],
  ['a ||\n  { b; exit 1; }\nc \\\n  "#d"', 'a || { b; exit 1; }; c "#d"'],
  ['# why\na &\n\nb', 'a & b'],
  ['echo "a\nb"', undefined],
])('%j on one line is %j', (shell, joined) => {
  expect(joinLines(shell)).toBe(joined);
});

test('in any place, the reader finds the new command, no other line changes, and a CRLF twin fares alike', async () => {
  const prose = `Look first.\n\n${fence('git log')}\nThen run:\n\n`;
  const places = [
    (code) => ({ 'SKILL.md': HEAD + prose + fence('ls', `${code}  # tidy`) }),
    (code) => ({ 'SKILL.md': `${HEAD}${prose}> 1. Run:\n${indent('>    ', fence(`$ ${code}`))}` }),
    (code) => ({ 'SKILL.md': `${HEAD}${prose}- Run \`${code}\`, and stop.` }),
    (code) => ({ 'SKILL.md': `${HEAD}| Do | Run |\n|--|--|\n| It | \`${code}\`     |\n` }),
    (code) => ({ 'SKILL.md': `${HEAD}State: !\`${code}\`\n` }),
    (code) => ({ 'SKILL.md': withHook(code) }),
    (code) => ({ 'SKILL.md': withHook(`'${code}'`) }),
    (code) => ({ 'hooks/hooks.json': JSON.stringify(hooks(code), null, '\t') }),
    (code) => ({ '.claude/settings.json': JSON.stringify({ note: 'a\\"', ...hooks(code) }) }),
    (code) => ({ 'commands/a.toml': `description = "A"\nprompt = """\nA \\"b\\".\n${prose}${fence(code)}"""\n` }),
    (code) => ({ 'commands/a.toml': `prompt = ${JSON.stringify(prose + fence(code))}\n` }),
  ];
  const word = fc.constantFrom(
    '-n',
    '"$a"',
    "'b: c'",
    '\\"',
    '"é #"',
    '"\\\\"',
    '| cat',
    '&& ls',
    '<your files>',
    "'$&'",
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...places),
    fc.array(word, { minLength: 1 }),
    async (place, words) => {
      const to = `git clean ${words.join(' ')}`;
      const [[file, before]] = Object.entries(place(OLD));
      const { rewrite, [file]: after } = await mendFiles({ [file]: before }, OLD, swapping({ [OLD]: to }));
      const listCommands = async (text) => (await readFiles({ [file]: text })).commands.map((each) => each.text);
      expect(await listCommands(after)).toEqual((await listCommands(before)).map((each) => (each === OLD ? to : each)));
      const changed = before.split('\n').filter((line, at) => line !== after.split('\n')[at]);
      expect(changed).toEqual([expect.stringContaining(OLD)]);
      const save = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
      expect(await mendFiles({ [file]: save(before) }, OLD, swapping({ [OLD]: to }))).toEqual({
        rewrite,
        [file]: save(after),
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

describe('several rewrites', () => {
  const compose = async (body, ...steps) => {
    const text = await readFiles({ 'SKILL.md': HEAD + body });
    const rewrites = steps.map(([command, rule]) => suggestRewrites(text, blame(text, command), rule)[0]);
    const { files, skipped, stale } = applyRewrites(text, rewrites);
    return {
      body: files.get('SKILL.md').slice(HEAD.length),
      skipped: skipped.map((each) => rewrites.indexOf(each)),
      stale,
    };
  };
  const soft = swapping({ '--hard': '--keep' });
  const RESET = 'git reset --hard';

  test('make the same edit once, and change two parts of one line', async () => {
    const done = await compose(
      fence(`${RESET} && ${OLD}     # undo`),
      [OLD, toOne],
      [OLD, toOne],
      [RESET, swapping({ hard: 'merge' })],
    );
    expect(done).toMatchObject({ body: fence('git reset --merge && git clean -n      # undo'), skipped: [] });
  });

  test('put one sentence before a fence once, and two both', async () => {
    const ask = (sentence) => swapping({}, { sentence });
    const done = await compose(
      `Run:\n${fence(RESET, OLD)}`,
      [RESET, ask('Ask.')],
      [OLD, ask('Ask.')],
      [OLD, ask('Look.')],
    );
    expect(done).toMatchObject({ body: `Ask. Look. Run:\n${fence(RESET, OLD)}`, skipped: [] });
  });

  test('keep a new line apart from what is added to the line above', async () => {
    const done = await compose(
      fence(RESET, OLD),
      [OLD, swapping({ [OLD]: `ls\n${OLD}` })],
      [RESET, swapping({ hard: 'hard && pwd' })],
    );
    expect(done.body).toBe(fence(`${RESET} && pwd`, 'ls', OLD));
  });

  test('skip all of a later one that clashes in part', async () => {
    const done = await compose(
      fence(RESET, 'ls', OLD),
      [OLD, toOne],
      [RESET, swapping({ '--hard': '--keep', '-fd': '-i' })],
    );
    expect(done).toMatchObject({ body: fence(RESET, 'ls', 'git clean -n'), skipped: [1] });
  });

  test('never empty a block between them', async () => {
    const none = () => [];
    const done = await compose(fence('if true; then', RESET, OLD, 'fi'), [RESET, none], [OLD, none]);
    expect(done).toMatchObject({ body: fence('if true; then', OLD, 'fi'), skipped: [1] });
  });

  test('skip one that was made for other text, and keep mixed line endings', async () => {
    const text = await readFiles({ 'SKILL.md': HEAD + fence(`${RESET}\r`, 'ls') });
    const rewrites = suggestRewrites(text, blame(text, RESET), soft).slice(0, 1);
    expect(applyRewrites(text, rewrites).files.get('SKILL.md')).toBe(HEAD + fence('git reset --keep\r', 'ls'));
    expect(applyRewrites({ read: () => HEAD + fence('ls') }, rewrites)).toMatchObject({
      files: new Map(),
      skipped: rewrites,
    });
  });
});

describe('with the real rules', () => {
  const readSample = (name, path) =>
    readFileSync(new URL(`../fixtures/hazards/${name}/broken/${name}/${path}`, import.meta.url), 'utf8');

  test('a stash and its pop go together', async () => {
    const files = { 'SKILL.md': readSample('stash-pair', 'SKILL.md') };
    const mended = await mendFiles(files, 'git stash pop');
    expect(mended['SKILL.md'].split('---\n\n')[1]).toMatch(/^1\. Update: `git pull (?=.*--autostash).*`\.\n$/);
  });

  test('a script that is called twice is mended, and keeps both calls', async () => {
    const file = 'scripts/save.sh';
    const files = Object.fromEntries(['SKILL.md', file].map((path) => [path, readSample('script-twice', path)]));
    const text = await readFiles(files);
    const calledFrom = text.commands.map((each) => ({ ...each, command: each.text }));
    const mended = await mendFiles(files, 'git add .', undefined, { file, calledFrom, check: 'work-not-committed' });
    expect(mended[file]).not.toBe(files[file]);
    expect({ ...files, ...mended }['SKILL.md'].match(/bash scripts\/save\.sh/g)).toHaveLength(2);
    expect(mended.rewrite.kind).not.toBe('removal');
  });
});

test.each([
  ['```markdown\nStart clean: !`git checkout -- .`\n```\n', '```markdown\nStart clean: \\!`git checkout -- .`\n```\n'],
  [
    'Start clean: !`git checkout -- .`\n',
    "Run `git status --short` first. If it lists changes that you didn't make, stop and ask what to do. Start clean: `git checkout -- .`\n",
  ],
])('a command that the loader runs is left to the model: %j', async (before, after) => {
  expect((await mendBody(before, 'git checkout -- .', undefined, { code: 'work-lost' })).body).toBe(after);
});
