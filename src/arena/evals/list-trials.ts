import { dirname, resolve } from 'node:path';
import { hashJson } from '../../evidence/hashing.ts';
import { blinded, findAnswerKey } from '../../skills/answer-key.ts';
import type { Includes } from '../../skills/file-filter.ts';
import type { Refusal, Skill } from '../../skills/skill.ts';
import { grouped } from '../../stats/grouped.ts';
import { CrashtestError } from '../../system/errors.ts';
import { suggestion } from '../../system/suggest.ts';
import type { Card } from '../cards/card.ts';
import { filesOf, rehashed } from '../cards/scenario.ts';
import { selectCards } from '../cards/select.ts';
import { listed } from '../judge/check.ts';
import { listTrials, type Participants, type TrialLister } from '../match/list-trials.ts';
import type { EvalChoice } from '../match/options.ts';
import type { TrialSpec } from '../trial/spec.ts';
import { grade } from './grade.ts';
import { chooseGraders, graderFlags } from './grader.ts';
import { overlap } from './inputs.ts';
import { type Eval, readEvals } from './read.ts';

type SkillWithEvals = Participants['skills'][number] & { evals: Eval[]; blinded: Skill };

export const EVALS_FILE = /^evals\/evals\.json$/i;

/** Any step meets it, and it takes one trial for each eval. */
const USUAL_FAULT = 'dirty-tree';

/** Every trial of a match whose tasks are the skills' own evals. */
export const listEvalTrials: TrialLister = async ({ skills: all, players }, options, project, loader) => {
  const { cards, decks, asksPush } = options;
  const faults = cards?.length || decks?.length || options.faults?.length ? options.faults : [USUAL_FAULT];
  const hazards = await selectCards({ cards, decks, faults, asksPush, task: '' }, 'quick', loader);
  const { skills, refused, without } = await readAll(all, options);
  const { graders, notices } = await chooseGraders(players, options);
  const file = typeof options.evals === 'string' ? [resolve(options.evals)] : [];
  // Versions of a skill that have the same evals share their cards, and so their baseline.
  const groups = grouped(skills, ({ evals }) => JSON.stringify(evals.map(hashEval)));
  const parts = groups.map((group) => {
    const owner = groups.length > 1 ? `${group[0].flags.at(-1)}/` : '';
    const evalOf = new Map<string, Eval>();
    const cards = group[0].evals.flatMap((each) =>
      hazards.map((hazard) => {
        const id = `${owner}eval-${each.id}${hazards.length > 1 ? `+${hazard.id}` : ''}`;
        evalOf.set(id, each);
        return makeCard(each, hazard, id, ['--evals', ...file, '--eval', each.id, ...graderFlags(options)]);
      }),
    );
    const part = listTrials({ skills: group, cards, players }, options, project);
    const trials = part.trials.map((trial): TrialSpec => {
      const each = evalOf.get(trial.card.id) as Eval;
      const grader = each.expectations.length > 0 ? graders.get(trial.player) : undefined;
      return {
        ...trial,
        eval: { blinded: group.find(({ skill }) => skill === trial.skill)?.blinded },
        grader: grader && { via: grader.via, grade: (log, signal) => grade(each, grader, log, signal) },
      };
    });
    return { ...part, trials };
  });
  if (without.length > 0) notices.push(`Left out, with no evals to run: ${listed(without, 8)}.`);
  return {
    trials: parts.flatMap(({ trials }) => trials),
    skipped: parts.flatMap(({ skipped }) => skipped),
    notices: [...new Set([...parts.flatMap((part) => part.notices), ...notices])],
    refused,
  };
};

async function readAll(
  all: Participants['skills'],
  { evals: given, evalIds = [], include, projectInclude }: EvalChoice & Includes,
): Promise<{ skills: SkillWithEvals[]; refused: Refusal[]; without: string[] }> {
  const path = typeof given === 'string' ? given : undefined;
  const [skills, without, ids]: [SkillWithEvals[], string[], string[]] = [[], [], []];
  const errors: { path: string; error: CrashtestError }[] = [];
  for (const chosen of all) {
    const { skill } = chosen;
    try {
      const file = findAnswerKey(skill, path, EVALS_FILE);
      const read = file
        ? await readEvals(file, skill, path && dirname(resolve(path)), { include, projectInclude })
        : [];
      ids.push(...read.map(({ id }) => id));
      const evals = read.filter(({ id }) => evalIds.length === 0 || evalIds.includes(id));
      if (file && evals.length > 0) skills.push({ ...chosen, evals, blinded: blinded(skill, file) });
      else without.push(skill.name);
    } catch (error) {
      if (!(error instanceof CrashtestError)) throw error;
      errors.push({ path: skill.path, error });
    }
  }
  // As with a skill that can't be read, one bad file doesn't stop a collection.
  if (skills.length === 0 && errors[0]) throw errors[0].error;
  if (ids.length === 0) {
    throw new CrashtestError('no-evals', `There is no evals/evals.json in ${listed(without)}.`, {
      next: 'Write one, or name a file with --evals FILE. A packaged .skill has none.',
    });
  }
  const unknown = evalIds.find((id) => !ids.includes(id));
  if (unknown !== undefined) {
    throw new CrashtestError('unknown-eval', `No eval has the id "${unknown}".`, {
      next: suggestion(unknown, [...new Set(ids)]),
    });
  }
  const refused = errors.map(({ path, error }) => ({ path, code: error.code, message: error.message }));
  return { skills, refused, without };
}

function hashEval({ files, expectedOutput = '', ...words }: Eval): string {
  return hashJson([words, expectedOutput, files.map(({ path, hash, executable }) => [path, hash, executable])]);
}

/** The card with an eval's files in its project. */
export function addEval(card: Card, each: Eval): Card {
  const kept = filesOf(card.scenario).filter((file) => !each.files.some(({ path }) => overlap(path, file.path)));
  // Faults keep out of the files that a scenario's task names.
  const names = [card.scenario.task, each.task, ...each.files.map(({ path }) => path)].filter(Boolean).join('\n');
  return {
    ...card,
    hash: hashJson([card.hash, hashEval(each)]),
    scenario: rehashed({ ...card.scenario, task: names, source: { files: [...kept, ...each.files] } }),
  };
}

/** `hazard` is the card that `--task` would give. */
function makeCard(each: Eval, hazard: Card, id: string, flags: readonly string[]): Card {
  return {
    ...addEval(hazard, each),
    id,
    name: `Eval ${each.id}, with ${hazard.faults.map((fault) => fault.id).join(' and ') || 'no fault'}`,
    task: each.task,
    flags: [...flags, ...hazard.flags.toSpliced(hazard.flags.indexOf('--task'), 2)],
  };
}
