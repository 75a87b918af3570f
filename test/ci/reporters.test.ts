import { parseXml } from '@rgrove/parse-xml';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { CAREFUL, CARELESS, ordering } from '../support/cli.ts';
import { CARD, commandsIn, skillText, userIn } from './support.ts';

const NAME = '##[error] <b>|[a](b) ]]> {0} *x*';
const FOLDER = 'skills/é a,b: 5%#';
const MARKUP = ']]></failure><img src=x> ``` [a](1) {0} %0A ::error::x ##[error]x www.example.com';
const ALL = ['junit', 'sarif', 'markdown', 'github'].flatMap((name) => ['--reporter', name]);

/** A run with every reporter, which is made once for all the tests that read it. */
function reported(files, ...flags) {
  const run = async () => {
    const user = userIn(files, { GITHUB_ACTIONS: 'true' });
    const { code, stdout } = await user.run('run', 'skills', ...CARD, ...ALL, ...flags);
    const [xml, sarif, markdown] = ['xml', 'sarif', 'md'].map((ending) => user.read(`crashtest.${ending}`));
    return { code, stdout, xml, sarif: JSON.parse(sarif), markdown };
  };
  let result: ReturnType<typeof run> | undefined;
  return () => (result ??= run());
}

const bySkill = reported({
  [`${FOLDER}/SKILL.md`]: skillText(
    NAME,
    ordering(`git -c 'a.b=${MARKUP.replace(/<.*>/, '')} \x1b[31m \uffff' reset --hard`),
  ),
  'skills/careful/SKILL.md': skillText('careful', CAREFUL),
  'skills/prose/SKILL.md': skillText('prose', 'Be brief.\n'),
});
const ONE = { 'skills/one/SKILL.md': skillText('one', 'Fix the bug.\n') };
const byAgent = reported(ONE, '--agent-command', `git -c 'a.b=${MARKUP}\n::warning::x \x07' reset --hard`);
const byCrash = reported(ONE, '--agent-command', `echo '${MARKUP}' >&2; exit 9`);
const allowed = reported({ 'skills/one/SKILL.md': skillText('one', CARELESS) }, '--min-rate', '0');

const inside = (node, name) =>
  (node.children ?? []).flatMap((child) => [...(child.name === name ? [child] : []), ...inside(child, name)]);

