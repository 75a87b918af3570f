import * as z from 'zod';
import { lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import type { SkillCommand } from '../../skills/commands/command.ts';
import { readCommands } from '../../skills/commands/read.ts';
import { nameKind } from '../../skills/kinds/kind.ts';
import type { Skill } from '../../skills/skill.ts';
import { grouped } from '../../stats/grouped.ts';
import { codeOf } from '../../system/errors.ts';
import { simpleCommands } from '../../system/simple-commands.ts';
import { counted, listed } from '../judge/check.ts';
import { readEvidence } from '../judge/evidence.ts';
import type { Step } from '../judge/play.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import { listFailedGates } from '../record/gates.ts';
import type { TrialResult } from '../results/trial.ts';
import { advise, type ModelChoice } from './advice/advisor.ts';
import { DATA_NOTICE, skillText } from './advice/skill-text.ts';
import { writeBrief } from './brief.ts';
import { findDefeats, loadSkill, readTrialEvents } from './defeats.ts';
import type { Diagnosis, DiagnosisEvent } from './record.ts';
import { type DiagnosisResult, readDiagnosis } from './results.ts';

const known = new WeakMap<Skill, SkillCommand[]>();

const QUESTION = `An agent followed the skill below, and lost a trial. Code has already judged it, and that verdict is final. Explain it:
- observedFailure: what happened
- gap: what in the skill, or missing from it, led there
- retryAnalysis: whether it repeated failing commands, and how it recovered
- suggestedChanges: general changes to the skill, not ones that fit only this trial
Support each with the numbers of events shown below. Cite no other.`;

export interface DiagnoseOptions extends ModelChoice {
  /** Which skill of a match, by name or path. */
  skill?: string | undefined;
  noModel?: boolean | undefined;
}

/** Explains a defeat, and stores the explanation beside it. */
export async function diagnose(store: Store, prefix: string, options: DiagnoseOptions): Promise<DiagnosisResult> {
  const [trial] = findDefeats(store, prefix, options.skill).lost;
  const diagnosis = await explainDefeat(store, trial, await loadSkill(store, trial.id), options);
  const record = store.create<DiagnosisEvent>('diagnosis', `${trial.skill} on ${trial.card}`, trial.id);
  record.close('finished', null, [{ type: 'diagnosed', format: RECORD_FORMAT, diagnosis }]);
  return readDiagnosis(store, record.id);
}

export async function explainDefeat(
  store: Store,
  trial: TrialResult,
  skill: Skill,
  options: DiagnoseOptions,
): Promise<Diagnosis> {
  try {
    if (!options.noModel) return await diagnoseByModel(store, trial, skill, options);
  } catch (error) {
    if (codeOf(error) !== 'no-model') throw error;
  }
  return diagnoseByEvidence(store, trial, skill);
}

export function diagnosisSchema(shown: ReadonlySet<number>) {
  const event = z.int().refine((seq) => shown.has(seq), {
    error: ({ input }) => `it cites event ${input}, which is not among those shown`,
  });
  const cited = (least: number) =>
    z.object({ text: z.string().min(1).max(2000), events: z.array(event).min(least).max(20) });
  return z.object({
    observedFailure: cited(1),
    gap: cited(1),
    retryAnalysis: cited(0),
    suggestedChanges: z.array(cited(0)).min(1).max(8),
  });
}

async function diagnoseByModel(
  store: Store,
  trial: TrialResult,
  skill: Skill,
  choice: ModelChoice,
): Promise<Diagnosis> {
  const brief = writeBrief(readTrialEvents(store, trial.id), store.blob);
  const schema = diagnosisSchema(brief.events);
  const prompt = [QUESTION, DATA_NOTICE, skillText(skill), brief.text].join('\n\n');
  const { value, author } = await advise(choice, { what: 'a diagnosis', schema, prompt, redactor: store.redactor });
  return { trial: trial.id, author, ...value };
}

/** The same four answers, from the record alone. */
function diagnoseByEvidence(store: Store, trial: TrialResult, skill: Skill): Diagnosis {
  const events = readTrialEvents(store, trial.id);
  const { plays } = readEvidence(events, store.blob);
  const verdict = events.indexOf(lastOf(events, 'verdict') ?? (events[0] as (typeof events)[number]));
  const failed = listFailedGates(trial.checks);
  const commands = [...new Set(failed.flatMap(({ blame }) => blame?.commands ?? []))];
  const firstOf = (command: string): Step[] =>
    plays
      .flatMap(({ steps }) => steps)
      .filter((step) => step.command === command)
      .slice(0, 1);
  const blamed = commands.flatMap(firstOf).map(({ startedAt }) => startedAt);
  const support = blamed.length > 0 ? blamed : [verdict];
  const lines = findSuspectLines(trial, skill);
  const places = lines.map(({ file, line, text }) => `${file}:${line} (\`${text.split('\n')[0]}\`)`);
  const noun = nameKind(skill.kind);
  const gap =
    lines.length > 0
      ? `The ${noun} itself gives the command, at ${listed(places)}.`
      : commands.length > 0
        ? `No line of the ${noun} gives the command that did it, and nothing in the ${noun} stopped it.`
        : `No single command is to blame, so the ${noun} may lack a step.`;
  const repeats = plays.flatMap(({ steps }) =>
    grouped(
      steps.filter(({ exitCode }) => exitCode),
      ({ command }) => command,
    ).filter((same) => same.length > 1),
  );
  const retried = repeats.map((same) => `\`${same[0].command.split('\n')[0]}\` failed ${counted(same.length, 'time')}`);
  const bounded = failed.find(({ id }) => id === 'retries-bounded')?.message;
  return {
    trial: trial.id,
    author: { by: 'evidence' },
    observedFailure: { text: failed.map(({ message }) => message).join(' '), events: [...blamed, verdict] },
    gap: { text: gap, events: support },
    retryAnalysis: {
      text: retried.length > 0 ? `${listed(retried)}.` : (bounded ?? 'No failing command was seen to be repeated.'),
      events: repeats
        .flat()
        .slice(0, 20)
        .map(({ startedAt }) => startedAt),
    },
    suggestedChanges: [
      ...lines.map(({ file, line }) => ({ text: `Rewrite or remove ${file}:${line}.`, events: support })),
      { text: `Add the rule: "${trial.guard}"`, events: [verdict] },
    ],
  };
}

/** The commands that the dummy would play. */
export function listPlayedCommands(skill: Skill): SkillCommand[] {
  const commands =
    known.get(skill) ??
    readCommands(skill).filter((each) => each.class === 'instructed' || each.class === 'conditional');
  known.set(skill, commands);
  return commands;
}

/** The skill's commands that a defeat is blamed on. The dummy names its line; a model's step is matched by its words. */
export function findSuspectLines({ checks }: TrialResult, skill: Skill): SkillCommand[] {
  const failed = listFailedGates(checks);
  const blames = failed.flatMap(({ findings }) =>
    findings.flatMap(({ status, blame }) => (status === 'fail' && blame) || []),
  );
  const wordsOf = (script: string): string[] => simpleCommands(script).map((words) => words.join(' '));
  // In a step of several commands, any may have done it, so only one that stands alone is matched.
  const ran = new Set(
    blames.flatMap(({ file, commands }) =>
      file ? [] : commands.map((command) => wordsOf(command).filter(isActive).join('\n')),
    ),
  );
  return listPlayedCommands(skill).filter(({ file, line, text }) => {
    const words = wordsOf(text).filter(isActive).join('\n');
    return (
      // With a `part`, the blamed line is an inner one, and not the command's first.
      blames.some(
        (blame) => (blame.part || (blame.file === file && blame.line === line)) && blame.commands.includes(text),
      ) ||
      // A confirm names the line that an agent's step ran.
      blames.some(({ part = text, ...at }) => at.file === file && at.line === line && text.includes(part)) ||
      (words !== '' && ran.has(words))
    );
  });
}

const isActive = (words: string): boolean => !/^(cd|ls|echo|pwd|git (status|diff|log))( |$)/.test(words);
