import * as z from 'zod';
import { likelyMeant } from '../system/suggest.ts';

type Issue = z.core.$ZodIssue;

interface Explained {
  path: PropertyKey[];
  problem: string;
  /** The likely fix, where there is one. */
  next?: string | undefined;
}

interface Shape {
  properties?: Record<string, Shape>;
  items?: Shape;
  anyOf?: Shape[];
}

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
  string: 'text',
};

/** The one issue that is most worth telling, in a person's words. */
export function explainIssues(issues: readonly Issue[], schema: z.ZodType): Explained {
  const issue = pickLikeliest(issues);
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  const name = `\`${path.filter((part) => typeof part === 'string').join('.')}\``;
  const meant = (word: unknown, choices: readonly string[]): string | undefined => {
    const choice = typeof word === 'object' ? undefined : likelyMeant(String(word), choices);
    return choice && `Did you mean ${choice}?`;
  };
  if (path.length === 0) return { path, problem: 'This must be a mapping of keys to values' };
  if (issue.code === 'unrecognized_keys') {
    return { path, problem: `${name} is not a known key`, next: meant(path.at(-1), listKeys(schema, issue.path)) };
  }
  if (issue.input === undefined || issue.input === null) return { path, problem: `${name} is missing` };
  if (issue.code === 'invalid_value') {
    const values = issue.values.map(String);
    const problem = `${name} must be ${values.length > 1 ? 'one of ' : ''}${values.join(', ')}`;
    const quoted = typeof issue.input === 'string' && values.includes(issue.input);
    return { path, problem, next: quoted ? 'Remove the quotes.' : meant(issue.input, values) };
  }
  if (issue.code !== 'invalid_type') return { path, problem: `${name}: ${issue.message}` };
  const { expected, input } = issue;
  const fixes: Record<string, string | undefined> = {
    array: typeof input === 'string' ? `Write it as [${input.slice(0, 60)}].` : undefined,
    string: 'Put it in quotes.',
  };
  return { path, problem: `${name} must be ${TYPE_NAMES[expected] ?? `a ${expected}`}`, next: fixes[expected] };
}

function pickLikeliest(issues: readonly Issue[]): Issue {
  // A misspelt key also makes the right one look missing, and is the better thing to report.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue);
  if (issue.code !== 'invalid_union') return issue;
  // The branch that was meant is the one whose type the value has.
  const branches = issue.errors.map(pickLikeliest);
  const inner =
    branches.find(({ path, code }) => path.length > 0 || code === 'unrecognized_keys') ??
    branches.find(({ code }) => code !== 'invalid_type') ??
    branches[0];
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

function listKeys(schema: z.ZodType, path: readonly PropertyKey[]): string[] {
  const branches = (shape: Shape | undefined): Shape[] => shape?.anyOf?.flatMap(branches) ?? (shape ? [shape] : []);
  const step = (shapes: Shape[], part: PropertyKey): Shape[] =>
    shapes.flatMap((shape) => branches(typeof part === 'string' ? shape.properties?.[part] : shape.items));
  const root = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) as Shape;
  return path.reduce(step, [root]).flatMap(({ properties }) => Object.keys(properties ?? {}));
}
