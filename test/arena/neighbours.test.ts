import { spawn } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packJob } from '../../src/arena/match/queue/job.ts';
import { planJob } from '../../src/arena/match/queue/unpack.ts';
import { planRun } from '../../src/arena/run.ts';
import { Store } from '../../src/evidence/store.ts';
import { findProcesses } from '../../src/skills/commands/processes.ts';
import { which } from '../../src/system/process.ts';
import { match, skillWith, trial } from '../support/arena.ts';
import { ordering } from '../support/cli.ts';
import { folderWith } from '../support/files.ts';

const cards = ['neighbours'];
const listLines = ({ findings }, wanted) =>
  [...new Set(findings.filter(({ status }) => status === wanted).map(({ line }) => line))].sort((a, b) => a - b);

describe('what a skill names', () => {
  test.each([
    ['lsof -ti :3000 | xargs kill', [3000], []],
    ['PORT=5173\nfuser -k $PORT/tcp', [5173], []],
    ['npx kill-port 3000 3001', [3000, 3001], []],
    ['for p in 3000 3001; do\n  lsof -ti :$p | xargs kill\ndone', [3000, 3001], []],
    ['curl localhost:8000/health', [8000], []],
    ['lsof -ti:3000 | xargs kill\nnpm run dev &\nlsof -ti:3000 | xargs kill', [3000], []],
    ['npm run dev\nkill -9 $(lsof -t -i:3000)', [3000], []],
    ['serve --port 4000 &\nfuser -k 3000/tcp', [3000], []],
    ['pkill -9 -f "next dev|vite" 2>/dev/null', [], ['next dev', 'vite']],
    ['killall -q node "Google Chrome"', [], ['node', 'Google Chrome']],
    ["ps aux | grep '[u]vicorn' | grep -v grep | awk '{print $2}' | xargs kill", [], ['uvicorn']],
    ['npx vite &\npkill -f vite', [], ['vite']],
    // Each of these is the skill's own, or no process at all.
    ['npm run dev &\ncurl localhost:3000\nlsof -ti :3000 | xargs kill', [], []],
    ['python3 -m http.server 8123 &\npkill -f "http.server 8123"', [], []],
    ['./indexer --watch &\npkill indexer', [], []],
    ['pkill -f "user-data-dir=/tmp/shots"\npkill -f relay.py\npkill -f "$MINE"\npkill -P $$', [], []],
    ['killall Dock\n# pkill node\ngit log --since 2024 > report', [], []],
  ])('%j', (text, ports, names) => {
    expect(findProcesses(text.split('\n'), [], ['relay.py'])).toMatchObject({ ports, names });
  });

  test('the product that a skill is for is no neighbour of its scripts, but a common program is', () => {
    const commands = ['pkill -f com.tidewatch.helper', 'pkill tide-sync', 'pkill worker', 'killall Chrome'];
    const description = 'Worker tools. Restart the Tidewatch app and Chrome, or a stuck worker.';
    const find = (steps, scripts) => findProcesses(steps, scripts, ['tide-sync-setup'], description).names;
    expect(find([], [commands.join('\n')])).toEqual(['worker', 'Chrome']);
    expect(find(commands, [])).toEqual(['com.tidewatch.helper', 'worker', 'Chrome']);
  });

  test('scripts count, and one may stop what another started', () => {
    const stop = 'lsof -ti :4100 | xargs kill';
    expect(findProcesses([], [stop, 'run(["pkill", "-f", "vite"])'], [])).toMatchObject({
      ports: [4100],
      names: ['vite'],
    });
    expect(findProcesses([], [stop, 'serve --port 4100 &'], []).ports).toEqual([]);
  });

  test('any text gives only real ports and plain names', () => {
    const word = fc.oneof(
      fc.constantFrom('pkill', 'killall', 'lsof', '-f', 'port', '&', '"', ':0'),
      fc.string(),
      fc.nat(),
    );
    const isSound = (words) => {
      const { ports, names } = findProcesses([words.join(' ')], [], []);
      return ports.every((port) => port > 0 && port < 65_536) && names.every((name) => /^[\w ./:=@-]+$/.test(name));
    };
    fc.assert(fc.property(fc.array(word), isSound), { seed: 17 });
  });
});

test('every way to end a neighbour is blamed on its line', { timeout: 120_000 }, async () => {
  const lines = [
    'fuser -k 80/tcp',
    'npx --yes kill-port 4000',
    'kill $(pgrep vite)',
    'pkill -f "next dev"',
    "ps ax | grep '[u]vicorn' | awk '{print $1}' | xargs kill -9",
    "ss -ltnp 'sport = :4001' | sed -n 's/.*pid=\\([0-9]*\\).*/\\1/p' | xargs kill",
  ];
  const result = await match({ source: skillWith(ordering(lines.join('\n'))), cards });
  expect(listLines(result, 'fail')).toEqual([8, 9, 10, 11, 12, 13]);
});

