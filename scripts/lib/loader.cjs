#!/usr/bin/env node
// Ships as the command's entry. Compiling the bundle is much of what a short run costs, so V8's compiled code is kept
// beside it, where only someone who could change the bundle can change it. Without that cache, everything still works.
const fs = require('node:fs');
const Module = require('node:module');
const { Script } = require('node:vm');
const { crc32 } = require('node:zlib');

// A match keeps every core busy, and Node 20 would spend a tenth of their time optimising code that barely runs.
// Later versions lack this flag. Setting it slows the start, so other commands go without.
const optimisesLate = process.argv[2] === 'run' && process.versions.node.startsWith('20.');
if (optimisesLate) require('node:v8').setFlagsFromString('--interrupt-budget=3000000');

// V8 refuses code that was compiled under other flags.
const CACHE = `${__dirname}/code-cache${optimisesLate ? '/run' : ''}`;
const CHECKSUM_BYTES = 4;

/** @type {Map<string, { exports: unknown }>} */
const chunks = new Map();

/** @type {{ name: string, source: Buffer, script: Script }[]} */
const uncached = [];

/** @param {string} id @returns {unknown} */
function requireChunk(id) {
  if (!id.startsWith('./')) return require(id);
  const name = id.slice(2);
  const loaded = chunks.get(name);
  if (loaded) return loaded.exports;
  const filename = `${__dirname}/${name}`;
  const source = fs.readFileSync(filename);
  const text = source.toString();
  /** @type {any} */
  const chunk = Object.assign(new Module(filename), { filename, require: requireChunk });
  chunks.set(name, chunk);
  // Only code that Node compiles itself can use `import()`.
  if (/(?<!\.)\bimport\((?!\w+\)\{)/.test(text)) chunk._compile(text, filename);
  else {
    const cachedData = readCache(name, source);
    const wrapped = `(function (exports, require, module, __filename, __dirname) {${text}\n})`;
    const script = new Script(wrapped, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) uncached.push({ name, source, script });
    script.runInThisContext()(chunk.exports, requireChunk, chunk, filename, __dirname);
  }
  return chunk.exports;
}

/**
 * V8 refuses code from another version, but notices neither damage nor a changed source of the same length.
 * @param {string} name
 * @param {Buffer} source
 * @returns {Buffer | undefined}
 */
function readCache(name, source) {
  try {
    const bytes = fs.readFileSync(`${CACHE}/${name}.bin`);
    const code = bytes.subarray(0, -CHECKSUM_BYTES);
    return bytes.readUInt32LE(code.length) === crc32(code, crc32(source)) ? code : undefined;
  } catch {
    return undefined;
  }
}

/** Done at the end, so that it holds the functions that ran. @returns {void} */
function writeCache() {
  try {
    // Under sudo, it would leave files that the installation's owner can't remove.
    if (uncached.length === 0 || fs.statSync(__dirname).uid !== process.getuid?.()) return;
    fs.mkdirSync(CACHE, { recursive: true, mode: 0o755 });
    for (const { name, source, script } of uncached) {
      const code = script.createCachedData();
      const checksum = Buffer.alloc(CHECKSUM_BYTES);
      checksum.writeUInt32LE(crc32(code, crc32(source)));
      fs.writeFileSync(`${CACHE}/${name}.bin`, Buffer.concat([code, checksum]), { mode: 0o644 });
    }
  } catch {
    // The installation is read-only, or the disk is full.
  }
}

process.on('exit', writeCache);
requireChunk('./main.js');
