/**
 * What the vendors document for structured output, read in December 2026:
 * platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules and
 * developers.openai.com/api/docs/guides/structured-outputs
 */
const KEYWORDS = ['type', 'properties', 'required', 'additionalProperties', 'items', 'anyOf', 'enum', 'description'];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const lengthOf = (values) => sum(values.map((value) => String(value).length));
const namesOf = (node) => Object.keys(node.properties ?? {});
const optionalOf = (node) => namesOf(node).filter((name) => !node.required?.includes(name));
const isUnion = (node) => node.anyOf !== undefined || Array.isArray(node.type);

/** Every schema within `node`, with the number of objects and arrays that it is or lies in. */
function nodesOf(node, above = 0) {
  const depth = above + Number(node.type === 'object' || node.type === 'array');
  const inner = [...Object.values(node.properties ?? {}), ...(node.anyOf ?? []), ...(node.items ? [node.items] : [])];
  return [{ node, depth }, ...inner.flatMap((each) => nodesOf(each, depth))];
}

/** The limits that `schema` breaks. References count as a breach: none is sent, so none is followed here. */
export function breachesOf(schema) {
  const found = nodesOf(schema);
  const nodes = found.map(({ node }) => node);
  const enums = nodes.flatMap((node) => (node.enum ? [node.enum] : []));
  const names = nodes.flatMap(namesOf);
  const optional = nodes.flatMap(optionalOf).length;
  const count = (broken) => nodes.filter(broken).length;
  const limits = [
    ['both: keywords that one refuses', nodes.flatMap(Object.keys).filter((key) => !KEYWORDS.includes(key)).length, 0],
    ['both: open objects', count((node) => node.type === 'object' && node.additionalProperties !== false), 0],
    ['Anthropic: unions', count(isUnion), 16],
    ['Anthropic: optional properties', optional, 24],
    ['Anthropic: anyOf beside a type', count((node) => node.anyOf && node.type), 0],
    ['Anthropic: objects in enums', enums.flat().filter((value) => value && typeof value === 'object').length, 0],
    ['OpenAI: roots that are no object', Number(schema.type !== 'object'), 0],
    ['OpenAI: optional properties', optional, 0],
    ['OpenAI: properties', names.length, 5000],
    ['OpenAI: levels', Math.max(...found.map(({ depth }) => depth)), 10],
    ['OpenAI: enum values', enums.flat().length, 1000],
    ['OpenAI: characters in names and enums', lengthOf([...names, ...enums.flat()]), 120_000],
    [
      'OpenAI: characters in a long enum',
      Math.max(0, ...enums.filter(({ length }) => length > 250).map(lengthOf)),
      15_000,
    ],
  ];
  return limits.flatMap(([what, actual, most]) => (actual > most ? [`${what}: ${actual} of ${most}`] : []));
}
