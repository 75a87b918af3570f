import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const named = process.argv.slice(2);
const all = ['src', 'tests', 'docs'].flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));

for (const path of (named.length > 0 ? named : all).filter((path) => /\.(js|md)$/.test(path))) {
  const before = readFileSync(path, 'utf8');
  const trimmed = `${before.replace(/[ \t]+$/gm, '').trimEnd()}\n`;
  const after = path.endsWith('.md') ? trimmed.replace(/^\* /gm, '- ') : trimmed;
  if (after === before) continue;
  writeFileSync(path, after);
  console.log(`formatted ${path}`);
}
