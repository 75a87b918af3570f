import * as z from 'zod';
import { blinded, findAnswerKey } from '../../skills/answer-key.ts';
import { filledText, parseList } from '../../skills/json-file.ts';
import type { Skill } from '../../skills/skill.ts';

export interface Query {
  query: string;
  shouldTrigger: boolean;
}

/** No name is standard. These are the ones in use. */
const USUAL_NAME = /^evals\/(eval[_-]queries|triggers|trigger[_-](evals?|queries))\.json$/i;
const EXAMPLE = '[{"query": "...", "should_trigger": true}]';

const schema = z.looseObject({ query: filledText, should_trigger: z.boolean() });

/** A skill's queries, and the skill as the agent may see it. Undefined when it has no such file. */
export function readQueries(skill: Skill, given: string | undefined): { queries: Query[]; staged: Skill } | undefined {
  const file = findAnswerKey(skill, given, USUAL_NAME);
  if (!file) return undefined;
  const { value, mistake } = parseList(file, 'queries', schema, EXAMPLE);
  const seen = new Set<string>();
  const queries = value.map(({ query, should_trigger }, index) => {
    if (seen.has(query)) throw mistake([index, 'query'], 'This query is given twice', 'To repeat it, use --trials.');
    seen.add(query);
    return { query, shouldTrigger: should_trigger };
  });
  return { queries, staged: blinded(skill, file) };
}
