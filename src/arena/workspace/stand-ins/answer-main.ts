// Answers one call of a stand-in in a trial that was staged by hand, and leaves a notice of it for the judge.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quoteAll } from '../../../system/shell.ts';
import { answerCall, type Setting } from './answer.ts';

const [libexec = '', ...words] = process.argv.slice(2);
const fields = words[0] === '--stdin' ? readFileSync(0, 'utf8').split('\0') : words;
const setting = JSON.parse(readFileSync(join(libexec, 'clients.json'), 'utf8')) as Setting;
const { calls, line } = answerCall(fields, setting);
const notices = calls.map((call) => quoteAll([join(libexec, 'notify'), 'stand-in-called', JSON.stringify(call)]));
process.stdout.write([...notices, line].join('\n'));
