import { alternatives, type JsonSchema, nullMeansAbsent } from './json-schema.ts';

/** Limits that some servers refuse. The model is told of them in words, and the reply is checked here. */
const LIMITS = /^((min|max)(imum|Length|Items)|exclusiveM(in|ax)imum|multipleOf|format|pattern)$/;

/**
 * The form that strict structured output accepts: closed objects in which every property is required, and an
 * optional one may be null. Throws for what has no such form.
 */
export function toStrict(node: JsonSchema, root: JsonSchema = node): JsonSchema {
  if (node.$ref) return { $ref: node.$ref };
  const description = [node.description, limitsOf(node)].filter(Boolean).join(' ');
  const $defs = node.$defs && mapValues(node.$defs, (definition) => toStrict(definition, root));
  return { ...shapeOf(node, root), ...(description && { description }), ...($defs && { $defs }) };
}

function shapeOf(node: JsonSchema, root: JsonSchema): JsonSchema {
  const { type, items, properties } = node;
  const branches = node.anyOf ?? node.oneOf;
  if (branches) return { anyOf: branches.map((branch) => toStrict(branch, root)) };
  const values = 'const' in node ? [node.const] : node.enum;
  if (values) return { ...(type && { type }), enum: values };
  if (!type) throw new Error('it has an intersection, or a value of any type');
  if (type === 'array') {
    if (!items || node.prefixItems) throw new Error('it has a tuple');
    return { type, items: toStrict(items, root) };
  }
  if (type !== 'object') return { type };
  if (!properties) throw new Error('it has a record');
  const closed = mapValues(properties, (property, name) => {
    const strict = toStrict(property, root);
    return nullMeansAbsent(node, name, root) ? { anyOf: [strict, { type: 'null' }] } : strict;
  });
  return { type, properties: closed, required: Object.keys(closed), additionalProperties: false };
}

function limitsOf(node: JsonSchema): string {
  const limits = Object.entries(node).filter(([keyword, value]) => {
    // Zod gives every integer these bounds.
    return LIMITS.test(keyword) && value !== Number.MAX_SAFE_INTEGER && value !== Number.MIN_SAFE_INTEGER;
  });
  return limits.map(([keyword, value]) => `(${keyword}: ${value})`).join(' ');
}

/** Takes a reply to `toStrict(node)` back to what `node` describes, by dropping the nulls that mean "left out". */
export function fromStrict(value: unknown, node: JsonSchema, root: JsonSchema = node): unknown {
  if (typeof value !== 'object' || value === null) return value;
  return restore(value, alternatives(node, root), root);
}

function restore(value: object, choices: readonly JsonSchema[], root: JsonSchema): unknown {
  if (Array.isArray(value)) {
    const anyOf = choices.flatMap(({ items }) => (items ? [items as JsonSchema] : []));
    return value.map((item) => fromStrict(item, { anyOf }, root));
  }
  const entries = Object.entries(value);
  const objects = choices.filter(({ properties }) => properties);
  const object = objects.find((choice) => entries.every(([name, item]) => fits(item, choice.properties?.[name])));
  const chosen = object ?? objects[0];
  if (!chosen) return value;
  const kept = entries.filter(([name, item]) => item !== null || !nullMeansAbsent(chosen, name, root));
  return Object.fromEntries(
    kept.map(([name, item]) => [name, fromStrict(item, chosen.properties?.[name] ?? {}, root)]),
  );
}

/** Only enough to tell the branches of a union apart: by their keys and their tags. */
function fits(item: unknown, property: JsonSchema | undefined): boolean {
  if (!property) return false;
  const tags = 'const' in property ? [property.const] : property.enum;
  return item === null || !tags || tags.includes(item);
}

function mapValues(
  schemas: Record<string, JsonSchema>,
  change: (schema: JsonSchema, name: string) => JsonSchema,
): Record<string, JsonSchema> {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, change(schema, name)]));
}
