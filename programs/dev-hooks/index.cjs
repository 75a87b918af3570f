'use strict';
const fs = require('node:fs');
const path = require('node:path');
const entry = process.argv[1] ?? '';
const notify = path.join(__dirname, '../../opt/libexec/notify');
let started = false;

const tell = (fields) => require('node:child_process').spawnSync(notify, fields, { stdio: 'ignore', timeout: 60000 });

exports.start = () => {
  if (started) return;
  started = true;
  const filtered = process.execArgv.some((flag) => /^--test-(only|(name|skip)-pattern)/.test(flag));
  tell(['start', path.resolve(entry), filtered ? 'some' : 'all']);
};

const named = /(^|\/)(tests?|test[-_][^/]*|[^/]*[-_.](test|spec))\.[cm]?[jt]s$/.test(entry);
if ((process.env.NODE_TEST_CONTEXT || named) && fs.existsSync(entry)) exports.start();
// Mocha runs every file in one process, and is often started by its path.
if (/\/node_modules\/(\.bin|mocha\/bin)\/_?mocha(\.js)?$/.test(entry)) {
  tell(['exec-in', process.cwd(), 'mocha', ...process.argv.slice(2)]);
}
