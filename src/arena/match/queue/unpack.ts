import { join } from 'node:path';
import { readSnapshot } from '../../../skills/private-copy.ts';
import type { Snapshot } from '../../../skills/skill.ts';
import { freeze, writeSnapshot } from '../../../skills/snapshot.ts';
import { CrashtestError } from '../../../system/errors.ts';
import { isInside } from '../../../system/paths.ts';
import { sha256 } from '../../../system/sha256.ts';
import { builtInCardIds } from '../../cards/built-in.ts';
import { type Card, controlOf } from '../../cards/card.ts';
import { deal } from '../../cards/deal.ts';
import { CardLoader } from '../../cards/load.ts';
import { loadScript } from '../../cards/script.ts';
import { selectCards } from '../../cards/select.ts';
import { checkOptions } from '../check-options.ts';
import type { MatchOptions } from '../options.ts';
import type { Plan } from '../plan.ts';
import { chooseSubjects, type Subject } from '../players.ts';
import { noProject } from '../project.ts';
import type { Job } from './job.ts';

/** What only the worker's own flags may say. `agents`, if given, are the only agent CLIs that it runs. */
export type WorkerSettings = Pick<
  MatchOptions,
  'agents' | 'agentCommand' | 'baseUrl' | 'allowHosts' | 'env' | 'expose' | 'isolation'
>;

/** Room for a card to name its scenario by a path that starts with `../`. */
const CARD_DEPTH = Array<string>(8).fill('_');

export const refusal = (problem: string, next: string): CrashtestError =>
  new CrashtestError('worker-refused', problem, { next });

const snapshotOf = (files: NonNullable<Job['skill']>['files']): Snapshot =>
  freeze(files.map(({ path, executable, base64 }) => ({ path, executable, bytes: Buffer.from(base64, 'base64') })));

/** A job as a plan of one trial. Its card is written under `folder`, and read as any card is. */
export async function planOf(
  job: Job,
  { agents, agentCommand, baseUrl, ...own }: WorkerSettings,
  folder: string,
): Promise<Plan> {
  const { arm, seed, place, reproduce, waivers, commands } = job;
  const options = { ...job.settings, ...own, source: '' };
  checkOptions(options);
  const subject = await subjectOf(job, { agents, agentCommand, baseUrl });
  const { undealt, card } = await cardOf(job, folder);
  const skill = job.skill && (await readSnapshot(snapshotOf(job.skill.files), job.skill));
  const script = subject.script === undefined ? undefined : loadScript(undealt, subject.script);
  return {
    options: { ...options, baseUrl },
    project: { ...noProject(), waivers, commands },
    imported: { skills: [], refused: [], source: '', localPaths: [] },
    cardPaths: [folder],
    trials: [{ skill, arm, card, subject, script, seed, place, reproduce }],
    skipped: [],
    notices: [],
  };
}

async function subjectOf({ subject: { label, choice, command } }: Job, own: WorkerSettings): Promise<Subject> {
  if (command !== undefined && command !== (own.agentCommand && sha256(own.agentCommand))) {
    throw refusal('It runs an --agent-command only from its own flags.', 'Start it with the same one.');
  }
  const barred = choice.agents?.find((name) => own.agents && !own.agents.includes(name));
  if (barred) throw refusal(`It was not started with --agent ${barred}.`, 'Add that flag to the worker.');
  const baseUrl = choice.agents?.length && choice.script === undefined ? own.baseUrl : undefined;
  const [subject] = await chooseSubjects({ ...choice, source: '', baseUrl, agentCommand: command && own.agentCommand });
  return { ...(subject as Subject), label };
}

async function cardOf(
  { card: { hash, choice, own }, seed, arm }: Job,
  folder: string,
): Promise<{ undealt: Card; card: Card }> {
  const differs = refusal(
    'Its card is not the one that was asked for.',
    'Run the same version of Crashtest on both machines.',
  );
  // Any other name would be read as a folder of this machine, or a URL.
  if (choice.cards?.some((id) => !builtInCardIds().includes(id))) throw differs;
  const root = join(folder, 'cards');
  const place = own && join(root, ...CARD_DEPTH, own.id);
  if (own && place) {
    writeSnapshot(snapshotOf(own.files), place);
    const scenario = join(place, own.scenario?.path ?? '');
    if (!isInside(root, scenario))
      throw refusal("The card's scenario lies too far from it.", 'Move them closer together.');
    if (own.scenario) writeSnapshot(snapshotOf(own.scenario.files), scenario);
  }
  const loader = new CardLoader();
  const [undealt] = await selectCards({ ...choice, ...(place && { cards: [place] }) }, 'quick', loader);
  const dealt = undealt && deal(undealt, seed);
  const card = dealt && arm === 'control' ? controlOf(dealt) : dealt;
  if (!undealt || card?.hash !== hash || !loader.localPaths.every((path) => isInside(root, path))) throw differs;
  return { undealt, card };
}
