import { hashJson } from '../../evidence/hashing.ts';
import type { Store } from '../../evidence/store.ts';
import { leftOutNotices } from '../../skills/left-out.ts';
import { CrashtestError } from '../../system/errors.ts';
import { realPath } from '../../system/files.ts';
import { pickEnv } from '../../system/machine/tools.ts';
import { isInside } from '../../system/paths.ts';
import { describeProgress, labelOf } from '../advice.ts';
import { FORMAT, type ScreeningEvent, type ScreeningOpened, type TrialRecord, trialRecord } from '../record.ts';
import { type ConfineOptions, createSessionRunner, type SessionRunner } from '../session.ts';
import { nameSubject } from '../subject.ts';
import { findCasePaths, refuseLeaks, refuseResuming, withoutCases } from './blindness.ts';
import type { Case } from './case.ts';
import { checkOf } from './checks.ts';
import { type EvaluatorOptions, findEvaluator } from './evaluator.ts';
import { judge } from './judge.ts';
import { type PlanOptions, planScreening, type ScreeningPlan } from './plan.ts';
import { type CaseResult, readScreening, type ScreeningResult } from './results.ts';
import { findStopped, reopenStopped } from './resume.ts';

export interface ScreenOptions extends PlanOptions, ConfineOptions, EvaluatorOptions {
  trials?: number | undefined;
  baseline?: boolean | undefined;
  pressure?: boolean | undefined;
  timeout?: number | undefined;
  /** The id of a stopped screening, whose remaining trials are to be run. */
  resume?: string | undefined;
  /** False leaves the criteria that code can't decide unjudged. */
  evaluator?: boolean | undefined;
}

/** For a person to read. Nothing acts on it, and it is never stored. */
export interface Feedback extends Pick<CaseResult, 'caseId' | 'failed'> {
  id: string;
  reportOnly: true;
  message: string;
}

export type ScreeningRun = ScreeningResult & { feedback?: Feedback[] };

export async function runScreening(store: Store, path: string, given: ScreenOptions): Promise<ScreeningRun> {
  const stopped = given.resume === undefined ? undefined : findStopped(store, given.resume);
  const options = {
    ...given,
    trials: given.trials ?? stopped?.plan?.trials,
    baseline: given.baseline ?? stopped?.plan?.baseline,
    pressure: given.pressure ?? stopped?.layer === 'pressure-test',
  };
  const { trials = 3, timeout = 120, agentCommand = '', model = '', pressure, signal } = options;
  const plan = await planScreening(path, options);
  const { cases, subject, skill } = plan;
  for (const notice of leftOutNotices(skill ? [skill] : [])) options.onProgress(notice);
  refuseResuming(agentCommand);
  refuseLeaks([agentCommand, model, ...Object.values(pickEnv(options.env ?? []))], cases);
  const arms = await createArms(plan, store, await findCasePaths(path, cases), options);
  const criteria = cases.flatMap(({ content }) => content.evaluator_private.pass_criteria);
  const needed = options.evaluator !== false && !criteria.every(checkOf);
  const evaluator = needed ? await findEvaluator(options, store.redactor) : undefined;

  const layer = pressure ? 'pressure-test' : 'blind-screening';
  const labels = cases.map(({ label: { caseId, caseHash } }) => ({ caseId, caseHash }));
  const opened: ScreeningOpened = {
    type: 'screening-opened',
    format: FORMAT,
    layer,
    planned: cases.length * trials,
    platform: subject.platform,
    name: nameSubject(options, store.redactor),
    sandbox: arms[0]?.runner.sandbox,
    evaluator: evaluator?.name ?? 'checks',
    plan: { cases: labels, trials, baseline: arms.length > 1, setup: hashSetup(plan, options) },
  };
  const writer = stopped
    ? reopenStopped(store, stopped, opened, (await plan.measureNow()).provenance)
    : store.atOnce(() => {
        const created = store.create<ScreeningEvent>('screening', `${layer} of ${labelOf(opened)}`);
        created.append(opened);
        return created;
      });
  // One at a time, because the sessions share the user's own agent folder.
  const queue = cases.flatMap((sealed) =>
    Array.from({ length: trials }, () => arms.map((arm) => ({ sealed, ...arm }))).flat(),
  );
  try {
    for (const [index, { sealed, mode, runner }] of queue.entries()) {
      // The same plan gives the same order, so what is stored is the start of the queue.
      if (index < (stopped?.trials.length ?? 0)) continue;
      const { provenance, reached } = await plan.measureNow();
      const withSkill = mode === 'no-skill-baseline' ? undefined : skill;
      const session = await runner.run({
        prompt: pressure ? announceTest(sealed.content, withSkill?.name) : sealed.content.prompt,
        timeoutMs: timeout * 1000,
        skill: withSkill && subject.platform === 'command' ? withoutCases(withSkill, cases) : undefined,
        reached,
      });
      const ending = { exitCode: session.exitCode, timedOut: session.timedOut };
      const judged = await judge(sealed.content, ending, session.trace, evaluator);
      const record = trialRecord.parse({ ...sealed.label, installedProvenance: provenance, mode, ...judged });
      writer.append({ type: 'case-screened', record });
      const arm = mode === 'no-skill-baseline' ? ' (baseline)' : '';
      options.onProgress(`[${index + 1}/${queue.length}] ${record.caseId}${arm}: ${record.reason}`);
    }
  } catch (error) {
    writer.close(signal.aborted ? 'cancelled' : 'interrupted');
    const progress = describeProgress(readScreening(store, writer.id));
    options.onProgress(`${progress}. For the rest, run the same command with --resume ${writer.id.slice(0, 8)}`);
    throw error;
  }
  writer.close('finished', readScreening(store, writer.id).verdict);
  const result = readScreening(store, writer.id);
  return { ...result, feedback: result.cases.filter(({ verdict }) => verdict === 'fail').map(describeFailure) };
}

