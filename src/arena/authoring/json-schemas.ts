import * as z from 'zod';
import { cardSchema, scenarioSchema, scriptSchema } from '../cards/schema.ts';
import { standInSchema } from '../cards/stand-in.ts';
import { projectSchema } from '../match/project.ts';

/** What `schemas/` holds, by file name. A test keeps the files equal to this. */
export function jsonSchemas(): Record<string, object> {
  const schemas = {
    card: cardSchema,
    scenario: scenarioSchema,
    script: scriptSchema,
    crashtest: projectSchema,
    'stand-in': standInSchema,
  };
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [
      `${name}.schema.json`,
      { title: `${name}.yaml`, ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }) },
    ]),
  );
}
