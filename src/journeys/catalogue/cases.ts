import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { CrashtestError } from '../../system/errors.ts';
import { packageRoot } from '../../system/paths.ts';
import type { WrittenPlan } from '../plan/schema.ts';
import type { Verdict } from '../record.ts';
import type { ShopMode } from '../shop/modes.ts';

/** A model may see only its story and criterion. Its steps are for `--script`. */
export interface DemoCase extends Pick<WrittenPlan, 'story' | 'criterion' | 'steps'> {
  id: string;
  title: string;
  mode: ShopMode;
  expected: Verdict;
  /** For `--script`: what stands in for the evaluator, where code can't judge. */
  canned?: { status: Verdict; reason: string };
}

const FILE = join(packageRoot(), 'samples', 'demo-cases.yaml');

export const CASES: readonly DemoCase[] = parse(readFileSync(FILE, 'utf8'), { merge: true }).cases;

/** `6` and `06` name the same case. */
export function findCase(id: string): DemoCase {
  const found = CASES.find((each) => each.id === id.trim().padStart(2, '0'));
  if (found) return found;
  throw new CrashtestError('unknown-case', `There is no demo case "${id}".`, {
    next: `Choose from: ${CASES.map((each) => each.id).join(', ')}.`,
  });
}

/** The case's written plan for a shop at `url`. It holds no id, title or mode. */
export function scriptedPlan({ story, criterion, steps }: DemoCase, url: string): WrittenPlan {
  return { url, story, criterion, objective: `Find out whether this holds: ${criterion}`, steps };
}
