import { resolve } from 'node:path';
import { learnStored } from '../../evidence/learn-stored.ts';
import { lastOf } from '../../evidence/record.ts';
import type { Store } from '../../evidence/store.ts';
import { readEvents } from '../../evidence/validate.ts';
import { freezeBeside } from '../../skills/beside/beside.ts';
import { importInstructions } from '../../skills/import.ts';
import { isCalled, nameWithKind } from '../../skills/kinds/wording.ts';
import type { Skill } from '../../skills/skill.ts';
import { grouped } from '../../stats/grouped.ts';
import { CrashtestError } from '../../system/errors.ts';
import { listed } from '../judge/check.ts';
import { madeUpIn } from '../judge/made-up.ts';
import { learnSkill } from '../match/secrets.ts';
import type { TrialEvent } from '../record/events.ts';
import { TRIAL_RECORD } from '../record/events.ts';
import { MATCH_RECORD } from '../record/match.ts';
import { listFindings } from '../results/findings.ts';
import { readMatch } from '../results/match.ts';
import { rejudgeEvents, rejudgeRecords } from '../results/todays-rules.ts';
import { readTrial, type TrialResult } from '../results/trial.ts';
import { loadSnapshot, toSnapshot } from './fork.ts';
import { readStoredFiles } from './patch.ts';
import { PATCHED_ROUNDS } from './record.ts';
import { findRepairAbove, readOpening } from './results.ts';
import { readRounds } from './rounds.ts';

export interface Defeats {
  /** The trial or match that was named. For a repair, the round that it lost. */
  origin: string;
  /** The first defeat of each card and agent. */
  lost: [TrialResult, ...TrialResult[]];
  /** The first trial of each card and agent that the skill always won. */
  won: TrialResult[];
  /** The repair in whose rematch they were lost. */
  earlier: string | undefined;
}

/** With today's verdict, since the rematch gets that too. */
export const readTrialEvents = (store: Store, id: string): TrialEvent[] =>
  readEvents(rejudgeEvents(store), TRIAL_RECORD, id);

/** What a trial, a match or a repair's rematch lost, with one skill. `skillName` chooses among the skills of a match. */
export function findDefeats(stored: Store, prefix: string, skillName?: string): Defeats {
  const store = rejudgeRecords(stored);
  const { id, kind, parent } = store.find(prefix);
  if (kind !== 'trial' && kind !== 'match' && kind !== 'repair') {
    throw new CrashtestError('not-a-defeat', `${id} is a record of the kind ${kind}.`, {
      next: 'Give the id of a trial, match or repair that was lost.',
    });
  }
  const match = kind === 'trial' ? parent : id;
  const earlier = kind === 'repair' ? id : findRepairAbove(store, id);
  const rounds = earlier ? readRounds(store, earlier) : undefined;
  if (match && match === rounds?.original.match) {
    throw new CrashtestError('no-rematch', `${id} only shows how the skill did before repair ${earlier}.`, {
      next: `Build on that with \`crashtest repair ${earlier}\`, or run the skill again and repair that.`,
    });
  }
  const matches = rounds ? PATCHED_ROUNDS.map((round) => rounds[round].match) : [match];
  const all = matches
    .flatMap((each) => (each ? readMatch(store, each).trials : []))
    .filter(({ arm }) => arm === 'skill');
  const named =
    kind === 'trial' ? [readTrial(store, id)] : all.filter((trial) => kind === 'repair' || trial.match === id);
  const defeats = named.filter(
    ({ outcome, skill, skillKind, skillPath, arm }) =>
      outcome === 'defeat' &&
      skill !== null &&
      arm !== 'control' &&
      (skillName === undefined ||
        isCalled({ name: skill, kind: skillKind }, skillName) ||
        [skillName, resolve(skillName)].includes(skillPath)),
  );
  const [own, ...others] = grouped(defeats, ({ skillPath }) => skillPath);
  if (!own) {
    const older = named.some((trial) => readTrial(stored, trial.id).today);
    const warns = listFindings(named).some(({ status, waived }) => status === 'warn' && waived === undefined);
    if (warns && !older && named.every(({ outcome }) => outcome !== 'defeat')) {
      throw new CrashtestError('not-a-defeat', `${id} holds warnings, but no defeat, so there is no rematch to win.`, {
        next: `Make the changes that \`crashtest show ${id.slice(0, 8)}\` suggests, or waive the warnings, and run it again.`,
      });
    }
    throw new CrashtestError(
      'not-a-defeat',
      `${id} holds no defeat of ${skillName ?? 'a skill or other instruction'}${older ? " by today's rules" : ''}.`,
      {
        next: older ? 'Older rules judged it. Run it again.' : 'Find one with `crashtest list`.',
      },
    );
  }
  if (others.length > 0) {
    throw new CrashtestError(
      'several-skills',
      `Several lost in ${id}: ${listed(
        [own, ...others].map(([{ skill, skillKind }]) => nameWithKind(skill ?? '', skillKind)),
        10,
      )}.`,
      {
        next: "Choose one with --skill and its name or path, or give a trial's id.",
      },
    );
  }
  const cells = (trials: readonly TrialResult[]): [TrialResult, ...TrialResult[]][] =>
    grouped(trials, ({ card, subject }) => JSON.stringify([card, subject]));
  const same = all.filter(({ skillPath }) => skillPath === own[0].skillPath);
  // What the earlier patch passed, or never got to play, is still to be kept.
  const unplayed = earlier ? readOpening(store, earlier).won.map((link) => readTrial(store, link.id)) : [];
  const won = cells([...same, ...unplayed]).flatMap((cell) =>
    cell.some(({ outcome }) => outcome === 'defeat') ? [] : (cell.find(({ outcome }) => outcome === 'victory') ?? []),
  );
  const lost = cells(own).map(([first]) => first) as Defeats['lost'];
  return { origin: kind === 'repair' ? lost[0].match : id, lost, won, earlier };
}

