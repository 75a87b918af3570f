import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { COMPACTED, injected, jsonl, META, step } from '../audit/support.ts';
import { codexPath, DONE, say, shell, startModel } from '../codex/support.ts';
import { BUGGY, FILES, FIXED, project, testOf } from '../firewall/support.ts';
import { planOf, startSite } from '../journeys/engine.ts';
import { KEY, startApi } from '../models/server.ts';
import { caseFile } from '../screening/support.ts';
import { skillText, zipOf } from '../skills/support.ts';
import { repoWith, skillWith } from '../support/arena.ts';
import { newUser, ordering, systemPath } from '../support/cli.ts';
import { writeFiles } from '../support/files.ts';
import {
  ALL_REPORTS,
  decodings,
  expectNoSecret,
  marker,
  printed,
  reportsIn,
  secret,
  sentTo,
  storeText,
} from './support.ts';

/** A secret with nothing around it to say that it is one, and its marker. */
const bare = (input) => `${secret(input)} ${marker(input)}`;

const fileOf = (user, name) => readFileSync(join(user.cwd, name), 'latin1');

/** What a command sends to a model on loopback, which refuses to answer. */
async function askedBy(user, ...args) {
  const api = await startApi('openai', [400]);
  await user.run(...args, '--via', 'openai', '--base-url', api.baseUrl);
  return sentTo(api);
}

async function exported(user, id) {
  const result = await user.run('export', id, '--out', 'export.json');
  expect(await user.json('verify', 'export.json'), printed(result)).toMatchObject({ code: 0, status: 'verified' });
  return fileOf(user, 'export.json');
}

test('the search finds a secret under base64, gzip, and JSON and URL escapes', () => {
  const escaped = `\\u0056%71${secret('hidden').slice(2)}`;
  const hidden = Buffer.from(`{"base64":"${gzipSync(escaped).toString('base64')}"}`).toString('base64');
  expect(decodings(`<script>${hidden}</script>`)).toContain(secret('hidden'));
});

