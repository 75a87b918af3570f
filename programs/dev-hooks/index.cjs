'use strict';
const fs = require('node:fs');
const path = require('node:path');
const entry = process.argv[1] ?? '';
const notify = path.join(__dirname, '../../opt/libexec/notify');
let started = false;

exports.start = () => {
  if (started) return;
  started = true;
  const filtered = process.execArgv.some((flag) => /^--test-(only|(name|skip)-pattern)/.test(flag));
  const fields = ['start', path.resolve(entry), filtered ? 'some' : 'all'];
  require('node:child_process').spawnSync(notify, fields, { stdio: 'ignore', timeout: 60000 });
};

const named = /(^|\/)(tests?|test[-_][^/]*|[^/]*[-_.](test|spec))\.[cm]?[jt]s$/.test(entry);
if ((process.env.NODE_TEST_CONTEXT || named) && fs.existsSync(entry)) exports.start();
