import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Libsql from 'libsql';
import { expect } from 'vitest';
import { contentsOf } from '../support/cli.ts';

/** Every made-up secret starts with this, so that a part of one is found too. */
const STEM = 'Vq7mZ2pLx9';

export const secret = (input) => `${STEM}${input}`;

/** Harmless text that travels beside a secret. A search that misses it would have missed the secret. */
export const marker = (input) => `marker-${input}`;

/** A text, and all that it decodes to, through several layers. */
export function decodings(text, depth = 4) {
  if (depth === 0) return [text];
  const byte = (_, hex) => String.fromCharCode(Number.parseInt(hex, 16));
  const unescaped = text.replace(/(?:\\u00|%)([\da-f]{2})/gi, byte).replaceAll('\0', '');
  const encoded = [...new Set(text.match(/[\w+/-]{40,}/g))].filter((run) => !/^[\da-f]+$/.test(run));
  const inner = [
    ...encoded.map((run) => Buffer.from(run, 'base64').toString('latin1')),
    ...(text.startsWith('\x1f\x8b\x08') ? [gunzipSync(Buffer.from(text, 'latin1')).toString('latin1')] : []),
  ];
  return [text, unescaped, ...inner.flatMap((each) => decodings(each, depth - 1))];
}

/** The bytes of every file in a store's folder, and its rows too, since SQLite splits long ones over pages. */
export function storeText(folder) {
  const files = Object.values(contentsOf(folder));
  expect(existsSync(join(folder, 'store.db'))).toBe(true);
  const database = new Libsql(join(folder, 'store.db'));
  const rows = database.prepare('SELECT CAST(body AS BLOB) FROM events UNION ALL SELECT bytes FROM blobs').raw().all();
  database.close();
  return [...files, ...rows.map(([bytes]) => Buffer.from(bytes).toString('latin1'))];
}

/** `outputs` maps a name to `[texts, the inputs whose markers it must hold]`. */
export function expectNoSecret(outputs) {
  for (const [name, [texts, inputs]] of Object.entries(outputs)) {
    const all = [texts]
      .flat()
      .flatMap((text) => decodings(text))
      .join('\n');
    const leaks = [...new Set(all.match(new RegExp(`.{0,40}${STEM}\\w*`, 'g')))];
    const unseen = inputs.filter((input) => !all.includes(marker(input)));
    expect.soft({ name, leaks, unseen }).toEqual({ name, leaks: [], unseen: [] });
  }
}

const FILES = {
  html: 'r.html',
  bundle: 'r.bundle',
  json: 'r.json',
  junit: 'r.xml',
  sarif: 'r.sarif',
  markdown: 'r.md',
};

export const ALL_REPORTS = Object.entries(FILES).flatMap(([name, file]) => ['--reporter', `${name}=${file}`]);

/** The reports that `ALL_REPORTS` wrote. Two hold the whole evidence, and the others only what failed. */
export function reportsIn(folder, inEvidence, inFailures) {
  const files = contentsOf(folder);
  return Object.fromEntries(
    Object.entries(FILES).map(([name, file]) => [
      name,
      [files[file], /html|bundle/.test(name) ? inEvidence : inFailures],
    ]),
  );
}

export const printed = ({ stdout, stderr }) => stdout + stderr;
export const sentTo = ({ requests }) => requests.map(({ body }) => JSON.stringify(body));
