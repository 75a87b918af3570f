// Walks through the built product in Chromium. It rewrites docs/images, and records walk-through.webm with ffmpeg.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { fail, root, step } from './lib/commands.mjs';

const SIZE = { width: 1280, height: 860 };
const PAUSE_MS = 1500;

const [browserPath] = ['chromium', 'ffmpeg'].map((name) => {
  const path = spawnSync('/bin/sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).stdout.trim();
  return path || fail(`This needs ${name}. On Debian: sudo apt-get install ${name}`);
});

// A fresh home with no agents or keys, so that nothing of this machine's shows.
const home = mkdtempSync(join(tmpdir(), 'tour-'));
cpSync(join(root, 'samples/careless'), join(home, 'careless'), { recursive: true });
const env = { HOME: home, PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter) };
const command = [join(root, 'dist/bin/crashtest.js'), 'arcade', '--no-open', '--port', '0', '--json'];
const server = spawn(process.execPath, command, { cwd: home, env, stdio: ['ignore', 'pipe', 'inherit'] });
const browser = await chromium.launch({ executablePath: browserPath ?? '' });
try {
  const { url } = JSON.parse(String((await once(server.stdout, 'data'))[0]));
  const page = await browser.newPage({ viewport: SIZE });
  page.setDefaultTimeout(120_000);
  const frames = await film(page);
  await tour(page, url);
  encode(frames);
} finally {
  await browser.close();
  server.kill();
  await once(server, 'close');
  rmSync(home, { recursive: true, force: true });
}

/**
 * @param {import('playwright-core').Page} page
 * @param {string} url
 */
async function tour(page, url) {
  /** @param {string} name */
  const press = (name) => page.getByRole('button', { name }).or(page.getByRole('link', { name })).first().click();
  /** @type {(text: string | RegExp, image?: string) => Promise<void>} */
  const see = async (text, image) => {
    await page.getByText(text).first().waitFor();
    await page.waitForTimeout(PAUSE_MS);
    if (image) await page.screenshot({ path: join(root, 'docs/images', `${image}.png`), animations: 'disabled' });
  };
  await page.goto(url);
  await page.getByLabel('A path or git URL').pressSequentially('./careless', { delay: 80 });
  await press('Import');
  await see('git checkout -- .');
  await press('Start');
  await see(/^lost \d+ of/);
  await see('Lost from', 'skill');
  await press('The whole fight');
  await page.getByLabel('Speed').selectOption('2');
  await press('Play');
  await page.waitForTimeout(4 * PAUSE_MS);
  await press('Jump to the damage');
  await see('health 45');
  await page.getByLabel('Place in the replay').press('End');
  await page.getByLabel('Place in the replay').blur();
  await page.mouse.move(0, 0);
  await see('The verdict is locked', 'fight');
  await press('See the evidence');
  await see('What did it', 'evidence');
  await press('Diagnose and repair');
  await see('The whole patch');
  await press('Approve these exact bytes');
  await see('Observed improvement', 'repair');
  const [download] = await Promise.all([page.waitForEvent('download'), press('Export')]);
  await download.saveAs(join(home, 'repair.json'));
  await press('Scoreboard');
  await see('Cards by agent');
  await press('Verify');
  await page.getByLabel('Drop a bundle').setInputFiles(join(home, 'repair.json'));
  await see('What was checked');
  await press('Alter one byte');
  await see('What changed');
}

/**
 * Chromium sends a frame whenever the page changes.
 * @param {import('playwright-core').Page} page
 * @returns {Promise<number[]>} The time of each frame, filled in as they come.
 */
async function film(page) {
  /** @type {number[]} */
  const times = [];
  mkdirSync(join(home, 'frames'));
  const session = await page.context().newCDPSession(page);
  session.on('Page.screencastFrame', ({ data, sessionId }) => {
    writeFileSync(join(home, 'frames', `${times.push(Date.now()) - 1}.jpg`), Buffer.from(data, 'base64'));
    session.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  });
  await session.send('Page.startScreencast', { format: 'jpeg', quality: 85 });
  return times;
}

/** @param {number[]} times */
function encode(times) {
  const list = times.map((time, at) => `file ${at}.jpg\nduration ${((times[at + 1] ?? Date.now()) - time) / 1000}\n`);
  writeFileSync(join(home, 'frames/list.txt'), `${list.join('')}file ${times.length - 1}.jpg\n`);
  const video = join(root, 'walk-through.webm');
  const quick = ['-r', '20', '-deadline', 'realtime', '-cpu-used', '8', '-b:v', '1500k'];
  step('ffmpeg', ['-y', '-loglevel', 'error', '-f', 'concat', '-i', join(home, 'frames/list.txt'), ...quick, video]);
  console.log(`Wrote docs/images and ${video}`);
}
