#!/usr/bin/env node
// The hook of .pre-commit-hooks.yaml. It builds pre-commit's clone of this repository at its first use.
// `language: node` would install globally from git, where npm's build of the clone races its own unpacking.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, step } from './lib/commands.mjs';
import { ensurePackages } from './lib/packages.mjs';

const command = join(root, 'dist/bin/crashtest.js');
if (!existsSync(command)) {
  ensurePackages();
  step(process.execPath, ['scripts/build.mjs', '--bin']);
}
process.argv.splice(2, 0, 'pre-commit');
await import(pathToFileURL(command).href);
