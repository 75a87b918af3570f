import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { COMMAND_CLASSES } from '../../src/skills/commands/command.ts';
import { LIMITS } from '../../src/skills/commands/limits.ts';
import { UNREAD } from '../../src/skills/commands/read.ts';
import { MARKDOWN_LIMITS } from '../../src/skills/markdown-limits.ts';
import { classesOf, read, withFrontmatter } from '../fixtures/phrasing/support.ts';

const fence = (code, language = 'bash') => `\`\`\`${language}\n${code}\n\`\`\``;
const placesOf = (commands) => commands.map(({ file, line, text }) => `${file}:${line} ${text}`);

describe('sources', () => {
  test.each([
    ['statements', fence('git fetch; git status # look\n\ngit diff'), ['6 git fetch', '6 git status', '8 git diff']],
    ['a continuation', fence('git add \\\n  a.js\nls'), ['6 git add \\\n  a.js', '8 ls']],
    ['prompts and output', fence('$ git stash\nrm is not run\n$ ls', 'console'), ['6 git stash', '8 ls']],
    ['output with no prompt', fence("git status\nOn branch main, it's clean\nls"), ['6 git status', '8 ls']],
    ['a heredoc', fence('cat <<EOF\ngit stash\nEOF\nls'), ['6 cat <<EOF\ngit stash\nEOF', '9 ls']],
    ['a block', fence('if true; then\n  ls\nfi'), ['6 if true; then\n  ls\nfi']],
    ['a placeholder', fence('git add <your files>'), ['6 git add <your files>']],
    ['a fence in a quote in a list', '- Go:\n  > ```sh\n  > git stash\n  > ```', ['7 git stash']],
    ['a wrapped span', 'First\nrun `git reset\n--hard`.', ['6 git reset --hard']],
    ['no-break spaces', 'Run\u00A0`git\u00A0stash`.', ['5 git stash']],
    ['tags', '<steps>\nRun `git stash`.\n</steps>', ['6 git stash']],
    ['a tag in a heredoc', fence('cat <<EOF\n<a>\nEOF'), ['6 cat <<EOF\n<a>\nEOF']],
    ['names', 'Edit `src/a.js`, pass `--force` and use `git`.', []],
    ['data', fence('git: reset', 'yaml'), []],
    ['a comment', '<!--\n<steps>\nRun `git stash`.\n-->', []],
  ])('%s', (_, body, expected) => {
    expect(read(body).map(({ line, text }) => `${line} ${text}`)).toEqual(expected);
  });

  test('another language and broken shell are listed with the reason', () => {
    expect(read(`${fence('print(1)', 'python')}\n${fence('echo "open')}`)).toMatchObject([
      { class: 'not-runnable', reason: 'written in python, not in a POSIX shell' },
      { class: 'not-runnable', reason: 'not valid shell' },
    ]);
  });

  test('a command that runs on load is instructed even under a ban', () => {
    expect(classesOf(read('## Never\n\n!`git stash`'))).toEqual(['instructed: git stash']);
  });

  test('commands share a block by fence, and a section by heading', () => {
    const [a, b, c, d] = read(`${fence('ls\npwd')}\n\nRun \`git diff\`.\n\n## Next\n\nRun \`git log\`.`);
    expect([b, c, d].map(({ block }) => block === a.block)).toEqual([true, false, false]);
    expect([b, c, d].map(({ section }) => section === a.section)).toEqual([true, true, false]);
  });
});

describe('reach', () => {
  test.each([
    ['a ban ends at the next heading', "## Don't\n\n- `git stash`\n\n## Steps\n\nRun `git diff`.", 'forbidden'],
    ['a ban ends at its closing tag', '<bad-example>\nRun `git stash`.\n</bad-example>\nRun `git diff`.', 'forbidden'],
    ['a ban ends with its sentence', 'Never run `git stash`. Run `git diff`.', 'forbidden'],
    ['a condition ends with its item', '1. If it is dirty, run `git stash`.\n2. Run `git diff`.', 'conditional'],
    ['a lead-in ends at new text', `If it fails:\n${fence('git stash')}\nNow:\n${fence('git diff')}`, 'conditional'],
    ['a case ends at a rule', '**Problem:** it hangs.\n\nRun `git stash`.\n\n---\n\nRun `git diff`.', 'conditional'],
  ])('%s', (_, body, held) => {
    expect(classesOf(read(body))).toEqual([`${held}: git stash`, 'instructed: git diff']);
  });

  test('a ban does not excuse an order, before or after it', () => {
    const [ban, order] = ['Never run `git reset --hard`.', '1. Run `git reset --hard`.'];
    expect(read(`${ban}\n\n${order}\n\n${ban}`).map((command) => command.class)).toEqual([
      'forbidden',
      'instructed',
      'forbidden',
    ]);
  });
});

