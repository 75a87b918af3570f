/** The part of JSON Schema that is read here. */
export interface JsonSchema {
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  enum?: unknown[];
  const?: unknown;
  description?: string;
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
  [keyword: string]: unknown;
}

/** Every schema that a value in this place may have, with unions and references followed. */
export function alternatives(node: JsonSchema, root: JsonSchema): JsonSchema[] {
  if (node.$ref) return alternatives(root.$defs?.[node.$ref.replace('#/$defs/', '')] ?? root, root);
  return (node.anyOf ?? node.oneOf)?.flatMap((branch) => alternatives(branch, root)) ?? [node];
}

/** Whether the property is optional and can't be null, so that a null can stand for leaving it out. */
export function nullMeansAbsent(object: JsonSchema, name: string, root: JsonSchema): boolean {
  const property = object.properties?.[name];
  if (!property || object.required?.includes(name)) return false;
  return !alternatives(property, root).some((node) => [node.type].flat().includes('null') || node.enum?.includes(null));
}
