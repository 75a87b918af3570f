// `npm test`: sets up what the tests need, then lints, checks types, builds and tests. Arguments go to Vitest.
import { join } from 'node:path';
import { exitCodeOf, root, scriptOf, step } from './lib/commands.mjs';
import { ensurePackages } from './lib/packages.mjs';
import { ensurePrograms } from './lib/programs.mjs';

ensurePrograms();
ensurePackages();
ensurePackages(join(root, 'test/agents'));

step(process.execPath, [scriptOf('@biomejs/biome', 'biome'), 'check', '--error-on-warnings', '.']);
for (const project of ['.', 'web']) step(process.execPath, [scriptOf('typescript', 'tsc'), '--project', project]);
step(process.execPath, ['scripts/build.mjs']);

process.exitCode = exitCodeOf(process.execPath, [scriptOf('vitest', 'vitest'), 'run', ...process.argv.slice(2)]) ?? 1;
