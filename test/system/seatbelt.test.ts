import { symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { Machine } from '../../src/system/machine/machine.ts';
import { findTools } from '../../src/system/machine/tools.ts';
import { seatbelt } from '../../src/system/sandbox/seatbelt.ts';
import { seatbeltProfile } from '../../src/system/sandbox/seatbelt-profile.ts';
import { folderWith } from '../support/files.ts';
import { LAX_SANDBOX_EXEC, outputOf } from './support.ts';

const NO_SECRETS = { hidden: [], private: [] };
const NOTHING = { mounts: [], expose: [], ports: [] };

/** The file rules for paths under `root`, in order, with their parameters filled in. */
function rulesUnder(root, { text, parameters }, filter = 'subpath') {
  return [...text.matchAll(/^\(([\w *-]+) \((\w+) \(param "P(\d+)"\)\)\)$/gm)]
    .filter((match) => match[2] === filter)
    .map(([, rule, , index]) => [rule, parameters[index].replace(`P${index}=`, '')])
    .filter(([, path]) => path.startsWith(root))
    .map(([rule, path]) => `${rule} .${path.slice(root.length)}`);
}

function laxMachine() {
  const sandbox = seatbelt(`${folderWith({ 'sandbox-exec': LAX_SANDBOX_EXEC })}/sandbox-exec`, NO_SECRETS);
  return new Machine({ sandbox, tools: findTools(), env: {} }, folderWith({ 'src/shop/a.txt': '' }), 'shop');
}

test('deeper rules come later, mounts are allowed at their real source, and a hidden path is never exposed', () => {
  const root = folderWith({
    'app/bin/tool': '',
    'store/machine/opt/a': '',
    'store/machine/work/a': '',
    'store/db': '',
  });
  symlinkSync(`${root}/store/machine/work`, `${root}/link`);
  const profile = seatbeltProfile(
    { hidden: [`${root}/store`], private: [`${root}/app`] },
    {
      ports: [],
      expose: [`${root}/app/bin`, `${root}/store/db`, root],
      mounts: [
        { source: `${root}/link`, target: `${root}/elsewhere`, writable: true },
        { source: `${root}/store/machine/opt`, target: '/opt', writable: false },
      ],
    },
  );
  expect(rulesUnder(root, profile)).toEqual([
    'allow file-read* .',
    'deny file-read* file-write* ./app',
    'deny file-read* file-write* ./store',
    'allow file-read* ./app/bin',
    'allow file-read* ./store/machine/opt',
    'allow file-read* file-write* ./store/machine/work',
  ]);
  expect(profile.text).toMatch(/^\(deny file-write\*\)$/m);
});

test.each(['a"b', 'a\\', 'a\\"b', '")) (allow default) ;', 'a\nb=c'])('the path %j stays text', (name) => {
  const profileFor = (file) => {
    const root = folderWith({ [file]: '' });
    return { root, ...seatbeltProfile({ hidden: [`${root}/${file}`], private: [] }, NOTHING) };
  };
  const profile = profileFor(name);
  expect(profile.text).toBe(profileFor('plain').text);
  expect(rulesUnder(profile.root, profile)).toEqual([`deny file-read* file-write* ./${name}`]);
});

test('the folders above the start can be listed, and nothing in them can be read', () => {
  const root = folderWith({ 'scratch/1/src/a': '', 'scratch/2/src/a': '' });
  const profile = seatbeltProfile({ hidden: [], private: [root] }, { ...NOTHING, cwd: `${root}/scratch/1` });
  expect(rulesUnder(root, profile)).toEqual(['deny file-read* file-write* .']);
  expect(rulesUnder(root, profile, 'literal')).toEqual(
    ['.', './scratch', './scratch/1'].map((path) => `allow file-read* ${path}`),
  );
  expect(rulesUnder('', profile, 'literal')).toContain(`allow file-read* .${dirname(root)}`);
  expect(profile.text.indexOf('(literal')).toBeGreaterThan(profile.text.lastIndexOf('(deny file-read*'));
});

test("xcrun's cache is the machine's own", async () => {
  const machine = laxMachine();
  expect(await outputOf(machine, 'echo "$xcrun_db"')).toBe(`${machine.path('tmp', 'xcrun_db')}\n`);
});

test('the network is closed unless asked', () => {
  expect(seatbeltProfile(NO_SECRETS, NOTHING).text).toMatch(/\(deny network\*\)$/);
  expect(seatbeltProfile(NO_SECRETS, { ...NOTHING, ports: 'all' }).text).toContain('(remote ip "*:*")');
});

test('a run opens only its proxy and its loopback endpoint', async () => {
  const machine = laxMachine();
  const script = 'echo "$http_proxy"; curl -sS http://other.test; echo "$PROFILE" | grep -o "remote ip [^)]*"';
  const output = await outputOf(machine, script, { network: { endpoints: ['http://127.0.0.1:8123/v1'] } });
  const [proxy, ...rest] = output.trim().split('\n');
  expect(rest).toEqual([
    'other.test:80 is not allowed on this network.',
    `remote ip "localhost:${new URL(proxy).port}"`,
    'remote ip "localhost:8123"',
  ]);
  expect([...machine.refusedHosts]).toEqual(['other.test:80']);
});
