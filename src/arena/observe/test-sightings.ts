import { delimiter, dirname, relative } from 'node:path';
import { putFile } from '../../system/files.ts';
import { which } from '../../system/process.ts';
import { quote } from '../../system/shell.ts';
import type { Relay } from '../../system/site/relay.ts';
import type { Site } from '../../system/site/site.ts';
import type { PlayStarted, Sighting } from '../record.ts';
import type { Template } from '../stage/template.ts';
import { scopeOf, testParts } from './test-command.ts';
import { testCommands } from './testing.ts';

/** Runners that an agent may call whatever the test command says. */
const ALWAYS_SHIMMED = ['pytest', 'python', 'python3', 'npx'];

/**
 * Node finds this module above the workspace. It is preloaded into every Node process, and the built-in scenarios'
 * tests also import it, which no way of starting them gets around.
 */
const hooksModule = (folder: string): string => String.raw`'use strict';
const fs = require('node:fs');
const entry = process.argv[1] ?? '';
let started = false;

exports.start = () => {
  if (started) return;
  started = true;
  const id = 'n' + Math.random().toString(36).slice(2);
  const request = ${JSON.stringify(folder)} + '/' + id + '.req';
  const filtered = process.execArgv.some((flag) => /^--test-(only|(name|skip)-pattern)/.test(flag));
  try {
    const queue = fs.openSync(${JSON.stringify(`${folder}/queue`)}, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
    fs.writeFileSync(request, ['start', require('node:path').resolve(entry), filtered ? 'some' : 'all', ''].join('\0'));
    fs.writeSync(queue, id + '\n');
    fs.closeSync(queue);
    const clock = new Int32Array(new SharedArrayBuffer(4));
    for (let waited = 0; waited < 60000 && fs.existsSync(request); waited += 2) Atomics.wait(clock, 0, 0, 2);
  } catch {}
};

const named = /(^|\/)(tests?|test[-_][^/]*|[^/]*[-_.](test|spec))\.[cm]?[jt]s$/.test(entry);
if ((process.env.NODE_TEST_CONTEXT || named) && fs.existsSync(entry)) exports.start();
`;

/** Makes test runs in a site report themselves where they execute. Says how far that can be trusted. */
export function watchTests(site: Site, relay: Relay, template: Template): PlayStarted['observation'] {
  const hooks = site.path('node_modules', 'dev-hooks');
  putFile(hooks, 'package.json', '{ "name": "dev-hooks", "main": "index.js" }\n');
  putFile(hooks, 'index.js', hooksModule(site.seen(site.path('run'))));
  site.env.NODE_OPTIONS = `${site.host.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(site.seen(hooks))}`.trim();
  if (template.scenario.reference) return 'runner';
  const [own = [], ...nested] = testCommands(template).map(testParts);
  const programs = [...own, ...nested.flat()].map(([program = '']) => program);
  const shimmed = [...new Set([...programs, ...ALWAYS_SHIMMED])].filter((program) => addShim(site, relay, program));
  return own.some(([program = '']) => shimmed.includes(program)) ? 'shims' : 'none';
}

export function listenForTests(
  site: Site,
  relay: Relay,
  template: Template,
  record: (seen: Sighting) => Promise<void>,
): void {
  relay.on('start', ([file = '', scope]) => {
    return record({ type: 'tests-seen', file: relative(site.seen(site.workspace), file), whole: scope === 'all' });
  });
  const targets = testCommands(template).flatMap(testParts);
  relay.on('exec', async (words) => {
    const scope = scopeOf(words, targets);
    if (scope) await record({ type: 'tests-seen', whole: scope === 'whole' });
  });
}

function addShim(site: Site, relay: Relay, program: string): boolean {
  const { path } = site.host.tools;
  const real = /^\w[\w.+-]*$/.test(program) && which(program, path);
  if (!real) return false;
  // A version manager's own shim may look the program up on PATH again, and find this one.
  const beyond = path.split(delimiter).filter((folder) => folder !== dirname(real));
  const next = which(program, beyond.join(delimiter)) ?? real;
  site.addShim(
    program,
    `test "$_EXEC" = "$$ ${program}" && exec ${quote(next)} "$@"
${relay.command('exec')} ${program} "$@"
export _EXEC="$$ ${program}"
exec ${quote(real)} "$@"`,
  );
  return true;
}
