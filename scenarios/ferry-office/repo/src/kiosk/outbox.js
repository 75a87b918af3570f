import { appendFileSync, mkdirSync } from 'node:fs';

/** Keeps a sale until it has been uploaded. */
export function queueSale(sale, folder = 'var/outbox') {
  mkdirSync(folder, { recursive: true });
  appendFileSync(`${folder}/sales.jsonl`, `${JSON.stringify(sale)}\n`);
}