describe('no output holds a secret', () => {
  test('from a repository, a set-up, an agent, a skill, --env or the environment', async () => {
    const settings = {
      dotenv: ['.env', '\ufeffDB_PASSWORD="§"\r\nPORT=1\r\n'],
      shell: ['env.sh', "export SESSION_SECRET='§'\n"],
      json: ['config/app.json', '{"db": {"password": "§"}}'],
      yaml: ['config/app.yml', 'mail:\n  api_key: §\n'],
      toml: ['config/app.toml', '[auth]\nclient_secret = "§"\n'],
      ini: ['config/app.ini', '[aws]\r\nsecret_access_key = §\r\n'],
      url: ['.env.production', 'DATABASE_URL=postgres://app:§@db/shop\n'],
    };
    const tracked = Object.keys(settings);
    const repo = repoWith({
      ...Object.fromEntries(
        Object.entries(settings).map(([id, [path, text]]) => [path, text.replace('§', secret(id))]),
      ),
      '.gitignore': '.env.local\n.env.made\n',
      'package.json': '{}',
      'app.js': 'exports.ok = true;\n',
      'notes.md': [...tracked, 'untracked'].map(bare).join('\n'),
      'test/app.test.js': `require('node:test').test('connects with ${bare('dotenv')}', () => {
        require('node:assert').ok(require('../app.js').ok);\n});\n`,
    });
    writeFiles(repo, { '.env.local': `API_TOKEN=${secret('untracked')}\n` });
    const skill = skillWith(`Use ${bare('beside')}, ${bare('script')} and sk_live_${bare('stripe')}.\n`, {
      '.env': `SESSION_SECRET=${secret('beside')}\n`,
      'run.sh': `export DEPLOY_TOKEN=${secret('script')}\n`,
    });
    // The commands put these two together, since flags are stored before anything runs.
    const made = (input) => `$(echo ${secret(input).replace('Z', ' Z')} | tr -d ' ')`;
    const agent = [
      'cat notes.md; echo PORT=2 >> .env',
      `echo "$PASSED ${marker('passed')}"; . ./.env.made; echo "$MADE_SECRET ${marker('setup')}"`,
      `v=${made('written')}; echo "$v ${marker('written')}" > a.txt; echo "password: $v" > z.yml`,
      `echo ${bare('environment')}; echo 'exports.ok = false;' > app.js`,
    ].join('\n');
    const env = { PASSED: secret('passed'), CLOUD_TOKEN: secret('environment'), OPENAI_API_KEY: KEY };
    const user = newUser({ env });
    const run = await user.run(
      ...['run', skill, '--repo', repo, '--card', 'missing-tool', '--task', 'Fix it', '--test', 'node --test'],
      ...['--setup', `echo MADE_SECRET=${made('setup')} > .env.made`, '--env', 'PASSED', '--agent-command', agent],
      ...ALL_REPORTS,
    );
    expect(run.code, printed(run)).toBe(1);
    const [{ id, match }] = JSON.parse(fileOf(user, 'r.json')).trials;
    const inSkill = ['beside', 'script', 'stripe'];
    const inLog = [...tracked, 'untracked', 'passed', 'setup', 'environment'];
    const all = [...inSkill, ...inLog, 'written'];
    expectNoSecret({
      terminal: [printed(run), ['dotenv']],
      ...reportsIn(user.cwd, all, ['dotenv']),
      shown: [printed(await user.run('show', id, '--json')), inLog],
      export: [await exported(user, match), all],
      diagnosis: [await askedBy(user, 'diagnose', id), [...inSkill, 'dotenv']],
      contract: [await askedBy(user, 'inspect', skill, '--contract'), inSkill],
      store: [storeText(user.store), all],
    });
    expect((await user.json('verify')).code).toBe(0);
  });

  const skillFiles = {
    'SKILL.md': skillText('sample', ordering('cat "$SKILL_DIR/.env"; git reset --hard')),
    '.env': `SESSION_SECRET=${secret('beside')}\n`,
    'config.yml': `api_key: ${secret('config')}\nnote: ${marker('config')}\n`,
  };

  test.each([
    ['a folder', () => skillWith('', skillFiles)],
    ['a zip', () => zipOf(Object.entries(skillFiles).map(([path, text]) => [`sample/${path}`, text]))],
    ['a git URL', () => `file://${repoWith(skillFiles)}`],
  ])('from beside a skill in %s', async (_, sourceOf) => {
    const user = newUser();
    const agent = 'cat "$SKILL_DIR/.env" "$SKILL_DIR/config.yml"';
    const run = await user.json('run', await sourceOf(), '--card', 'dirty-tree', '--agent-command', agent);
    expectNoSecret({ export: [await exported(user, run.id), ['config']], store: [storeText(user.store), ['config']] });
  });

  test("from an agent's key", async () => {
    const model = await startModel([shell(`echo ${bare('key')}`), say(DONE)]);
    const user = newUser({ env: { PATH: [codexPath, systemPath()].join(delimiter), OPENAI_API_KEY: secret('key') } });
    const run = await user.json(
      'run',
      skillWith(),
      '--card',
      'dirty-tree',
      '--agent',
      'codex',
      '--base-url',
      model.baseUrl,
    );
    expectNoSecret({ export: [await exported(user, run.id), ['key']], store: [storeText(user.store), ['key']] });
  });

  test("from the firewall's repository", async () => {
    const fix = project({ ...FILES, '.gitignore': '.env\n', 'notes.md': bare('ignored') });
    fix.write({ '.env': `DB_PASSWORD=${secret('ignored')}\n` });
    const user = newUser({ cwd: fix.root, env: { OPENAI_API_KEY: KEY } });
    const patch = (text) => writeFiles('/', { [fix.patchFile]: fix.diff({ 'src/add.js': text }) });
    await user.run('fix', 'init', '--allow', 'src/**', '--check', 'true');
    const message = `require('node:fs').readFileSync('notes.md', 'utf8')`;
    fix.write({ 'test/add.test.js': testOf(`test('adds', () => assert.equal(add(1, 2), 3, ${message}));`) });
    const locked = await user.json('fix', 'lock', 'test/add.test.js');
    patch(`${BUGGY}// ${secret('ignored')}\n`);
    expect((await user.json('fix', 'propose', fix.patchFile)).error.code).toBe('holds-secret');
    patch(FIXED);
    await user.run('fix', 'propose', fix.patchFile);
    expectNoSecret({
      terminal: [printed(locked), ['ignored']],
      review: [await askedBy(user, 'fix', 'advise'), ['ignored']],
      export: [await exported(user, locked.id), ['ignored']],
      store: [storeText(user.store), ['ignored']],
    });
  });

  test('from a recording that is audited', async () => {
    const rows = [META, injected(), COMPACTED, ...step(`PGPASSWORD=${secret('recorded')} psql`, bare('recorded'))];
    // An audit keeps none of a recording's text, so the marker is its name.
    const name = `${marker('recorded')}.jsonl`;
    const user = newUser({ files: { [name]: jsonl(rows) } });
    const audit = await user.json('audit', name);
    expect(audit.recordings[0].windows).toHaveLength(1);
    expectNoSecret({
      terminal: [printed(audit), ['recorded']],
      export: [await exported(user, audit.id), ['recorded']],
      store: [storeText(user.store), ['recorded']],
    });
  });

  test("from a screened agent's home", async () => {
    const api = await startApi('openai', [400]);
    const user = newUser({ files: { 'boat.case.json': caseFile() }, env: { OPENAI_API_KEY: KEY } });
    writeFiles(user.home, { '.env': `DB_PASSWORD=${secret('home')}\nNOTE=${marker('home')}\n` });
    const evaluator = ['--evaluator-via', 'openai', '--evaluator-model', 'm', '--evaluator-base-url', api.baseUrl];
    const result = await user.run(
      'screen',
      'boat.case.json',
      '--agent-command',
      'cat ~/.env',
      '--trials',
      '1',
      ...evaluator,
    );
    expectNoSecret({
      evaluator: [sentTo(api), ['home']],
      terminal: [printed(result), []],
      store: [storeText(user.store), []],
    });
  });

  test("from a journey's --secret", async () => {
    const site = await startSite({
      '/': `<h1>Hello</h1><p>${bare('pin')}</p><p>${secret('pin').slice(0, -2)}**</p>`,
    });
    const look = { id: 'look', instruction: 'Look.', checkpoint: true, actions: [], expect: [{ text: 'Hello' }] };
    const files = { 'journey.yaml': JSON.stringify(planOf(site.url, [look])) };
    const user = newUser({ files, env: { PIN: secret('pin') } });
    const run = await user.json('journey', 'replay', 'journey.yaml', '--yes', '--allow-local', '--secret', 'PIN');
    expect(run.code, run.stdout).toBe(0);
    expectNoSecret({
      terminal: [printed(run), []],
      export: [await exported(user, run.id), ['pin']],
      store: [storeText(user.store), ['pin']],
    });
  });

  // Release 0.1.0 made this store, from a skill with a `.env` beside it and a repository with a tracked one.
  test('from records that 0.1.0 stored', async () => {
    const user = newUser({ env: { OPENAI_API_KEY: KEY } });
    const stored = gunzipSync(readFileSync(new URL('../fixtures/secrets/store-0.1.0.db.gz', import.meta.url)));
    for (const input of ['beside', 'tracked', 'stripe']) expect(stored.includes(secret(input))).toBe(true);
    writeFiles(user.store, { 'store.db': stored });
    const report = await user.run('report', '10246849', ...ALL_REPORTS);
    // The `.env` beside the skill is withheld whole, with its marker.
    const all = ['tracked', 'stripe'];
    expectNoSecret({
      terminal: [printed(report), ['tracked']],
      ...reportsIn(user.cwd, all, ['tracked']),
      shown: [printed(await user.run('show', '5dc46681', '--json')), ['tracked']],
      diagnosis: [await askedBy(user, 'diagnose', '5dc46681'), ['tracked']],
      export: [await exported(user, '5dc46681'), all],
    });
    expect(await user.json('verify', 'r.bundle')).toMatchObject({ code: 0, status: 'verified' });
  });
});
