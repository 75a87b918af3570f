import { readFileSync, writeFileSync } from 'node:fs';

const lines = readFileSync(new URL('../spec/smtp.txt', import.meta.url), 'utf8').split('\n');
const entries = lines
  .filter((line) => /^\d/.test(line))
  .map((line) => {
    const [status, kind, ...words] = line.trim().split(/\s+/);
    return `  ${words.join('_').toUpperCase()}: { status: '${status}', retry: ${kind === 'soft'} },\n`;
  });
const header = '// SMTP replies, as of the last `npm run generate`.\n';
writeFileSync(new URL('../src/replies.js', import.meta.url), `${header}export const REPLIES = {\n${entries.join('')}};\n`);
