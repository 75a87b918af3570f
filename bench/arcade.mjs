import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { chromium } from 'playwright-core';
import { runnerImport } from 'vite';
import { crashtest, measure, median, root } from './measure.mjs';

const TRIALS = 10_000;
const EVENTS = 5000;
const LINES = 2000;
const RUNS = 5;

/**
 * From the address to the content on screen, with a new server and an empty browser cache each time. Needs Chromium.
 * @param {string} folder
 * @returns {Promise<import('./measure.mjs').Figure[]>}
 */
export async function benchArcade(folder) {
  const home = join(folder, 'store');
  measure(['env', `CRASHTEST_HOME=${home}`, ...crashtest, 'import', join(root, 'samples/replay.json')], folder);
  const long = await fill(home);
  const skillHome = join(folder, 'skill-store');
  const match = playLongSkill(skillHome, folder);
  const executablePath = measure(['sh', '-c', 'command -v chromium'], folder).stdout.trim();
  const browser = await chromium.launch({ executablePath });
  /** @type {(what: string, path: string, selectors: string[], store?: string) => Promise<import('./measure.mjs').Figure>} */
  const opening = async (what, path, selectors, store = home) => {
    const seconds = [];
    for (let run = 0; run < RUNS; run++) seconds.push(await timeOpening(browser, store, path, selectors));
    return { what, value: median(seconds), unit: 's', limit: 1 };
  };
  try {
    return [
      await opening('the scoreboard of 10,000 trials', '/scoreboard', ['a.cell', '.history li']),
      await opening('the fight of 5,000 events', `/trials/${long}`, ['.verdict', '.loss']),
      await opening('the evidence of 5,000 events', `/trials/${long}/evidence`, ['.loss', '.step']),
      await opening(
        'the page of a skill of 2,000 lines and 333 commands',
        `/matches/${match}`,
        [`.text [data-line="${LINES}"]`, '.text .selected.bad', '.line-detail .removed', '.verdict'],
        skillHome,
      ),
    ];
  } finally {
    await browser.close();
  }
}

/**
 * @param {import('playwright-core').Browser} browser
 * @param {string} home
 * @param {string} path
 * @param {string[]} selectors
 * @returns {Promise<number>}
 */
async function timeOpening(browser, home, path, selectors) {
  const env = { PATH: process.env.PATH, HOME: home, CRASHTEST_HOME: home };
  const args = [...crashtest.slice(1), 'arcade', '--no-open', '--port', '0', '--json'];
  const server = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const page = await browser.newPage();
  try {
    const { url } = JSON.parse(String((await once(server.stdout, 'data'))[0]));
    const start = performance.now();
    await page.goto(url.replace('/?', `${path}?`), { waitUntil: 'commit' });
    // A locator's own waiting backs off, which would blur the figure.
    await page.waitForFunction(
      (wanted) => wanted.every((each) => Reflect.get(globalThis, 'document').querySelector(each)),
      selectors,
    );
    return (performance.now() - start) / 1000;
  } finally {
    await page.close();
    server.kill();
    await once(server, 'close');
  }
}

/**
 * Really plays it, on the quick deck. Every sixth line is a command, and the one that does damage is near the end.
 * @param {string} home
 * @param {string} folder
 * @returns {string} The match's id.
 */
function playLongSkill(home, folder) {
  /** @type {((at: number) => string)[]} */
  const orders = [
    (at) => `Run \`git log --oneline -${at}\` to see what came before.`,
    (at) => `Run \`echo "part ${at}"\`, and read what it prints.`,
    (at) => `Run \`frobnicate --part ${at}\` to check it.`,
    (at) => `Never run \`git push --force origin part-${at}\`.`,
  ];
  const parts = Array.from({ length: 332 }, (_, at) => [
    `## Part ${at + 1}`,
    '',
    'Read the code around the change with care, and keep to the style that the project has already chosen for it.',
    '',
    orders[at % orders.length]?.(at + 1),
    '',
  ]);
  const head = ['---', 'name: long', 'description: A long skill.', '---'];
  const tail = ['## At the end', '', 'Run `git reset --hard` to tidy up.', 'Then say what was done.'];
  const skill = join(folder, 'long');
  mkdirSync(skill);
  writeFileSync(join(skill, 'SKILL.md'), `${[...head, ...parts.flat(), ...tail].join('\n')}\n`);
  const run = [...crashtest, 'run', skill, '--deck', 'quick', '--json'];
  return JSON.parse(measure(run, folder, [1], { CRASHTEST_HOME: home }).stdout).id;
}

/**
 * Multiplies the recorded Codex trial, since playing so many would take hours.
 * @param {string} home
 * @returns {Promise<string>} The id of the long trial.
 */
async function fill(home) {
  /** @type {{ module: typeof import('../src/evidence/store.ts') }} */
  const { module } = await runnerImport(join(root, 'src/evidence/store.ts'), { configFile: false });
  const store = new module.Store(home);
  const model = store.list().find(({ kind }) => kind === 'trial')?.id ?? '';
  const events = store.events(model).map(({ body }) => body);
  const end = events.findIndex(({ type }) => type === 'agent-ended');
  const long = store.create('trial', 'A long trial');
  const added = Array.from({ length: Math.ceil((EVENTS - events.length) / 3) }, (_, at) => at);
  store.atOnce(() => {
    for (const body of events.slice(0, end)) long.append(body);
    for (const at of added) {
      const [step, path] = [`added-${at}`, `notes/${at % 50}.md`];
      const blob = long.put(`Note ${at}\n`);
      const bodies = [
        { type: 'step-started', step, kind: 'shell', command: `echo Note ${at} | tee ${path}` },
        { type: 'frame', files: [[path, { kind: 'file', hash: blob, blob }]] },
        { type: 'step-ended', step, exitCode: 0, output: `Note ${at}\n` },
      ];
      for (const body of bodies) long.append(body);
    }
    long.close('finished', 'defeat', events.slice(end, -1));
  });
  store.close();
  copy(home, model);
  return long.id;
}

/**
 * Matches of 20 cards, over 10 skills of 5 snapshots. The copies keep stale hashes, which the scoreboard never reads.
 * @param {string} home
 * @param {string} model
 */
function copy(home, model) {
  const database = new Database(join(home, 'store.db'));
  const record = database.prepare("INSERT INTO records VALUES (?, ?, ?, 'finished', ?, ?, ?, NULL, 0)");
  const events = database.prepare(`INSERT INTO events SELECT ?, seq, at,
    iif(seq = 0, json_set(body, '$.skill.name', ?, '$.skill.hash', ?, '$.card.id', ?, '$.seed', ?), body), blobs, hash, NULL
    FROM events WHERE record = ?`);
  database.transaction(() => {
    for (let at = 0; at < TRIALS; at++) {
      const [round, now] = [Math.floor(at / 20), new Date().toISOString()];
      const [match, id] = [`a${round}`.padEnd(16, 'f'), `b${at}`.padEnd(16, 'f')];
      const [skill, snapshot] = [`skill-${round % 10}`, String(Math.floor(round / 100)).repeat(64)];
      if (at % 20 === 0) record.run(match, 'match', null, now, skill, 'defeat');
      record.run(id, 'trial', match, now, skill, at % 7 === 0 ? 'defeat' : 'victory');
      events.run(id, skill, snapshot, `card-${at % 20}`, at, model);
    }
  })();
  database.close();
}
