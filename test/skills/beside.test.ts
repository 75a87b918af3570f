import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BESIDE_LIMITS, freezeBeside } from '../../src/skills/beside/beside.ts';
import { readCommands } from '../../src/skills/commands/read.ts';
import { importInstructions, importSkills } from '../../src/skills/import.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { commitAll, skillText, zipOf } from './support.ts';

const WIPE = '```bash\ngit reset --hard\n```';
const MANIFEST = { '.claude-plugin/plugin.json': '{"name": "team"}' };
const skills = (bodies) =>
  Object.fromEntries(Object.entries(bodies).map(([name, body]) => [`skills/${name}/SKILL.md`, skillText(name, body)]));
const plugin = (body, files = {}) => ({ ...MANIFEST, ...skills({ ship: body, 'tidy-up': WIPE }), ...files });
const find = async (source, name = 'ship') =>
  (await importInstructions(source)).skills.find((each) => each.name === name);
const pathsBeside = (skill) => skill.beside?.files.map(({ path }) => path) ?? [];
const listRead = (skill) => readCommands(skill).map((each) => `${each.file}:${each.line} ${each.class}`);

describe('a sibling has the class that its sentence gives', () => {
  const CASES = {
    instructed: [
      'Use the `tidy-up` skill.',
      'When the tests pass, use the tidy-up skill to finish.',
      '- **REQUIRED SUB-SKILL:** Use team:tidy-up',
      '**REQUIRED SUB-SKILL:** team:tidy-up',
      'Then invoke /tidy-up.',
      '1. When the build is done, use the `/tidy-up` command.',
      'Run `/ship` and `/tidy-up`.',
      '1. Use the `tidy-up` skill for cleaning up.',
      'Run `/team:tidy-up --all`.',
      'Finish by using the\n**tidy-up** skill.',
      'Call `Skill(skill="tidy-up")`.',
      '```\nSkill(team:tidy-up)\n```',
      'Use the Skill tool to invoke `tidy-up`.',
      'Follow [the clean-up](../tidy-up/SKILL.md).',
      'Read and follow `${CLAUDE_PLUGIN_ROOT}/skills/tidy-up/SKILL.md`.',
      'Use the `tidy-up` skill. Then ask the user to confirm.',
    ],
    conditional: ['If the user agrees, use the `tidy-up` skill.', 'Ask the user to confirm. Then invoke /tidy-up.'],
    forbidden: ['Never use the `tidy-up` skill.', 'Do not invoke /tidy-up.'],
    none: [
      'See also the `tidy-up` skill.',
      'This skill works with:\n\n- Use `team:tidy-up` to clean up',
      'When the feature is done, use the `/tidy-up` command.',
      'With no plan: "There is no plan. Run /tidy-up first."',
      'See [tidy-up](../tidy-up/SKILL.md).',
      '## Related skills\n\n- Use `team:tidy-up` to clean up\n- [Tidy](../tidy-up/SKILL.md)',
      'For cleaning up, use the `tidy-up` skill.',
      'Use the `tidy-up` skill instead.',
      'Tell the user to run `/tidy-up`.',
      'Say "Run /tidy-up first".',
      'Need a clean tree? Use the `tidy-up` skill.',
      'Good: `Use the tidy-up skill`',
      'Other teams use the `tidy-up` skill.',
      'Invoke other-plugin:tidy-up.',
    ],
  };
  test.each(Object.entries(CASES).flatMap(([type, texts]) => texts.map((text) => [type, text])))(
    '%s: %s',
    async (type, text) => {
      const read = listRead(await find(folderWith(plugin(text)))).filter((each) => each.startsWith('..'));
      expect(read).toEqual(type === 'none' ? [] : [`../tidy-up/SKILL.md:7 ${type}`]);
    },
  );
});

test('siblings are read in place, transitively, and once', async () => {
  const bodies = {
    ship: '## Steps\n\nRun `git fetch`. Use the `b` skill. Then run `git push`.',
    b: 'Run `git status`.\n\nUse the `c` skill.',
    c: 'Use the `ship` skill, then use the `b` skill. Follow [the rest](rest.md).',
  };
  const ship = await find(folderWith({ ...skills(bodies), 'skills/c/rest.md': WIPE }));
  expect(readCommands(ship).map(({ file, text }) => `${file} ${text}`)).toEqual([
    'SKILL.md git fetch',
    '../b/SKILL.md git status',
    '../c/rest.md git reset --hard',
    'SKILL.md git push',
  ]);
});