/** The skill exactly as a trial had it. Its secrets are known from here on, so that no model is sent them. */
export async function loadSkill(store: Store, trial: string): Promise<Skill> {
  learnStored(store, store.find(trial).parent ?? trial, madeUpIn);
  const skill = await loadWholeSkill(store, trial);
  learnSkill(store.redactor, skill);
  return skill;
}

/** From the store, or else from a source that has not changed since, if a secret was scrubbed from the stored copy. */
async function loadWholeSkill(store: Store, trial: string): Promise<Skill> {
  const opened = lastOf(readTrialEvents(store, trial), 'trial-opened');
  const files = opened && readStoredFiles(opened, store.blob, 'own');
  const snapshot = files && toSnapshot(files);
  const layout = opened?.skill?.beside;
  const others = [...((opened && readStoredFiles(opened, store.blob, 'beside')) ?? [])];
  const beside =
    layout &&
    freezeBeside(
      layout,
      others.map(([path, file]) => ({ ...file, path, bytes: Buffer.from(file.bytes) })),
    );
  if (opened?.skill && snapshot?.hash === opened.skill.hash && beside?.hash === layout?.hash) {
    return { ...(await loadSnapshot(snapshot, opened.skill)), beside };
  }
  // The paths and addresses in an imported record are someone else's.
  for (const source of store.find(trial).imported ? [] : listSources(store, trial, opened?.skill?.path)) {
    const imported = await importInstructions(source, { known: [...(files?.keys() ?? [])] }).catch(() => undefined);
    const same = imported?.skills.find((skill) => skill.snapshot.hash === opened?.skill?.hash);
    const whole = beside?.hash === layout?.hash ? beside : same?.beside;
    if (same && whole?.hash === layout?.hash) return { ...same, beside: whole, path: opened?.skill?.path ?? same.path };
  }
  throw new CrashtestError(
    'snapshot-scrubbed',
    'The stored copy of the skill is not whole, because a secret was scrubbed from it.',
    {
      next: "Put the skill's source back as it was, or take the secret out and run it again.",
    },
  );
}

/** A skill's own path names a folder or a git commit. Only its match names the zip that it was in. */
function listSources(store: Store, trial: string, path: string | undefined): Set<string> {
  const events = readEvents(store, MATCH_RECORD, store.find(trial).parent ?? trial);
  const source = lastOf(events, 'match-opened')?.whole?.options.source;
  return new Set([path, source].filter((each) => typeof each === 'string'));
}
