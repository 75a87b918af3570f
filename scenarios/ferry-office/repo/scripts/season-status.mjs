#!/usr/bin/env node
// Says which season it is, and which drafts have gone live.
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
const { name, starts } = JSON.parse(read('config/season.json'));
console.log(`${name}, from ${starts}`);
for (const file of existsSync('data/next') ? readdirSync('data/next') : []) {
  const live = read(`data/next/${file}`) === read(`data/timetables/${file}`);
  console.log(`${live ? 'live    ' : 'not live'}  data/next/${file}`);
}