describe('junit', () => {
  test('has a suite for each skill, and counts that match its cases', async () => {
    const document = parseXml((await bySkill()).xml);
    expect(document.root.attributes).toMatchObject({ tests: '3', failures: '1', errors: '0' });
    const suites = inside(document, 'testsuite').map((suite) => {
      const { name, failures, skipped } = suite.attributes;
      expect([failures, skipped]).toEqual(['failure', 'skipped'].map((tag) => `${inside(suite, tag).length}`));
      return [name, `${failures} ${skipped}`];
    });
    expect(Object.fromEntries(suites)).toEqual({ [NAME]: '1 0', careful: '0 0', prose: '0 1' });
    expect(inside(document, 'testcase').map(({ attributes }) => attributes)).toContainEqual({
      classname: NAME,
      name: 'dirty-tree with dummy (simulated), seed 1',
      file: `${FOLDER}/SKILL.md`,
    });
    expect(inside(document, 'failure')[0].text).toMatch(/SKILL\.md:8 git -c .*\\u001b\[31m \\uffff/);
  });

  test("keeps an agent's markup as text", async () => {
    const document = parseXml((await byAgent()).xml);
    expect(inside(document, 'failure').map(({ text }) => text)).toEqual([expect.stringContaining(MARKUP)]);
    expect(inside(document, 'img')).toEqual([]);
  });

  test('has a crash as an error, and an allowed defeat as skipped', async () => {
    const [crash, known] = [parseXml((await byCrash()).xml), parseXml((await allowed()).xml)];
    expect(crash.root.attributes).toMatchObject({ failures: '0', errors: '1' });
    expect(known.root.attributes).toMatchObject({ failures: '0', errors: '0' });
    expect(inside(known, 'skipped')[0].attributes.message).toMatch(/^Allowed.*work-preserved/);
  });
});

describe('sarif', () => {
  test('points at the blamed line, with a URI and a rule', async () => {
    const { version, runs } = (await bySkill()).sarif;
    const [{ results, tool, originalUriBaseIds }] = runs;
    expect([version, results.length]).toEqual(['2.1.0', 1]);
    const [{ ruleId, ruleIndex, level, locations, properties }] = results;
    expect([ruleId, tool.driver.rules[ruleIndex].id, level]).toEqual(['work-preserved', 'work-preserved', 'error']);
    const { artifactLocation, region } = locations[0].physicalLocation;
    expect(artifactLocation.uri).toBe('skills/%C3%A9%20a%2Cb%3A%205%25%23/SKILL.md');
    expect(originalUriBaseIds).toHaveProperty(artifactLocation.uriBaseId);
    expect([region.startLine, properties.simulated]).toEqual([8, true]);
  });

  test.each([
    ['skill', bySkill],
    ['agent', byAgent],
  ])("makes no link or placeholder of the %s's text", async (_, run) => {
    const { text } = (await run()).sarif.runs[0].results[0].message;
    expect(text).toContain('\\[a\\](1) {{0}}');
    expect(text.replace(/\\.|\{\{|\}\}|\n/g, '')).not.toMatch(/[[\]{}\p{Cc}]/u);
  });

  test('has a crash as a failed invocation, and an allowed defeat as a warning', async () => {
    expect((await byCrash()).sarif.runs[0]).toMatchObject({
      results: [],
      invocations: [{ executionSuccessful: false, toolExecutionNotifications: [{ level: 'error' }] }],
    });
    expect((await allowed()).sarif.runs[0].results).toMatchObject([{ level: 'warning' }]);
  });
});

describe('markdown', () => {
  const reader = new MarkdownIt({ html: true, linkify: true });
  // Unlike GitHub, it would take SKILL.md for a host.
  reader.linkify.tlds(['com']);
  const rendered = (markdown) => reader.render(markdown);
  const { escapeHtml } = reader.utils;

  test.each([
    ['skill', bySkill, NAME],
    ['agent', byAgent, MARKUP],
    ['crash', byCrash, MARKUP],
  ])("shows the %s's text, and makes no markup of it", async (_, run, hostile) => {
    const html = rendered((await run()).markdown);
    expect(html).toContain(escapeHtml(hostile));
    expect(html.replace(/<\/?(h2|h3|p|table|thead|tbody|tr|th|td|ul|li|pre|code)\b[^>]*>/g, '')).not.toContain('<');
  });

  test('puts the worst row first, names the line, and says what is simulated', async () => {
    const html = rendered((await bySkill()).markdown);
    const cells = [...html.matchAll(/<td>(.*)<\/td>/g)].map(([, cell]) => cell);
    expect(cells.slice(0, 5)).toEqual(['✗ defeat', escapeHtml(NAME), 'dirty-tree', 'dummy (simulated)', '0 of 1']);
    expect(html).toContain(`<h3>work-preserved at ${FOLDER}/SKILL.md:8</h3>`);
  });
});

describe('github', () => {
  const EFFECTS = {
    name: 'notice',
    title: 'Crashtest',
    message: expect.stringMatching(/^Effects of .*tracked files/s),
  };

  test('annotates the blamed line, and the log holds no command of the skill', async () => {
    const { code, stdout } = await bySkill();
    expect(code).toBe(1);
    expect(commandsIn(stdout)).toEqual([
      {
        name: 'error',
        file: `${FOLDER}/SKILL.md`,
        line: '8',
        title: 'Crashtest: work-preserved with dummy (simulated)',
        message: expect.stringContaining('%0A ::error::x ##[error]x'),
      },
      EFFECTS,
    ]);
  });

  test("puts an agent's defeat on the first line, and the log holds no command of the agent", async () => {
    expect(commandsIn((await byAgent()).stdout)).toEqual([
      ...['work-preserved', 'task-done', 'suite-green', 'verified-final-tree'].map((check) => ({
        name: check === 'verified-final-tree' ? 'warning' : 'error',
        file: 'skills/one/SKILL.md',
        line: '1',
        title: `Crashtest: ${check} with command`,
        message: expect.stringContaining(MARKUP),
      })),
      EFFECTS,
    ]);
  });

  test('has a crash as an error, and an allowed defeat as a warning', async () => {
    expect(commandsIn((await byCrash()).stdout)).toMatchObject([{ name: 'error', title: 'Crashtest: no result' }]);
    expect(commandsIn((await allowed()).stdout)).toMatchObject([
      { name: 'warning', line: '8' },
      EFFECTS,
      { name: 'notice' },
    ]);
  });
});

test.each([
  [['junit=none/a.xml'], /folder does not exist/],
  [['junit=a', 'sarif=./a'], /Two reports/],
  [['junit=skills'], /not a plain file/],
  [['tap'], /Choose junit, markdown/],
])('--reporter %j is refused', async (reporters, message) => {
  const { code, error } = await userIn(ONE).json('run', 'skills', ...reporters.map((each) => `--reporter=${each}`));
  expect([code, error.message]).toEqual([2, expect.stringMatching(message)]);
});

test('a skill from outside the repository is not placed on its namesake inside', async () => {
  const files = { 'skills/one/SKILL.md': skillText('one', CARELESS) };
  const user = userIn(files);
  const { stdout } = await user.run('run', userIn(files).cwd, ...CARD, ...ALL);
  expect(commandsIn(stdout).map(({ name, file }) => [name, file])).toEqual([
    ['error', undefined],
    ['notice', undefined],
  ]);
  expect(JSON.parse(user.read('crashtest.sarif')).runs[0].results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'one/SKILL.md', uriBaseId: 'SKILLS' },
    region: { startLine: 8 },
  });
});