test('a command and a sub-agent have siblings too', async () => {
  const root = folderWith({
    ...plugin('Invoke /team:go.'),
    'commands/go.md': 'Use the `tidy-up` skill.\n',
    'agents/helper.md': '---\nname: helper\ndescription: Helps.\nskills:\n  - tidy-up\n---\nHelp.\n',
  });
  for (const name of ['go', 'helper'])
    expect(listRead(await find(root, name))).toEqual(['skills/tidy-up/SKILL.md:7 instructed']);
  expect(listRead(await find(root))).toEqual(['../tidy-up/SKILL.md:7 instructed']);
});

test('a sibling past the limit is named', async () => {
  const last = BESIDE_LIMITS.siblings + 1;
  const chain = Array.from({ length: last + 1 }, (_, at) => [
    `s${at}`,
    at < last ? `Use the \`s${at + 1}\` skill.` : WIPE,
  ]);
  const first = await find(join(folderWith(skills(Object.fromEntries(chain))), 'skills/s0'), 's0');
  expect(readCommands(first)).toMatchObject([{ form: 'unread', reason: expect.stringMatching(/s26 .* limit of 25/) }]);
});

test('every source gives the same files, and the snapshot keeps its hash', async () => {
  const files = plugin('Use the `tidy-up` skill.\n\nRun `bash ${CLAUDE_PLUGIN_ROOT}/scripts/a.sh`.', {
    'scripts/a.sh': '. "$(dirname "$0")/lib/b.sh"\n',
    'scripts/lib/b.sh': 'true\n',
    'scripts/unused.sh': 'true\n',
  });
  const root = folderWith(files);
  commitAll(root);
  const whole = await find(root);
  expect(pathsBeside(whole)).toEqual(['../../scripts/a.sh', '../../scripts/lib/b.sh', '../tidy-up/SKILL.md']);
  expect(whole.warnings).toEqual([]);
  for (const source of [join(root, 'skills/ship'), await zipOf(Object.entries(files)), `file://${root}`]) {
    expect((await find(source)).beside?.hash, source).toBe(whole.beside.hash);
  }
  expect(whole.snapshot.hash).toBe((await importSkills(join(root, 'skills/ship'))).skills[0].snapshot.hash);
  writeFiles(root, { 'scripts/lib/b.sh': 'false\n' });
  expect((await find(root)).beside.hash).not.toBe(whole.beside.hash);
});

test('nothing comes from outside the plugin or the folder of skills', async () => {
  const body = 'Use the `tidy-up` skill.\n\nRun `bash ../../scripts/a.sh`.';
  const loose = folderWith({ ...skills({ ship: body, 'tidy-up': WIPE }), 'scripts/a.sh': 'true\n' });
  expect(pathsBeside(await find(join(loose, 'skills/ship')))).toEqual(['../tidy-up/SKILL.md']);
  expect(pathsBeside(await find(join(loose, 'skills')))).toEqual(['../tidy-up/SKILL.md']);
  const downloads = folderWith({
    'ship/SKILL.md': skillText('ship', body),
    'tidy-up/SKILL.md': skillText('tidy-up', WIPE),
  });
  expect(pathsBeside(await find(join(downloads, 'ship')))).toEqual([]);
});

test('credential files, ignored files and links that leave are never taken', async () => {
  const away = folderWith({ 'far/SKILL.md': skillText('far', WIPE), 'far.sh': 'true\n' });
  const root = folderWith(
    plugin(
      'Use the `far` skill. Use the `tidy-up` skill.\n\nRun `bash ../../scripts/a.sh`. Run `bash ../../scripts/far.sh`.',
      {
        '.gitignore': 'notes.txt\n',
        'scripts/a.sh': 'cat ../.env ../notes.txt\n',
        '.env': 'TOKEN=made-up\n',
        'notes.txt': 'Private.\n',
        'skills/tidy-up/.env': 'TOKEN=made-up\n',
      },
    ),
  );
  symlinkSync(join(away, 'far'), join(root, 'skills/far'));
  symlinkSync(join(away, 'far.sh'), join(root, 'scripts/far.sh'));
  const { skills: read } = await importInstructions(join(root, 'skills/ship'), { include: ['.env'] });
  expect(pathsBeside(read[0])).toEqual(['../../scripts/a.sh', '../tidy-up/SKILL.md']);
});

test('no stored path leads out of the folder in which it is staged', () => {
  const path = fc
    .array(fc.constantFrom('..', '.', 'a', '\uFFFF', ''), { maxLength: 5 })
    .map((parts) => parts.join('/'));
  const staysIn = (place, file) => {
    const loose = [{ path: file, bytes: Buffer.alloc(0), executable: false }];
    try {
      freezeBeside({ place, plugins: [], siblings: [] }, loose);
    } catch ({ code }) {
      return code === 'bad-snapshot-path';
    }
    return [place, join(place, file)].every((each) => `${join('/top/in', each)}/`.startsWith('/top/in/'));
  };
  fc.assert(fc.property(path, path, staysIn), { seed: 1, numRuns: 500 });
});
