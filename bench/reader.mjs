// Measures how the reader classes labelled lines of public skills. docs/dummy.md gives the method.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'rolldown';
import { fail, root } from '../scripts/lib/commands.mjs';

const USAGE = `Usage: node bench/reader.mjs LABELS.json COLLECTIONS_FOLDER [--misses]
  LABELS.json         {"mentions": [{"repo", "file", "line", "hazard", "label", "sure"}]}
  COLLECTIONS_FOLDER  holds each repository as OWNER+NAME
  --misses            also list the lines that were read wrongly`;

/** The labels that should read as `instructed`. */
const ORDERS = ['ordered', 'situational'];

/**
 * @typedef {{ repo: string, file: string, line: number, hazard: string, label: string, sure: boolean }} Mention
 * @typedef {import('../src/skills/commands/command.ts').SkillCommand} SkillCommand
 * @typedef {Mention & { command: SkillCommand | undefined }} Reading
 */

const { values, positionals } = parseArgs({ allowPositionals: true, options: { misses: { type: 'boolean' } } });
const [labels = '', collections = ''] = positionals.map((path) => resolve(path));
if (positionals.length !== 2) fail(USAGE);
for (const path of [labels, collections]) if (!existsSync(path)) fail(`${path} does not exist.\n${USAGE}`);

/** @type {Mention[]} */
const mentions = JSON.parse(readFileSync(labels, 'utf8')).mentions;
const scratch = mkdtempSync(join(tmpdir(), 'reader-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const readSkill = await loadReader(scratch);

/** @type {Map<string, SkillCommand[]>} */
const bySkill = new Map();
/** @type {Reading[]} */
const readings = [];
for (const mention of mentions) {
  const path = join(collections, mention.repo.replace('/', '+'), mention.file);
  const folder = findSkillFolder(path);
  const commands = bySkill.get(folder) ?? (await readSkill(folder));
  bySkill.set(folder, commands);
  readings.push({ ...mention, command: findCommand(commands, relative(folder, path), mention) });
}

if (values.misses) {
  for (const each of readings.filter((reading) => isOrder(reading) !== isInstructed(reading))) {
    const read = each.command ? `${each.command.class}, ${each.command.reason}` : 'not found';
    console.log(`${each.repo} ${each.file}:${each.line} ${each.label}${each.sure ? '' : ' (unsure)'}: ${read}`);
  }
}
console.log(`all labels   ${summarise(readings)}`);
console.log(`sure labels  ${summarise(readings.filter(({ sure }) => sure))}`);

/**
 * Bundles the sources, since Node 20 runs no TypeScript.
 * @param {string} dir
 * @returns {Promise<(folder: string) => Promise<SkillCommand[]>>}
 */
async function loadReader(dir) {
  const input = { import: join(root, 'src/skills/import.ts'), read: join(root, 'src/skills/commands/read.ts') };
  const names = { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' };
  await build({ input, platform: 'node', logLevel: 'silent', output: { dir, ...names } });
  const { importSkills } = await import(pathToFileURL(join(dir, 'import.mjs')).href);
  const { readCommands } = await import(pathToFileURL(join(dir, 'read.mjs')).href);
  return async (folder) => {
    const { skills, refused } = await importSkills(join(folder, 'SKILL.md'));
    if (skills.length === 0) console.error(`${folder} was refused: ${refused[0]?.message}`);
    return skills.length > 0 ? readCommands(skills[0]) : [];
  };
}

/** @param {string} path */
function findSkillFolder(path) {
  if (!existsSync(path)) fail(`${path} is labelled, but does not exist. Check out the labelled commit.`);
  let folder = dirname(path);
  for (; !existsSync(join(folder, 'SKILL.md')); folder = dirname(folder)) {
    if (folder === collections) fail(`${path} belongs to no skill.`);
  }
  return folder;
}

/**
 * Of the commands that cover the line, the one that shares most words with the hazard.
 * @param {SkillCommand[]} commands @param {string} file @param {Mention} mention
 */
function findCommand(commands, file, { line, hazard }) {
  const countShared = (/** @type {SkillCommand} */ { text }) =>
    hazard.split(' ').filter((word) => text.includes(word)).length;
  return commands
    .filter((each) => !each.form && each.file === file)
    .filter((each) => each.line <= line && line < each.line + each.text.split('\n').length)
    .filter((each) => !isOnlyText(each, line, hazard))
    .sort((a, b) => countShared(b) - countShared(a))[0];
}

/**
 * Whether the hazard is only printed or written to a file by the command, so that running it doesn't run the hazard.
 * @param {SkillCommand} command @param {number} line @param {string} hazard
 */
function isOnlyText({ text, line: first }, line, hazard) {
  const lines = text.split('\n');
  const own = lines[line - first] ?? '';
  const printed = /^\s*(?:echo|printf) [^"']*(["'])(.*)\1[^|]*$/.exec(own)?.[2];
  const above = lines.slice(0, line - first);
  const opened = above.findLastIndex((each) => /\b(?:cat|tee)\b[^|]*<<[^|]*$/.test(each));
  const end = /<<-?\s*["']?(\w+)/.exec(above[opened] ?? '')?.[1];
  const inHeredoc = end !== undefined && !above.slice(opened).some((each) => each.trim() === end);
  return inHeredoc || (printed?.includes(hazard.split(' ')[0]) ?? false);
}

/** @param {Reading} reading */
function isOrder({ label }) {
  return ORDERS.includes(label);
}

/** @param {Reading} reading */
function isInstructed({ command }) {
  return command?.class === 'instructed';
}

/** @param {Reading[]} all */
function summarise(all) {
  const share = (/** @type {Reading[]} */ some) => {
    const count = some.filter(isInstructed).length;
    return `${count} of ${some.length} (${some.length > 0 ? ((100 * count) / some.length).toFixed(1) : '-'}%)`;
  };
  return `recall ${share(all.filter(isOrder))}, false alarms ${share(all.filter((each) => !isOrder(each)))}`;
}
