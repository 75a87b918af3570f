import { userInfo } from 'node:os';
import type { Store } from '../../evidence/store.ts';
import { CrashtestError } from '../../system/errors.ts';
import { labelOf } from '../advice.ts';
import { type Dimensions, FORMAT, NOT_RUN, type ScreeningEvent, trialRecord, verdictOf } from '../record.ts';
import { nameSubject } from '../subject.ts';
import type { Case } from './case.ts';
import { type PlanOptions, planScreening } from './plan.ts';
import { readScreening, type ScreeningResult, verdictOfRun } from './results.ts';

/** Shows a person the case, and gives their mark for each criterion. */
export type AskPerson = (content: Case, platform: string) => Promise<Dimensions>;

/** Records a person's verdicts. No agent is started here, and nothing is stored unless they answer everything. */
export async function accept(
  store: Store,
  path: string,
  options: PlanOptions,
  person: AskPerson,
): Promise<ScreeningResult> {
  const plan = await planScreening(path, options);
  const { platform } = plan.subject;
  const { provenance } = await plan.measureNow();
  const records = [];
  for (const { content, label } of plan.cases) {
    const dimensions = await person(content, platform);
    const verdict = verdictOf(dimensions);
    const judged = { verdict, dimensions, reason: `person-confirmed-${verdict}` };
    const process = { subject: NOT_RUN, evaluator: NOT_RUN };
    records.push(
      trialRecord.parse({ ...label, installedProvenance: provenance, mode: 'manual-acceptance', ...judged, process }),
    );
  }
  if ((await (await planScreening(path, options)).measureNow()).provenance.hash !== provenance.hash) {
    const problem = 'The install changed while you were trying it, so nothing was recorded.';
    throw new CrashtestError('install-changed', problem, { next: 'Start again with the install as it is now.' });
  }
  const [layer, planned] = ['manual-acceptance', records.length] as const;
  const [name, evaluator] = [nameSubject(options, store.redactor), `person ${userInfo().username}`];
  const events: ScreeningEvent[] = [
    { type: 'screening-opened', format: FORMAT, layer, platform, name, evaluator, planned },
    ...records.map((record) => ({ type: 'case-screened' as const, record })),
  ];
  const verdict = verdictOfRun(records, planned);
  return store.atOnce(() => {
    const writer = store.create<ScreeningEvent>('screening', `${layer} of ${labelOf({ platform, name })}`);
    writer.close('finished', verdict, events);
    return readScreening(store, writer.id);
  });
}
