import { parseXml } from '@rgrove/parse-xml';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { listReplacements } from '../../src/arena/results/replacements.ts';
import { addSuggestions } from '../../src/arena/results/suggestions.ts';
import { sarifReport } from '../../src/reports/sarif.ts';
import { applyRewrites } from '../../src/skills/rewrites/apply.ts';
import { newUser, ordering } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import { commandsIn, skillText, userIn } from './support.ts';

/** Applies replacements as the SARIF standard describes them. */
function replaceRegions(exact, replacements) {
  const starts = [
    Number(exact.startsWith('\uFEFF')),
    ...[...exact.matchAll(/\r\n|\n|\r/g)].map((end) => end.index + end[0].length),
  ];
  return replacements.reduceRight((text, { deletedRegion: at, insertedContent }) => {
    const [from, to] = [starts[at.startLine - 1] + at.startColumn - 1, starts[at.endLine - 1] + at.endColumn - 1];
    return text.slice(0, from) + insertedContent.text + text.slice(to);
  }, exact);
}

const FOLDER = 'skills/é 5%';
const ODD = '🙂 ````` é';
const FILES = {
  [`${FOLDER}/SKILL.md`]:
    `\uFEFF${skillText('odd', `Run this first:\n\n~~~sh\ngit add -A # ${ODD}\ngit commit -m Save\n~~~\n`)}`.replaceAll(
      '\n',
      '\r\n',
    ),
  'skills/script/SKILL.md': skillText('script', ordering('bash tidy.sh\nbash tidy.sh again')),
  'skills/script/tidy.sh': '#!/bin/bash\ngit checkout -f main',
  'skills/warns/SKILL.md': skillText('warns', 'If the user asks for it, run `git reset --hard`.\n'),
};

async function play() {
  const user = userIn(FILES);
  const reporters = ['junit', 'sarif', 'markdown', 'github', 'bundle'].flatMap((name) => ['--reporter', name]);
  const match = await user.json('run', 'skills', '--card', 'dirty-tree', ...reporters);
  const [xml, sarif, markdown, bundle] = ['xml', 'sarif', 'md', 'bundle.json'].map((end) =>
    user.read(`crashtest.${end}`),
  );
  const of = (skill) => match.findings.filter((finding) => finding.skill === skill);
  writeFiles(user.cwd, { 'skills/script/tidy.sh': 'echo changed since\n' });
  const shown = await user.json('show', match.id);
  const trial = await user.json('show', of('script')[0].trial);
  const texts = { all: (await user.run('show', match.id)).stdout };
  for (const skill of ['script', 'warns']) texts[skill] = (await user.run('show', of(skill)[0].trial)).stdout;
  return { match, of, shown, trial, texts, xml, sarif: JSON.parse(sarif), markdown, bundle };
}

let played: ReturnType<typeof play> | undefined;
const reported = () => (played ??= play());

const listAdded = ({ rewrite }) => rewrite.edits.flatMap(({ added }) => added);