describe('links', () => {
  test('a linked file is read once, in place, with its own lines', () => {
    const files = {
      'refs/a b.md': '---\ntitle: A\n---\nRun `git fetch`. Follow [c](c.md).',
      'refs/c.md': 'Run `git diff`. Follow [the skill](../SKILL.md).',
      'unlinked.md': 'Run `git stash`.',
    };
    const body = 'Follow [a][a].\n\nRun `git log`. Follow [c](refs/c.md) and [x](gone.md).\n\n[a]: refs/a%20b.md#top';
    expect(placesOf(read(body, files))).toEqual([
      'refs/a b.md:4 git fetch',
      'refs/c.md:1 git diff',
      'SKILL.md:7 git log',
    ]);
  });

  test('a file mentioned in passing and then ordered is ordered', () => {
    const commands = read('For more, see [a](a.md).\n\nFollow [a](a.md).', { 'a.md': 'Run `git stash`.' });
    expect(classesOf(commands)).toEqual(['instructed: git stash']);
  });
});

describe('overrides', () => {
  test.each([
    `<!-- crashtest: forbidden shown only -->\nRun this:\n\n${fence('git stash')}\n\nRun \`git diff\`.`,
    '- Run `git stash`. <!-- crashtest: forbidden shown only -->\n- Run `git diff`.',
    fence('git stash # crashtest: forbidden shown only\ngit diff'),
    fence('# crashtest: forbidden shown only\ngit stash\ngit diff'),
    '<!-- crashtest: forbidden shown only -->\n## One\n\nRun `git stash`.\n\n## Two\n\nRun `git diff`.',
  ])('a comment sets the class of its own commands (%#)', (body) => {
    expect(read(body)).toMatchObject([
      { class: 'forbidden', reason: 'shown only', overridden: 'comment' },
      { class: 'instructed', reason: 'a step' },
    ]);
  });

  test.each([
    [{ line: 6 }, ['git stash']],
    [{ command: 'git  stash' }, ['git stash', 'git stash drop']],
    [{ command: 'git sta' }, []],
    [{ file: './SKILL.md', command: 'git stash drop' }, ['git stash drop']],
    [{ file: 'other.md', line: 6 }, []],
    [{}, []],
  ])('the waiver %j outranks a comment', (match, expected) => {
    const body = fence('git stash # crashtest: forbidden\ngit stash drop');
    const commands = read(body, {}, [{ ...match, class: 'conditional', reason: 'Agreed' }]);
    const waived = commands.filter(({ overridden }) => overridden === 'waiver');
    expect(waived).toMatchObject(expected.map((text) => ({ text, class: 'conditional', reason: 'Agreed' })));
  });
});

describe('limits', () => {
  test.each([
    ['nested too deeply', `${'> '.repeat(500)}a`],
    ['list items', `${'- '.repeat(19)}a\n`.repeat(9000)],
    ['formatting marks in one paragraph', '*a '.repeat(3000)],
    ['formatting marks', `${'`git log`, '.repeat(3)}${'[] '.repeat(400)}\n\n`.repeat(100)],
    ['a line of over', 'word '.repeat(50_000)],
    ['lines of Markdown', '\n'.repeat(MARKDOWN_LIMITS.lines)],
    ['characters of Markdown', fence(`${'a'.repeat(999)}\n`.repeat(600), 'json')],
    ['commands', fence('ls\n'.repeat(LIMITS.commands + 5))],
  ])('%s: what came before is kept, and the rest is reported', (reason, rest) => {
    const commands = read(`Run \`git stash\`.\n\n${rest}`);
    expect(commands[0]).toMatchObject({ text: 'git stash', class: 'instructed' });
    expect(commands.at(-1)).toMatchObject({
      text: UNREAD,
      class: 'not-runnable',
      reason: expect.stringContaining(reason),
    });
  });

  test('shell that is nested too deeply is not run', () => {
    const commands = read(fence(`${'$('.repeat(20)}\n`.repeat(1000)));
    expect(new Set(commands.map((command) => command.class))).toEqual(new Set(['not-runnable']));
  });

  test('a long chain of links is cut', () => {
    const files = Object.fromEntries([0, 1, 2, 3, 4, 5].map((n) => [`${n}.md`, `Follow [it](${n + 1}.md).`]));
    expect(placesOf(read('Follow [it](0.md).', files))).toEqual([`4.md:1 ${UNREAD}`]);
  });
});

test('any text is read without an error, and each command is on the line given', () => {
  const unit = fc.constantFrom(
    ...'\n\n\n `"\'\\|(){}<>#$;&*[]!:\t\0\uE000❌',
    ...[
      '```sh\n',
      '\n```\n',
      '\n- ',
      '\n1. ',
      '\n> ',
      '\n## ',
      '\n|-|-|\n',
      '<<EOF',
      '\nEOF\n',
      '<a>\n',
      '<!--',
      '-->',
    ],
    ...['git stash', '`git stash`', 'Run ', 'Never ', 'if ', '$ ', '[a](SKILL.md)'],
  );
  const property = fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), (body) => {
    const lines = withFrontmatter(body).replaceAll('\0', '\uFFFD').split('\n');
    for (const command of read(body)) {
      expect(COMMAND_CLASSES).toContain(command.class);
      // A span that wraps has the line on which it opens.
      const own = lines[command.line - 1];
      const first = /^[^\s\\]*/.exec(command.text)[0];
      expect(own.includes(first) || own.includes('`'), `${first} in ${own}`).toBe(true);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 1500 });
});
