// Says what is wrong with a field as a form shows it, where a file's reader would give its key.

import type * as z from 'zod';

/** The fields whose label is not their key in words. */
const LABELS = new Map(
  Object.entries({
    actualResult: 'actual',
    args: 'arguments',
    criterion: 'acceptance criterion',
    evidenceRequirement: 'evidence needed',
    expectedResult: 'expected',
    maxTokens: 'the token limit',
    repo: 'repository',
    reproductionSteps: 'steps to reproduce',
    retryLimit: 'retries',
    secrets: 'names of secrets',
    source: 'the path or URL',
    story: 'user story',
    suggestedNextTest: 'next test',
    url: 'URL',
    waitSeconds: 'seconds to wait',
  }),
);

/** What one entry of a list is called. */
const ENTRIES = new Map(
  Object.entries({
    actions: 'action',
    blockedWhen: '"Blocked when" condition',
    expect: 'expectation',
    path: 'point',
    preconditions: 'precondition',
    reproductionSteps: 'steps to reproduce, line',
    secrets: 'names of secrets, name',
    steps: 'step',
    stopWhen: '"Stop when" condition',
  }),
);

/** Their keys are the user's own names, which stay as they were typed. */
const NAMED_BY_USER = ['files', 'values'];

const TYPES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  string: 'text',
};

const spell = (key: string): string => LABELS.get(key) ?? key.replace(/[A-Z]/g, (upper) => ` ${upper.toLowerCase()}`);

/** Such as "Step 1, expectation 2, text". It counts from 1. */
export function nameField(path: readonly PropertyKey[]): string {
  const parts = path.flatMap((part, at) => {
    const [key, next] = [String(part), path[at + 1]];
    if (typeof part === 'number') return [];
    if (NAMED_BY_USER.includes(String(path[at - 1]))) return JSON.stringify(key);
    return typeof next === 'number' ? `${ENTRIES.get(key) ?? `${spell(key)}, entry`} ${next + 1}` : spell(key);
  });
  return (parts.join(', ') || 'the request').replace(/^./, (first) => first.toUpperCase());
}

function describeLimit(origin: string, side: 'least' | 'most', limit: number | bigint): string {
  const count = `at ${side} ${limit.toLocaleString('en')}`;
  const verb = side === 'least' ? 'needs' : 'may have';
  if (origin === 'string') return `${verb} ${count} characters`;
  return origin === 'array' ? `${verb} ${count} ${limit === 1 ? 'entry' : 'entries'}` : `must be ${count}`;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'too_big':
      return describeLimit(issue.origin, 'most', issue.maximum);
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'is empty';
      return describeLimit(issue.origin, 'least', issue.minimum);
    case 'invalid_type':
      return issue.input === undefined ? 'is missing' : `must be ${TYPES[issue.expected] ?? 'an object'}`;
    case 'invalid_value':
      return `must be one of ${issue.values.map(String).join(', ')}`;
    case 'invalid_union':
      return 'options' in issue && issue.options ? `must be one of ${issue.options.join(', ')}` : 'is not valid';
    case 'unrecognized_keys':
      return `has no field ${JSON.stringify(issue.keys[0])}`;
    case 'invalid_key':
      return issue.issues[0] ? describeIssue(issue.issues[0]) : 'is not valid';
    default:
      return issue.message.startsWith('Invalid') ? 'is not valid' : issue.message.replace(/\.$/, '');
  }
}

/** One sentence. Parse with `reportInput`, or a value of the wrong type reads as missing. */
export const explainField = (issue: z.core.$ZodIssue): string => `${nameField(issue.path)}: ${describeIssue(issue)}.`;
