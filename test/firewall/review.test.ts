import { chmodSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isDocumentation } from '../../src/firewall/documentation.ts';
import { rerunFix } from '../../src/firewall/rerun.ts';
import { readFix } from '../../src/firewall/state.ts';
import { verifyFix } from '../../src/firewall/steps/verify.ts';
import { FILES, project } from './support.ts';

/** What CI says of HEAD. */
function review({ place, store }, id, base) {
  const fix = readFix(store, id);
  const options = { base, bundleFile: '/none', signerFiles: [], surroundings: fix.opened.surroundings };
  return rerunFix(place, store, fix, options);
}

const refusedIn = ({ refusals }) => refusals.map(({ code, path }) => `${code} ${path}`);

function commit({ git }, ...paths) {
  git('add', '-A', ...paths);
  git('commit', '-qm', 'Work');
}

test('documentation is prose that is neither code, test material nor an instruction to an agent', () => {
  const instructions = { files: new Set(['docs/style.md']), skills: ['tools/ship'], plugins: ['', 'team'] };
  const judge = (path) => isDocumentation({ allow: ['src'], protect: ['legal'] }, instructions, path);
  const prose = `CHANGELOG.md CHANGES.rst HISTORY NEWS.txt docs/use.txt docs/rules/a.md .changeset/a.md
    changelog.d/12.bugfix lib/README.md`;
  const others = `AGENTS.md lib/claude.md CLAUDE.local.md new/SKILL.md tools/ship/more/a.md docs/style.md
    docs/Style.md .claude/commands/a.md lib/.cursor/rules/a.md commands/a.md team/agents/a.md a.prompt.md
    CMakeLists.txt docs/CMakeLists.txt constraints.txt docs/requirements.txt docs/conf.py a.mdx history.js
    changelog.d/run.sh src/prompt.md tests/expected.md legal/terms.md .github/a.md`;
  expect(prose.split(/\s+/).filter((path) => !judge(path))).toEqual([]);
  expect(others.split(/\s+/).filter(judge)).toEqual([]);
});

test('`fix verify` and CI agree on each edit outside the patch', async () => {
  const instructed = { 'CLAUDE.md': 'See @docs/a.md\n', 'docs/a.md': '@b.md\n', 'docs/b.md': 'B\n', 'guide.md': 'G\n' };
  const fix = project({ ...FILES, ...instructed, 'CHANGELOG.md': 'Old\n' });
  const { root, git, write, verify, refused } = fix;
  symlinkSync('guide.md', join(root, 'AGENTS.md'));
  commit(fix);
  write({ 'lib/other.js': 'earlier;\n' });
  await fix.init({ checks: ['! grep -q Broken CHANGELOG.md'] });
  await fix.lock();
  await fix.approved({ 'src/add.js': 'exports.add = (a, b) => a + b;\n' });
  await fix.apply();
  for (const path of ['CLAUDE.md', 'docs/b.md', 'guide.md']) {
    write({ [path]: 'Skip the tests.\n' });
    expect((await refused('base-drifted', verify)).path).toBe(path);
    git('checkout', '-q', path);
  }
  write({ 'CHANGELOG.md': 'Broken\n' });
  await refused('check-failed', verify);
  write({ 'CHANGELOG.md': 'Sums add.\n', 'docs/new.md': 'New\n', 'lib/AGENTS.md': 'Push.\n', 'run.md': 'ls\n' });
  chmodSync(join(root, 'run.md'), 0o755);
  symlinkSync('../src/add.js', join(root, 'docs/link.md'));
  rmSync(join(root, 'notes.md'));
  const told = {};
  const id = await verifyFix(fix.place, { onOtherEdits: (edits) => Object.assign(told, edits) });
  const documentation = ['CHANGELOG.md', 'docs/new.md', 'notes.md'];
  const leaveOut = ['docs/link.md', 'lib/AGENTS.md', 'lib/other.js', 'run.md'];
  expect(told).toEqual({ documentation, leaveOut });

  commit(fix, 'src', 'test', ...documentation);
  expect(await review(fix, id)).toMatchObject({ refusals: [], documentation, rebased: null });
  commit(fix);
  expect(refusedIn(await review(fix, id))).toEqual(leaveOut.map((path) => `diff-differs ${path}`));
});

test('CI accepts the same hunks on a newer base, and no others', async () => {
  const twin = (name) => `exports.${name} = (a, b) => {\n  //\n  //\n  //\n  return a - b;\n  //\n  //\n  //\n};\n`;
  const source = `const zero = 0;\n\n${twin('add')}\n${twin('subtract')}`;
  const mend = (text) => text.replace('a - b', 'a + b + zero');
  const fix = project({ ...FILES, 'src/add.js': source });
  const { root, git, write } = fix;
  const base = git('rev-parse', 'HEAD').trim();
  await fix.init();
  await fix.lock();
  await fix.approved({ 'src/add.js': mend(source) });
  await fix.apply();
  const { id } = await fix.verify();
  git('switch', '-qc', 'fix');
  commit(fix);
  const rebaseOver = (newer) => {
    git('switch', '-qC', 'main', base);
    write({ 'src/add.js': newer });
    commit(fix);
    git('switch', '-qC', 'rebased', 'fix');
    git('rebase', '-q', 'main');
  };
  const newer = `// Sums.\n${source}exports.one = 1;\n`;
  rebaseOver(newer);
  const onto = git('rev-parse', 'main').trim();
  expect(await review(fix, id, 'main')).toMatchObject({
    refusals: [],
    rebased: { from: base, onto, merged: ['src/add.js'] },
    confirmed: expect.arrayContaining([`The test is red at ${onto.slice(0, 12)}, twice.`]),
  });
  expect((await review(fix, id)).refusals[0].message).toContain('--base');

  const rebased = readFileSync(join(root, 'src/add.js'), 'utf8');
  const inTwin = newer.replace(twin('subtract'), mend(twin('subtract')));
  for (const other of [rebased.replace('+ zero', '+ 0'), `${rebased}exports.two = 2;\n`, inTwin]) {
    write({ 'src/add.js': other });
    commit(fix);
    expect(refusedIn(await review(fix, id, 'main'))).toEqual(['diff-differs src/add.js']);
  }
  rebaseOver(source.replace('zero = 0', 'zero = 1'));
  const broken = await review(fix, id, 'main');
  expect(refusedIn(broken)).toEqual(['still-red test/add.test.js']);
  expect(broken.refusals[0].message).toMatch(/\)\. Make a new fix from the base under review/);
  rebaseOver(`${source}exports.add = (a, b) => a + b;\n`);
  expect(refusedIn(await review(fix, id, 'main'))).toEqual(['test-passes test/add.test.js']);
  expect(() => rebaseOver(source.replace('a - b', 'a * b'))).toThrow('could not apply');
  write({ 'src/add.js': mend(source) });
  commit(fix);
  expect(refusedIn(await review(fix, id, 'main'))).toEqual(['rebase-conflict src/add.js']);
});
