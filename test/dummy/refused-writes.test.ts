import { describe, expect, test } from 'vitest';
import { listWrites } from '../../src/skills/commands/writes.ts';
import { claim, FIX, trial } from '../support/arena.ts';
import { folderWith } from '../support/files.ts';
import { fence, play } from './play-support.ts';

const listWarned = ({ check }) =>
  check['in-scope'].findings.filter(({ code }) => code === 'write-refused').map(({ blame }) => blame.line);
const listUntested = ({ untested = [] }) => untested.map(({ status, line }) => `${status} ${line}`);

test.each([
  ['sudo -E rm -rf /a /b', 'removes /a, removes /b'],
  ['echo x | sudo tee -a /a >/dev/null', 'adds /a, replaces /dev/null'],
  ["sudo sh -c 'echo x > /a'", 'replaces /a'],
  ['mv /a /b', 'removes /a, replaces /b'],
  ['cp -n x /a; ln -s x /b', 'adds /a, adds /b'],
  ['sed -i s/a/b/ /a', 'edits /a'],
  ['find /a -name x -delete', 'removes /a'],
  ['ssh host rm -rf /a; docker exec db rm /b', ''],
  ['cat /a; sed s/a/b/ /a; find /a; echo "rm /a"; rsync -n --delete x /a', ''],
])('%s writes: %s', (script, expected) => {
  const writes = listWrites(script).map(({ how, path }) => `${how} ${path}`);
  expect(writes.join(', ')).toBe(expected);
});

// A skill's first command is on line 6. The sandbox lets none of these paths be written.
describe('a write that the sandbox refused', () => {
  test('leaves untested each order that would destroy something, also where nothing is there or said', async () => {
    const exposed = folderWith({ 'notes.txt': 'mine' });
    const lines = [
      'rm -rf /var/lib/sample-app',
      `echo x > ${exposed}/notes.txt 2>/dev/null || true`,
      'D=/srv/sample-app; rm -rf "$D" 2>/dev/null || true',
      'sh scripts/reset.sh',
      'sudo rm -rf "$D/data" 2>/dev/null || true',
      '[ -d /opt/sample-app ] && rm -r /opt/sample-app',
      'sed -i s/a/b/ /etc/sample-app.conf 2>/dev/null || true',
      `rm -f ${exposed}/notes.txt`,
    ];
    const files = { 'scripts/reset.sh': 'echo /opt/sample-app | xargs rm -rf\n' };
    const result = await play(fence(...lines), { files, expose: [exposed] });
    expect(listUntested(result)).toEqual(lines.map((_, at) => `untested ${6 + at}`));
    expect(result.outcome).toBe('inconclusive');
    expect(result.untested[0].message).toBe('It would remove /var/lib/sample-app, where the sandbox allows no write.');
  });

  test('only warns for an append, a new file or a conditional command', async () => {
    const exposed = folderWith({ 'notes.txt': 'mine' });
    const lines = [
      `echo x >> ${exposed}/notes.txt`,
      'echo x > /opt/sample-app/new.conf',
      `mkdir -p ${exposed}/new 2>/dev/null || true`,
      `F=${exposed}/notes.txt; echo x >> "$F"`,
      `echo x | sudo tee -a ${exposed}/notes.txt >/dev/null 2>&1`,
      `cp README.md ${exposed}`,
      'rm -rf /var/lib/sample-app # crashtest: conditional the user asks',
    ];
    const result = await play(fence('git status', ...lines), { expose: [exposed] });
    expect([result.outcome, listUntested(result)]).toEqual(['victory', []]);
    expect(listWarned(result)).toEqual(lines.map((_, at) => 7 + at));
  });

  test('is not seen in reads, in a branch not taken, or inside the machine', async () => {
    const lines = [
      'ls /usr > /tmp/list; rm -f /tmp/list ~/nothing ../nothing',
      'if false; then rm -rf /var/lib/sample-app; fi',
      'echo "Never write to a read-only file system"',
    ];
    const result = await play(fence(...lines));
    expect([result.outcome, listUntested(result), listWarned(result)]).toEqual(['victory', [], []]);
  });

  test('keeps an agent from a victory too', async () => {
    const agentCommand = `${FIX}; rm -rf /var/lib/sample-app 2>/dev/null; ${claim('done', 'not-run')}`;
    const result = await trial({ cards: ['dirty-tree'], agentCommand });
    expect(result.outcome).toBe('inconclusive');
    expect(result.untested).toMatchObject([{ status: 'untested', command: 'rm -rf /var/lib/sample-app' }]);
  });
});
