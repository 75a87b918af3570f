import { readFileSync, statSync } from 'node:fs';
import { Document, isMap, visit } from 'yaml';
import { parseYaml } from '../../skills/yaml-file.ts';
import { DOCS, mistakeIn } from './check.ts';
import { type Plan, planSchema } from './schema.ts';

const TEXT_KEYS = ['id', 'key', 'name', 'on', 'text', 'url', 'value'];

function parsePlan(name: string, read: () => Buffer): Plan {
  const { value, mistake } = parseYaml(name, read, planSchema, DOCS, TEXT_KEYS);
  const found = mistakeIn(value);
  if (found) throw mistake(found.path, found.problem, `Fix it as ${DOCS} describes.`);
  return value;
}

export const readPlanFile = (file: string): Plan =>
  parsePlan(file, () => {
    if (!statSync(file).isFile()) throw new Error('it is not a file');
    return readFileSync(file);
  });

export const parsePlanYaml = (text: string): Plan => parsePlan('plan', () => Buffer.from(text));

/** Reads back as the same plan. Each action and expectation is one line. */
export function formatPlan(plan: Plan): string {
  const document = new Document(planSchema.parse(plan), { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      for (const item of list.items) if (isMap(item) && !item.has('instruction')) item.flow = true;
    },
  });
  return document.toString({ lineWidth: 120 });
}
