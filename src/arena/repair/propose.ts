import { propose } from '../../evidence/approvals.ts';
import type { Store } from '../../evidence/store.ts';
import { checkChoice } from '../../models/route.ts';
import type { Skill } from '../../skills/skill.ts';
import { CrashtestError } from '../../system/errors.ts';
import { OBEDIENT } from '../cards/script.ts';
import { RECORD_FORMAT } from '../record/events.ts';
import { readMatch } from '../results/match.ts';
import { rejudgeRecords } from '../results/todays-rules.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import { repairByEvidence } from './by-evidence.ts';
import { repairByModel } from './by-model.ts';
import { keepEdit, readPatch, repairByEditor } from './by-user.ts';
import { findFirstDefeat } from './default-run.ts';
import { findDefeats, loadSkill } from './defeats.ts';
import { type DiagnoseOptions, explainDefeat, findSuspectLines } from './diagnose.ts';
import { diffFiles } from './diff.ts';
import { forkSkill, toPlainFiles } from './fork.ts';
import { badPatch, patchFiles } from './patch.ts';
import type { Link, RepairOpened } from './record.ts';
import { findRepair, type RepairResult, readOpening, readRepair } from './results.ts';
import { type Subject, type TryOptions, withPrivatePlay } from './tryout/private-play.ts';
import { pickBest } from './tryout/rank.ts';
import type { Tryout } from './tryout/record.ts';
import { toTryout, tryVersion } from './tryout/tried.ts';
import { areAllElsewhere, listUnmended, noPatchError } from './unmended.ts';

export interface RepairOptions extends DiagnoseOptions, TryOptions {
  /** A file that holds the user's own patch. */
  patch?: string | undefined;
  edit?: boolean | undefined;
}

/** A patch, with all that is said of it. */
interface Draft extends Omit<RepairOpened, 'type' | 'format' | 'skill' | 'lost' | 'won'> {
  patch: string;
}

const NO_MODEL =
  'There is no login or key for a model, so this comes from the evidence alone. `crashtest doctor` shows what is missing.';
const RULES_WON = "The rules' patch is offered, since it played better than the model's.";

/** Proposes a patch to a private fork of the skill. Nothing is stored unless the patch may be approved. */
export async function proposeRepair(store: Store, prefix: string, options: RepairOptions): Promise<RepairResult> {
  const { origin, lost, won, earlier } = findDefeats(store, prefix, options.skill);
  refuseUnrepeatable(store, lost[0]);
  const skill = await loadSkill(store, lost[0].id);
  const byUser = options.patch !== undefined || options.edit === true;
  const { patch, ...draft } = await (byUser ? takeOwnPatch : findPatch)(store, { skill, lost }, options);
  const fork = await forkSkill(skill, patch);
  const notices = [
    ...(earlier ? [`This patch goes on top of repair ${earlier.slice(0, 8)}. Applying it writes that one too.`] : []),
    ...draft.notices,
    ...(lost.some(({ script }) => script && script !== OBEDIENT)
      ? ["A script doesn't read the skill, so no patch can change its result. Use the dummy, or --script obedient."]
      : []),
  ];
  const link = ({ id, head }: TrialResult): Link => ({ id, head });
  const opened: RepairOpened = {
    type: 'repair-opened',
    format: RECORD_FORMAT,
    skill: { name: skill.name, path: skill.path, before: skill.snapshot.hash, after: fork.snapshot.hash },
    lost: lost.map(link),
    won: won.map(link),
    ...draft,
    notices,
  };
  return submit(store, origin, opened, trimSecretContext(store, skill, fork, patch));
}

/** The best patch of the rules and a model, by their private plays. */
function findPatch(store: Store, subject: Subject, options: RepairOptions): Promise<Draft> {
  const { skill, lost } = subject;
  const failOn = readMatch(store, readTrial(store, findFirstDefeat(store, lost[0].id)).match).failOn;
  if (!options.noModel) checkChoice(options);
  return withPrivatePlay(store, subject, options, async (play) => {
    const task = { play, lost, failOn, unpatched: await tryVersion(play, skill, failOn) };
    const [ruled, failing] = [await repairByEvidence(task), listUnmended(task)];
    if (!ruled && areAllElsewhere(failing)) throw noPatchError(failing);
    const diagnosis = await explainDefeat(store, lost[0], skill, options);
    const model = diagnosis.author.by === 'model' ? await repairByModel(store, task, diagnosis, options) : undefined;
    const best = pickBest([model?.best ?? [], ruled ?? []].flat(), ({ rank }) => rank);
    if (!best) throw noPatchError(failing, model && 'No patch from the model helped.');
    const isModels = model !== undefined && best === model.best;
    return {
      patch: diffFiles(toPlainFiles(skill.snapshot), toPlainFiles(best.version.snapshot)),
      author: isModels ? model.author : { by: 'evidence' },
      asked: model && { ...model.author, tries: model.tries },
      diagnosis,
      reasons: best.reasons,
      unmended: listUnmended(task, best),
      tryout: await toTryout(best, play),
      notices: model ? (isModels ? [] : [RULES_WON]) : options.noModel ? [] : [NO_MODEL],
    };
  });
}

