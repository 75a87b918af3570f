import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import yazl from 'yazl';
import { importSkills } from '../../src/skills/import.ts';
import { folderWith } from '../support/files.ts';

export const skillText = (name, body = 'Do the thing.') =>
  `---\nname: ${name}\ndescription: Does a thing.\n---\n\n${body}\n`;
export const codesOf = (findings) => findings.map(({ code }) => code);
export const namesOf = ({ skills }) => skills.map(({ name }) => name);
export const pathsOf = (skill) => skill.snapshot.files.map(({ path }) => path);

/** Imports a skill in a folder named `demo`. */
export async function importDemo(text, files = {}) {
  const { skills, refused } = await importSkills(join(folderWith({ 'demo/SKILL.md': text, ...files }), 'demo'));
  return { skill: skills[0], refusal: refused[0] };
}

/** Entries are `[name, content, options]`. `edit` changes the finished bytes, for what yazl won't write. */
export async function zipOf(entries, edit = (bytes) => bytes, name = 'pack.zip') {
  const zip = new yazl.ZipFile();
  for (const [path, content, options] of entries) zip.addBuffer(Buffer.from(content), path, options);
  zip.end();
  const file = join(folderWith(), name);
  writeFileSync(file, edit(await buffer(zip.outputStream)));
  return file;
}

export function gitIn(cwd, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.test'];
  return execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function commitAll(root) {
  gitIn(root, 'init', '--initial-branch=main');
  gitIn(root, 'add', '.');
  gitIn(root, 'commit', '-m', 'Save');
  return gitIn(root, 'rev-parse', 'HEAD');
}
