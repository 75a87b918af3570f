import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { isScrubbed } from '../masks.ts';
import { MIN_SECRET_LENGTH, readable } from '../secret-values.ts';
import { hasMask } from './withheld.ts';

/** A `secretlint-disable` comment in an agent's output must not switch the scan off. */
const SCANNERS = rules
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } }));

/** What the rule set misses: short keys and keys in a diff, other providers' `sk-` keys, and tokens in headers. */
const EXTRA = [
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\s+>#-]{1,20}[A-Za-z\d+/=]{16,})+/g,
  /(?<![\w-])sk-(?=[\w-]{0,40}[A-Za-z\d]{20})(?=[\w-]{0,60}\d)[\w-]{20,}/g,
  /(?<=\bAuthorization["']?: ?["']?(?:Bearer|Basic|token) )(?=[\w.+/=-]{0,60}\d)[\w.+/=-]{20,}/gi,
  /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/g,
];

/** Each call of the linter has a fixed cost, so texts are scanned in batches of about this many characters. */
const BATCH = 1 << 20;

/** The secrets in some texts, in a fixed order. A private key gives one for each of its lines. */
export async function findSecrets(texts: Iterable<string>): Promise<string[]> {
  const found: string[] = [];
  let batch = '';
  for (const text of texts) {
    batch += `${readable(text)}\n\n`;
    if (batch.length < BATCH) continue;
    found.push(...(await scan(batch)));
    batch = '';
  }
  found.push(...(await scan(batch)));
  return [...new Set(found.flatMap(partsOf))].filter(
    (value) => value.length >= MIN_SECRET_LENGTH && !hasMask(value) && !isScrubbed(value),
  );
}

async function scan(content: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'bundle.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: SCANNERS }, noPhysicFilePath: true },
  });
  // Some rules report a range that starts at the variable's name, but all give the value itself in capitals.
  const values = messages.flatMap(({ data = {}, range }) => {
    const named = Object.entries(data).flatMap(([key, value]) => (/^[A-Z_]+$/.test(key) ? String(value) : []));
    return named.length > 0 ? named : content.slice(...range);
  });
  return [...values, ...EXTRA.flatMap((pattern) => content.match(pattern) ?? [])];
}

/** Masking a key line by line keeps line numbers, and also finds it in a diff or a list of lines. */
function partsOf(secret: string): string[] {
  return secret.includes('PRIVATE KEY') ? (secret.match(/[A-Za-z\d/][A-Za-z\d+/=]{15,}/g) ?? []) : [secret];
}