/** It is played too, but never refused for its result. */
async function takeOwnPatch(store: Store, subject: Subject, options: RepairOptions): Promise<Draft> {
  const { skill, lost } = subject;
  const noModel = options.noModel || options.via === undefined;
  const diagnosis = await explainDefeat(store, lost[0], skill, { ...options, noModel });
  const patch =
    options.patch === undefined
      ? await repairByEditor(store, skill, findSuspectLines(lost[0], skill)[0]?.file ?? skill.entry)
      : readPatch(options.patch);
  try {
    const tryout = await tryPatch(store, subject, await forkSkill(skill, patch), options);
    return { patch, author: { by: 'user' }, diagnosis, tryout, notices: [] };
  } catch (error) {
    throw options.edit ? keepEdit(store, skill, patch, error) : error;
  }
}

const tryPatch = (store: Store, subject: Subject, fork: Skill, options: TryOptions): Promise<Tryout> =>
  withPrivatePlay(store, subject, options, async (play) => toTryout(await tryVersion(play, fork), play));

/** Proposes a person's edit of an earlier patch, with the same diagnosis. `texts` are whole files, by path. */
export async function reviseRepair(
  store: Store,
  prefix: string,
  texts: Record<string, string>,
  options: TryOptions,
): Promise<RepairResult> {
  const id = findRepair(store, prefix, 'to-change');
  const opened = readOpening(store, id);
  const { patch: earlier, origin } = readRepair(store, id);
  const skill = await loadSkill(store, opened.lost[0]?.id ?? '');
  const before = toPlainFiles(skill.snapshot);
  const after = new Map(patchFiles(before, earlier, skill.folder));
  for (const [path, text] of Object.entries(texts)) {
    const file = after.get(path);
    // A browser's text box has only plain line ends.
    const native = file && Buffer.from(file.bytes).includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
    after.set(path, { bytes: Buffer.from(native), executable: file?.executable ?? false });
  }
  const patch = diffFiles(before, after);
  if (patch === '') throw badPatch('That is the skill as it was.', 'Change the line that lost.');
  const fork = await forkSkill(skill, patch);
  const lost = opened.lost.map((link) => readTrial(rejudgeRecords(store), link.id)) as Subject['lost'];
  const { reasons, unmended, asked, ...kept } = opened;
  const tryout = await tryPatch(store, { skill, lost }, fork, options);
  // Proposed again as it was, it keeps its bytes, author and reasons.
  if (fork.snapshot.hash === opened.skill.after) return submit(store, origin, { ...opened, tryout }, earlier);
  const revised: RepairOpened = {
    ...kept,
    skill: { ...opened.skill, after: fork.snapshot.hash },
    author: { by: 'user' },
    tryout,
    notices: opened.notices.filter((notice) => notice !== NO_MODEL && notice !== RULES_WON),
  };
  return submit(store, origin, revised, trimSecretContext(store, skill, fork, patch));
}

/** The patch, with fewer lines of context if those hold a secret. */
function trimSecretContext({ redactor }: Store, skill: Skill, fork: Skill, patch: string): string {
  const withContext = (lines: number): string =>
    diffFiles(toPlainFiles(skill.snapshot), toPlainFiles(fork.snapshot), lines);
  const isClean = (text: string): boolean => redactor.text(text) === text;
  return isClean(patch) ? patch : ([2, 1, 0].map(withContext).find(isClean) ?? patch);
}

function submit(store: Store, parent: string, opened: RepairOpened, patch: string): RepairResult {
  const { name: title, path: scope } = opened.skill;
  return readRepair(
    store,
    propose(store, { kind: 'repair', title, parent, scope, bytes: Buffer.from(patch), events: [opened] }),
  );
}

/** A rematch runs the flags in the trial's record, so they must be the user's own. */
function refuseUnrepeatable(store: Store, { id, agent, reproduce }: TrialResult): void {
  if (store.find(id).imported) {
    throw new CrashtestError(
      'imported-record',
      `${id} was imported, and nothing in someone else's record is ever run.`,
      {
        next: `If you trust it, run it here and repair that: ${reproduce}`,
      },
    );
  }
  if (agent !== 'manual') return;
  throw new CrashtestError('no-rematch', `${id} was played by hand, so it can't be played again from here.`, {
    next: 'Use `crashtest diagnose`, edit the skill, and stage it again.',
  });
}