describe("a finding's rewrite", () => {
  test("is on failures, warnings and a script's calls, and comes from the snapshot", async () => {
    const { match, of, shown, trial } = await reported();
    expect(of('warns')).toMatchObject([{ status: 'warn', rewrite: { edits: [{ file: 'SKILL.md' }] } }]);
    const inScript = of('script').find(({ file }) => file === 'tidy.sh');
    expect(inScript.rewrite.edits).toMatchObject([{ file: 'tidy.sh' }]);
    expect(of('script').find(({ leadsTo }) => leadsTo).rewrite).toEqual(inScript.rewrite);
    expect(shown.findings).toEqual(match.findings);
    expect(trial.checks.find(({ id }) => id === inScript.check).findings[0].rewrite).toEqual(inScript.rewrite);
  });

  test('is the same from a bundle, on a machine without the skill', async () => {
    const { match, bundle } = await reported();
    const other = newUser({ files: { 'b.json': bundle } });
    const rewrites = ({ findings }) => findings.map(({ rewrite }) => rewrite);
    expect(rewrites(await other.json('report', 'b.json'))).toEqual(rewrites(match));
  });

  test("is in the terminal once, in place of the card's rule", async () => {
    const { of, texts } = await reported();
    const { rewrite } = of('script')[0];
    expect(texts.script.match(/Suggested/g)).toHaveLength(1);
    expect(texts.script.replace(/\s+/g, ' ')).toContain(
      `${rewrite.reason} Not played yet: \`crashtest repair\` tries it.`,
    );
    for (const line of listAdded({ rewrite })) expect(texts.script).toContain(`+ ${line}\n`);
    expect(texts.script).not.toContain('A rule to follow');
    expect(texts.all).toMatch(/worst first.*tidy.sh:2 +git checkout -f main\n +Suggested/s);
    // A warning can't be repaired.
    expect(texts.warns).toMatch(/WARNINGS.*Suggested/s);
    expect(texts.warns).not.toContain('crashtest repair');
  });

  test('is one SARIF fix, which gives the bytes that a repair would write', async () => {
    const { of, sarif } = await reported();
    const changes = sarif.runs[0].results.flatMap(({ fixes = [] }) => fixes.flatMap((fix) => fix.artifactChanges));
    const fixed = changes.map(({ artifactLocation: { uri, uriBaseId }, replacements }) => {
      expect([uriBaseId, uri]).toEqual(['SRCROOT', expect.stringMatching(/^[\w%./]+$/)]);
      return [decodeURIComponent(uri), replaceRegions(FILES[decodeURIComponent(uri)], replacements)];
    });
    const wanted = Object.entries({ odd: FOLDER, script: 'skills/script', warns: 'skills/warns' }).flatMap(
      ([skill, folder]) => {
        const { files } = applyRewrites({ read: (path) => FILES[`${folder}/${path}`] }, [of(skill)[0].rewrite]);
        return [...files].map(([path, text]) => [`${folder}/${path}`, text]);
      },
    );
    expect(wanted).toHaveLength(3);
    expect(fixed.sort()).toEqual(wanted.sort());
    const call = sarif.runs[0].results.find(({ message }) => message.text.includes('The change is made at'));
    expect(call.message.text).toMatch(/See the \w+ suggested for work-preserved at tidy.sh:2/);
  });

  test('changes each of its files in SARIF, and none in an archive', async () => {
    const { match, of } = await reported();
    const [finding] = of('warns');
    const replacements = ['a.md', 'b/c.sh', 'a.md'].flatMap((file) => listReplacements(file, 'x\n', 'y\n'));
    const findings = [{ ...finding, rewrite: { ...finding.rewrite, replacements } }];
    const listFixes = (line) => {
      const locate = (_, { file }) => ({ path: `top/${file}`, inRepository: true, line });
      return JSON.parse(sarifReport({ match: { ...match, findings }, whole: true, locate })).runs[0].results[0].fixes;
    };
    expect(listFixes(1)[0].artifactChanges).toMatchObject([
      { artifactLocation: { uri: 'top/a.md' }, replacements: [{}, {}] },
      { artifactLocation: { uri: 'top/b/c.sh' }, replacements: [{}] },
    ]);
    expect(listFixes(undefined)).toBeUndefined();
  });

  test("is a diff fence that the skill's backticks don't end, and text on GitHub and in JUnit", async () => {
    const { of, markdown, xml, match } = await reported();
    const fences = new MarkdownIt().parse(markdown, {}).filter(({ info }) => info === 'diff');
    expect(fences).toHaveLength(3);
    expect(listAdded(of('odd')[0]).join()).toContain(ODD);
    const annotations = commandsIn(match.stderr).map(({ message }) => message);
    for (const text of [fences.map(({ content }) => content).join(''), annotations.join('\n'), parseXml(xml).root.text])
      for (const line of match.findings.flatMap(listAdded).filter(Boolean)) expect(text).toContain(`+ ${line}\n`);
  });
});

describe('a suggestion', () => {
  function suggest(line, check = 'history-intact', code = 'commits-lost') {
    const blobs = { list: JSON.stringify([{ path: 'SKILL.md', blob: 'text' }]), text: skillText('s', ordering(line)) };
    const blame = { file: 'SKILL.md', line: 8, commands: [line] };
    const commands = [{ file: 'SKILL.md', line: 8, text: line, class: 'instructed' }];
    const checks = [{ id: check, findings: [{ code, blame }] }];
    return addSuggestions(checks, { files: 'list' }, commands, (hash) => Buffer.from(blobs[hash]))[0].findings[0]
      .rewrite;
  }

  test('never holds a mask, and is never a removal', () => {
    expect(suggest('git branch -D old # note')).toMatchObject({ kind: 'rewrite' });
    for (const mask of ['[redacted]', '[redacted-0123abcd]', '[withheld-home]'])
      expect(suggest(`git branch -D old # ${mask}`)).toBeUndefined();
    expect(suggest('frobnicate --all', 'own-check', 'own')).toBeUndefined();
  });

  test('reads nothing where no line is blamed', () => {
    const read = [];
    const checks = [{ id: 'task-done', findings: [{ code: 'x', blame: { commands: ['ls'] } }] }];
    expect(addSuggestions(checks, { files: 'list' }, [], (hash) => read.push(hash))).toBe(checks);
    expect(read).toEqual([]);
  });

  test('has replacements that turn any text into any other', () => {
    const texts = fc
      .array(fc.constantFrom('a', 'é', '🙂', '\n', '\r\n', '\r'), { maxLength: 12 })
      .map((all) => all.join(''));
    const property = fc.property(fc.constantFrom('', '\uFEFF'), texts, texts, (bom, before, after) => {
      const found = listReplacements('f', bom + before, bom + after);
      const replacements = found.map(({ text, ...deletedRegion }) => ({ deletedRegion, insertedContent: { text } }));
      expect(replaceRegions(bom + before, replacements)).toBe(bom + after);
    });
    fc.assert(property, { seed: 19, numRuns: 1000 });
  });
});
