import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rolldown } from 'rolldown';
import { root } from './commands.mjs';
import { noticesFor } from './notices.mjs';
import { parsedYamlPlugin } from './parsed-yaml.mjs';

const ENTRY = 'crashtest.js';

/**
 * Bundles the command into dist/bin. Loading hundreds of small modules would take longer than a trial does.
 * @returns {Promise<void>}
 */
export async function bundleCommand() {
  const bundle = await rolldown({
    cwd: root,
    input: {
      main: 'src/cli/main.ts',
      'audit-worker': 'src/audit/worker.ts',
      'renew-login': 'src/agents/logins/renew-main.ts',
    },
    platform: 'node',
    plugins: [parsedYamlPlugin()],
    // These find files of their own at run time.
    external: ['libsql', 'fastify', /^@fastify\//, 'open', 'playwright-core'],
    transform: { target: 'node20.19' },
    onLog(level, log, print) {
      // Left as an import, it would only fail on a user's machine.
      print(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log);
    },
  });
  const { output } = await bundle.generate({
    // Node 20 loads a hundred chunks much sooner with `require` than with `import`.
    format: 'cjs',
    strict: true,
    entryFileNames: '[name].js',
    chunkFileNames: '[name]-[hash].js',
    minify: true,
    // Error classes and the stack traces of --debug need their names.
    keepNames: true,
    comments: false,
  });
  await bundle.close();
  const chunks = output.filter((file) => file.type === 'chunk');
  const files = new Map([
    ['package.json', '{ "type": "commonjs" }\n'],
    ['THIRD-PARTY-NOTICES.txt', noticesFor(chunks.flatMap((chunk) => chunk.moduleIds))],
  ]);
  files.set('answer-call.js', await bundleAlone('src/arena/workspace/stand-ins/answer-main.ts'));
  // Entries go last, so that they never name a chunk that isn't written yet.
  for (const { fileName, code } of chunks.toSorted((a, b) => Number(a.isEntry) - Number(b.isEntry))) {
    files.set(fileName, code);
  }
  files.set(ENTRY, readFileSync(join(root, 'scripts/lib/loader.cjs'), 'utf8'));
  replaceFolder(join(root, 'dist/bin'), files);
}

/**
 * For a program that is copied into a machine, where it can load nothing of ours.
 * @param {string} input
 * @returns {Promise<string>}
 */
async function bundleAlone(input) {
  const bundle = await rolldown({ cwd: root, input, platform: 'node', transform: { target: 'node20.19' } });
  const { output } = await bundle.generate({ format: 'cjs', minify: true, comments: false });
  await bundle.close();
  return output[0].code;
}

/**
 * Swaps one file at a time, so that a command that starts meanwhile never reads half of one.
 * @param {string} folder
 * @param {Map<string, string>} files
 * @returns {void}
 */
function replaceFolder(folder, files) {
  mkdirSync(folder, { recursive: true });
  const draft = join(folder, '..', `.draft-${process.pid}`);
  for (const [name, text] of files) {
    writeFileSync(draft, text, { mode: name === ENTRY ? 0o755 : 0o644 });
    renameSync(draft, join(folder, name));
  }
  for (const name of readdirSync(folder)) {
    if (!files.has(name)) rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 3 });
  }
}