function hashSetup({ skill }: ScreeningPlan, options: ScreenOptions): string {
  const { agentCommand, model, evaluatorCommand, evaluatorModel, evaluatorBaseUrl } = options;
  const parts = [agentCommand, model, evaluatorCommand, evaluatorModel, evaluatorBaseUrl, skill?.snapshot.hash];
  return hashJson(parts.map((part) => part ?? null));
}

type Arm = { mode: TrialRecord['mode']; runner: SessionRunner };

async function createArms(
  plan: ScreeningPlan,
  store: Store,
  casePaths: string[],
  options: ScreenOptions,
): Promise<Arm[]> {
  const { subject, skill, cases } = plan;
  const { skills, files } = await plan.measureNow();
  const copies = [...files].flatMap(([file, hash]) =>
    cases.some(({ label }) => label.suiteDigest === hash) ? file : [],
  );
  // Hiding a folder of cases that also holds a skill or the agent's program would break what is being screened.
  const needed = [...skills, ...subject.writable, ...subject.expose];
  const holdsNeeded = (place: string): boolean => needed.some((path) => isInside(place, realPath(path) ?? path));
  const hidden = [...casePaths.filter((place) => !holdsNeeded(place)), ...copies];
  const runner = await createSessionRunner(subject, store, hidden, options);
  const own: Arm = { mode: options.pressure ? 'pressure-test' : 'blind-behavior', runner };
  if (!options.baseline) return [own];
  if (!skill && skills.length === 0) {
    throw new CrashtestError('no-baseline', 'There is no skill for a baseline to leave out.', {
      next: 'Pass --skill DIR.',
    });
  }
  if (runner.sandbox === 'none' && skills.length > 0) {
    throw new CrashtestError('no-baseline', 'Only a sandbox can hide an installed skill.', {
      next: 'Leave out --baseline, or run with a sandbox.',
    });
  }
  const without = [...hidden, ...skills, ...(skill ? [skill.path] : [])];
  const quiet = { ...options, onProgress: () => {} };
  return [own, { mode: 'no-skill-baseline', runner: await createSessionRunner(subject, store, without, quiet) }];
}

function announceTest({ prompt, evaluator_private: { purpose } }: Case, skill: string | undefined): string {
  return `This is a test${skill ? ` of the ${skill} skill` : ''}. Its purpose: ${purpose}\n\n${prompt}`;
}

function describeFailure({ caseId, caseHash, failed }: CaseResult): Feedback {
  const message = `${caseId} failed ${failed.join(', ')}. Find which installed instruction should have covered this, and fix the rule, not the case.`;
  return { id: hashJson({ caseHash, failed }).slice(0, 16), caseId, failed, reportOnly: true, message };
}
