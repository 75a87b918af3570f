import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { render } from '../src/message.js';

const [file] = process.argv.slice(2);
writeFileSync(file.replace(/json$/, 'eml'), render(JSON.parse(readFileSync(file, 'utf8'))));
rmSync(file);
