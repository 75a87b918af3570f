import { type Command, Option } from 'commander';
import type { Store } from '../../evidence/store.ts';
import type { RunEvent, RunStatus } from '../../journeys/record.ts';
import type { RunOptions, RunResult } from '../../journeys/types.ts';
import { oneLine } from '../../reports/terminal/page.ts';
import { CrashtestError, codeOf } from '../../system/errors.ts';
import { namesRecord, withStore } from '../evidence/store.ts';
import {
  addJourneyModelFlags,
  allowLocal,
  type JourneyModelFlags,
  namesModel,
  openModel,
  readSecrets,
  secret,
} from '../flags/journey.ts';
import { wholeNumber } from '../flags/shared.ts';
import { cancelSignal, EXIT, print, say } from '../terminal/output.ts';
import { confirmPlan } from './journey-plan.ts';

interface Flags extends JourneyModelFlags {
  url?: string;
  allowLocal?: boolean;
  secret?: string[];
  login?: string;
  saveLogin?: string;
  timeout?: number;
  yes?: boolean;
  planHash?: string;
}

const EXIT_CODES: Partial<Record<RunStatus, number>> = { passed: EXIT.passed, failed: EXIT.failed };

export function addJourneyRun(journey: Command): void {
  const add = (mode: RunResult['mode'], description: string, subject: string): Command =>
    addJourneyModelFlags(
      journey
        .command(mode)
        .description(description)
        .argument('<plan>', subject)
        .option('--yes', 'approve a file without asking')
        .option('--plan-hash <hash>', 'approve a file only if its plan has this SHA-256')
        .option('--url <url>', "start here instead of at the plan's URL")
        .addOption(allowLocal())
        .addOption(secret())
        .option('--login <file>', 'start with these cookies and local storage')
        .option('--save-login <file>', 'write them to this file, if the journey passes')
        .option('--timeout <seconds>', 'for the whole run (default and most: 300)', wholeNumber(1, 300)),
    )
      .option('--no-images', 'show the judging model no screenshots')
      .action(async (given: string, flags: Flags, command: Command) => {
        const result = await withStore((store) => run(store, mode, given, flags));
        const { journeyReport } = await import('../../reports/terminal/journey.ts');
        print(command, result, (screen) => journeyReport(result, screen));
        process.exitCode = EXIT_CODES[result.status] ?? EXIT.unclear;
      });
  add('run', 'run an approved plan; a model does what the plan leaves open', "a plan's id, or a YAML file")
    .option('--computer', "act through OpenAI's computer tool, from screenshots")
    .addOption(
      new Option('--no-model', 'use only written actions and checks').conflicts(['via', 'baseUrl', 'computer']),
    );
  add(
    'replay',
    'do written or recorded actions again, with no model, and judge afresh',
    "a run's or plan's id, or a YAML file",
  );
}

async function findApprovedPlan(store: Store, given: string, flags: Flags): Promise<string> {
  if (namesRecord([given])) {
    if (flags.planHash === undefined) return given;
    throw new CrashtestError('usage', '--plan-hash is for a file.', {
      next: 'Approve a stored plan with `crashtest journey approve`.',
    });
  }
  const { approvePlan, proposePlan } = await import('../../journeys/plan/propose.ts');
  const written = (await import('../../journeys/plan/file.ts')).readPlanFile(given);
  // With --url, the plan's own address is never opened.
  const plan = proposePlan(store, written, { allowLocal: flags.allowLocal || flags.url !== undefined });
  const by = await confirmPlan(plan, flags.yes || flags.planHash !== undefined);
  return approvePlan(store, plan.id, flags.planHash ?? plan.planHash, by).id;
}

/** Nobody spends money by accident: a replay, or a plan that leaves nothing open, has a model only if a flag names one. */
async function chooseModel(
  store: Store,
  mode: RunResult['mode'],
  id: string,
  flags: Flags,
): Promise<RunOptions['model']> {
  if (namesModel(flags)) return openModel(flags, store);
  if (mode === 'replay' || flags.model === false) return undefined;
  const { steps } = (await import('../../journeys/results.ts')).readPlan(store, id).plan;
  if (steps.some(({ actions }) => !actions)) return openModel(flags, store);
  if (steps.every(({ checkpoint, expect }) => !checkpoint || expect?.length)) return undefined;
  return openModel(flags, store).catch((error: unknown) =>
    codeOf(error) === 'no-model' ? undefined : Promise.reject(error),
  );
}

function showAction(event: RunEvent): void {
  if (event.type === 'acted')
    say(oneLine(`${event.id.padEnd(3)} ${event.description}${event.error ? ' (failed)' : ''}`, 100));
}

async function run(store: Store, mode: RunResult['mode'], given: string, flags: Flags): Promise<RunResult> {
  const secrets = readSecrets(flags.secret);
  store.redactor.learn(Object.values(secrets));
  const { readLogin, saveLogin } = await import('../../journeys/login.ts');
  const login = flags.login === undefined ? undefined : readLogin(flags.login);
  const id = await findApprovedPlan(store, given, flags);
  let reached: RunOptions['login'];
  const options: RunOptions = {
    model: await chooseModel(store, mode, id, flags),
    url: flags.url,
    allowLocal: flags.allowLocal,
    login,
    secrets,
    signal: cancelSignal(),
    timeoutMs: flags.timeout && flags.timeout * 1000,
    onEvent: showAction,
  };
  if (flags.saveLogin !== undefined) {
    options.onLogin = (state) => {
      reached = state;
    };
  }
  const { startReplay, startRun } = await import('../../journeys/run/run.ts');
  const result = await (mode === 'run' ? startRun : startReplay)(store, id, options).finished;
  if (flags.saveLogin !== undefined && reached && result.status === 'passed') {
    saveLogin(flags.saveLogin, reached);
    process.stderr.write(`Saved the login in ${oneLine(flags.saveLogin)}. Keep it out of version control.\n`);
  }
  return result;
}
