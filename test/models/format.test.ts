import { expect, test } from 'vitest';
import { z } from 'zod';
import { formatFor } from '../../src/models/format.ts';

const read = (schema, value) => formatFor(schema).read(JSON.stringify(value));
const tree = z.object({
  name: z.string().optional(),
  get children() {
    return z.array(tree);
  },
});

test('objects are closed, optional fields may be null, and limits are put in words', () => {
  const schema = z.object({
    line: z.int().min(1).describe('Where.'),
    tags: z.array(z.object({ kind: z.literal('a').optional() })).max(2),
  });
  expect(formatFor(schema).schema).toEqual({
    type: 'object',
    additionalProperties: false,
    required: ['line', 'tags'],
    properties: {
      line: { type: 'integer', description: 'Where. (minimum: 1)' },
      tags: {
        type: 'array',
        description: '(maxItems: 2)',
        items: {
          type: 'object',
          additionalProperties: false,
          required: ['kind'],
          properties: { kind: { anyOf: [{ type: 'string', enum: ['a'] }, { type: 'null' }] } },
        },
      },
    },
  });
});

test('a null means absent only where the schema has no use for it', async () => {
  const text = z.string();
  const schema = z.object({ a: text.optional(), b: text.nullable(), c: text.nullish(), d: text.default('x') });
  const reading = await read(schema, { a: null, b: null, c: null, d: null });
  expect(reading).toStrictEqual({ value: { b: null, c: null, d: 'x' } });
  expect(await read(z.object({ a: text }), { a: null })).toEqual({ problem: expect.stringContaining('received null') });
});

test("each branch of a union keeps its own meaning of null, and a list needn't be an object", async () => {
  const branch = (kind, line) => z.object({ kind: z.literal(kind), line });
  const schema = z.array(
    z.discriminatedUnion('kind', [branch('a', z.int().optional()), branch('b', z.int().nullable())]),
  );
  expect(formatFor(schema).schema.properties.value.items.anyOf).toHaveLength(2);
  const value = ['a', 'b'].map((kind) => ({ kind, line: null }));
  expect(await read(schema, { value })).toStrictEqual({ value: [{ kind: 'a' }, { kind: 'b', line: null }] });
});

test('recursive schemas work, at the top and below it', async () => {
  const sent = { name: null, children: [{ name: null, children: [] }] };
  const value = { children: [{ children: [] }] };
  expect(await read(tree, sent)).toStrictEqual({ value });
  expect(await read(z.array(tree), { value: [sent] })).toStrictEqual({ value: [value] });
  expect(Object.values(formatFor(z.array(tree)).schema.$defs)).toMatchObject([{ required: ['name', 'children'] }]);
});

test('refinements and transforms apply', async () => {
  const file = z.string().refine((name) => name === 'SKILL.md', 'No such file.');
  const schema = z.object({ file }).transform((cited) => cited.file);
  expect(await read(schema, { file: 'SKILL.md' })).toEqual({ value: 'SKILL.md' });
  expect(await read(schema, { file: 'x' })).toEqual({ problem: expect.stringContaining('No such file.') });
});

test.each([
  ['```json\n{"a": 1}\n```', { value: { a: 1 } }],
  ['It is {"a": 1}, I think.', { problem: 'The reply is not JSON.' }],
  [' ', { problem: 'The reply is empty.' }],
  ['null', { problem: expect.stringContaining('expected object') }],
])('the text %j is read', async (text, expected) => {
  expect(await formatFor(z.object({ a: z.number() })).read(text)).toEqual(expected);
});

test.each([
  ['record', z.record(z.string(), z.number())],
  ['tuple', z.tuple([z.string()])],
  ['any type', z.unknown()],
  ['Date', z.date()],
])('a schema with a %s is refused', (word, field) => {
  const error = { code: 'bad-schema', message: expect.stringContaining(word) };
  expect(() => formatFor(z.object({ field }))).toThrow(expect.objectContaining(error));
});
