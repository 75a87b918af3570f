import { expect, test } from 'vitest';
import { jsonSchemas } from '../../src/arena/authoring/json-schemas.ts';

// After a change to a format, run this file with -u to write the schemas again.
test.each(Object.entries(jsonSchemas()))('schemas/%s is what the code accepts', async (name, schema) => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../schemas/${name}`);
});
