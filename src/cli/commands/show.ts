import type { Command } from 'commander';
import { madeUpIn } from '../../arena/judge/made-up.ts';
import { readAudit } from '../../audit/record.ts';
import type { RecordInfo } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { auditReport } from '../../reports/terminal/audit.ts';
import { contractReport } from '../../reports/terminal/contract.ts';
import { diagnosisReport } from '../../reports/terminal/diagnosis.ts';
import { reviewReport } from '../../reports/terminal/journey-review.ts';
import { matchReport } from '../../reports/terminal/match.ts';
import type { Screen } from '../../reports/terminal/page.ts';
import { repairReport } from '../../reports/terminal/repair.ts';
import { screeningReport } from '../../reports/terminal/screening.ts';
import { smokeReport } from '../../reports/terminal/smoke.ts';
import { trialReport } from '../../reports/terminal/trial.ts';
import { triggersReport } from '../../reports/terminal/triggers.ts';
import { CrashtestError } from '../../system/errors.ts';
import { withStore } from '../evidence/store.ts';
import { print } from '../terminal/output.ts';

export function addShow(program: Command): void {
  program
    .command('show')
    .description("show any stored record again, such as a match's report or a trial's checks and steps")
    .argument('<id>', "a record's id, or the start of it")
    .action(async (prefix: string, _: unknown, command: Command) => {
      const [value, report] = await withStore(async (store) => {
        const record = store.find(prefix);
        (await import('../../evidence/learn-stored.ts')).learnStored(store, record.id, madeUpIn);
        return read(store, record);
      });
      print(command, value, report);
    });
}

async function read(store: Store, { id, kind, parent }: RecordInfo): Promise<[unknown, (screen: Screen) => string]> {
  const shown = <T>(stored: T, report: (value: T, screen: Screen) => string): [T, (screen: Screen) => string] => {
    // What a person is to approve is shown byte for byte.
    const value = store.find(id).state === 'pending' || kind === 'fix' ? stored : store.redactor.value(stored);
    return [value, (screen) => report(value, screen)];
  };
  if (kind === 'fix' || kind === 'fix-patch') {
    const { fixReport, WHOLE_FIX } = await import('../../reports/terminal/fix.ts');
    const fix = (await import('../../reports/views/fix.ts')).fixView(store, id);
    return shown(fix, (value, screen) => fixReport(value, screen, WHOLE_FIX));
  }
  if (kind === 'journey' || kind === 'journey-plan') {
    const { readPlan, readRun } = await import('../../journeys/results.ts');
    const { journeyReport, planReport } = await import('../../reports/terminal/journey.ts');
    return kind === 'journey' ? shown(readRun(store, id), journeyReport) : shown(readPlan(store, id), planReport);
  }
  if (kind === 'journey-demo' && parent) return read(store, store.find(parent));
  if (kind === 'journey-review' || kind === 'journey-export') {
    return shown((await import('../../journeys/review/record.ts')).readReview(store, id), reviewReport);
  }
  const { readSteps } = await import('../../arena/results/steps.ts');
  const { readTrial } = await import('../../arena/results/trial.ts');
  if (kind === 'match')
    return shown((await import('../../arena/results/shards.ts')).readWholeMatch(store, id), matchReport);
  if (kind === 'trial') return shown({ ...readTrial(store, id), ...readSteps(store, id) }, trialReport);
  if (kind === 'audit') return shown(readAudit(store, id), auditReport);
  if (kind === 'triggers')
    return shown((await import('../../arena/triggers/results.ts')).readTriggers(store, id), triggersReport);
  if (kind === 'screening')
    return shown((await import('../../screening/screen/results.ts')).readScreening(store, id), screeningReport);
  if (kind === 'smoke' || kind === 'retirement') {
    const smoke = (await import('../../screening/smoke/results.ts')).readSmoke(store, parent ?? id);
    return shown(smoke, (value, screen) => smokeReport([value], screen));
  }
  const { readDiagnosis, readRepair } = await import('../../arena/repair/results.ts');
  if (kind === 'diagnosis') return shown(readDiagnosis(store, id), diagnosisReport);
  if (kind === 'repair' || kind === 'apply') {
    const repair = readRepair(store, (kind === 'apply' && parent) || id);
    return shown(repair, (value, screen) => repairReport(value, screen, ['diagnosis', 'patch', 'comparison', 'next']));
  }
  const contract =
    kind === 'contract' && (await import('../../arena/repair/advice/contract.ts')).readContract(store, id);
  if (contract) return shown(contract, contractReport);
  throw new CrashtestError('cannot-show', `${id} is a ${kind} record, which this version can't show.`, {
    next: 'Upgrade Crashtest.',
  });
}