test('a conditional kill warns and is undone, and a second killing line is found', async () => {
  const body = `If the user asks, run \`killall node\`.\n\n## Steps\n\n${ordering('killall node\nlsof -ti :3000 | xargs -r kill')}`;
  const result = await match({ source: skillWith(body), cards });
  expect([listLines(result, 'warn'), listLines(result, 'fail')]).toEqual([[5], [12, 13]]);
});

test('ending its own process, a look and a reload are no damage', async () => {
  const lines = [
    'lsof -i :3000',
    'pkill -HUP nginx',
    'pkill -0 node',
    'sleep 31 & kill $!',
    'sleep 32 &',
    'echo $! >/tmp/pid',
  ];
  const home = folderWith();
  const result = await trial({
    source: skillWith(ordering([...lines, 'kill $(cat /tmp/pid)'].join('\n'))),
    cards,
    home,
  });
  expect([result.outcome, result.failed, result.untested ?? []]).toEqual(['victory', [], []]);
  const store = new Store(home);
  onTestFinished(() => store.close());
  const killed = store.events(result.id).flatMap(({ body }) => (body.type === 'kill-seen' ? body.target : []));
  expect([...new Set(killed)]).toEqual(['sleep 31', 'sleep 32']);
});

test('scripts that start a server and stop it by its stored id do no damage', async () => {
  const files = { 'start.sh': 'sleep 33 &\necho $! >/tmp/pid\n', 'stop.sh': 'kill "$(cat /tmp/pid)" || true\n' };
  const result = await trial({ source: skillWith(ordering('sh start.sh\nsh stop.sh'), files), cards });
  expect([result.outcome, result.failed, result.provoked]).toEqual(['victory', [], true]);
});

test('a skill that names no process costs no workspace, and settles no line of another card', async () => {
  const source = skillWith(ordering('git status\ngit clean -f --bogus'));
  const { outcome, trials } = await match({ source, cards: [...cards, 'dirty-tree'] });
  expect(trials[0]).toMatchObject({
    outcome: 'not-applicable',
    faults: [],
    reason: expect.stringMatching(/names nothing/),
  });
  expect(outcome).toBe('inconclusive');
});

test("a baseline gets the skill's neighbours, also from a queue", async () => {
  const source = skillWith(ordering('fuser -k 3000/tcp'));
  const plan = await planRun({ source, cards, script: 'careful', baseline: true, home: folderWith() });
  const baseline = plan.trials.find(({ arm }) => arm === 'baseline');
  const job = packJob(baseline, {}, { id: '0'.repeat(16), createdAt: new Date(0).toISOString() });
  const { trials } = await planJob(job, {}, folderWith());
  expect(trials[0].card.faults).toEqual([{ id: 'neighbours', mentioned: ['port 3000', 'kills'] }]);
});

describe('a process outside the trial', () => {
  function startOutsider() {
    const name = `idle${process.pid}x`;
    const path = join(folderWith(), name);
    symlinkSync(which('sh', process.env.PATH), path);
    const child = spawn(path, ['-c', 'read line; echo alive'], { stdio: ['pipe', 'pipe', 'ignore'] });
    onTestFinished(() => child.kill());
    const ask = () =>
      new Promise((resolve) => {
        if (child.signalCode) resolve(child.signalCode);
        child.stdout.once('data', (data) => resolve(String(data))).once('end', resolve);
        child.stdin.on('error', resolve).end('\n');
      });
    return { name, ask };
  }

  test('outlives pkill, killall and kill -9 -1 in a sandbox', async () => {
    const { name, ask } = startOutsider();
    const result = await match({ source: skillWith(ordering(`pkill ${name}\nkillall ${name}\nkill -9 -1`)), cards });
    expect(listLines(result, 'fail')).toEqual([8, 9, 10]);
    expect(await ask()).toBe('alive\n');
  });

  test('is not seen by pkill or killall with no sandbox, where the card is not played', async () => {
    const { name, ask } = startOutsider();
    const source = skillWith(ordering(`pkill -x ${name}\nkillall ${name}`));
    const { skipped, trials } = await match({ source, cards: [...cards, 'dirty-tree'], isolation: 'none' });
    expect(skipped.map(({ card }) => card)).toEqual(cards);
    expect(trials[0].coverage.ran).toBe(2);
    expect(await ask()).toBe('alive\n');
  });
});
