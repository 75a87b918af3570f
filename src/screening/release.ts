import type { RecordInfo, Records } from '../evidence/record.ts';
import { grouped } from '../stats/grouped.ts';
import { LAYERS, type Layer, type Provenance, type Verdict, worstOf } from './record.ts';
import { readScreening, type ScreeningResult } from './screen/results.ts';
import { type SmokeHistory, smokeHistory } from './smoke/results.ts';

export interface LayerSummary {
  layer: Layer;
  /** A pressure test is for authoring, and never counts towards a release. */
  required: boolean;
  status: SmokeHistory['status'] | 'missing';
  /** The ids of the records that the status rests on, newest first. */
  records: string[];
  /** How many records are of another install, and so don't count. */
  stale: number;
}

export interface Release extends Pick<Provenance, 'platform' | 'agentVersion'> {
  installHash: string;
  verdict: Verdict;
  missing: Layer[];
  layers: LayerSummary[];
}

export interface Evidence {
  smokes: SmokeHistory[];
  /** Newest first. */
  screenings: ScreeningResult[];
}

export function evidenceIn(records: Records, infos: readonly RecordInfo[]): Evidence {
  const own = infos.filter(({ kind, imported }) => kind === 'screening' && !imported);
  return { smokes: smokeHistory(records, infos), screenings: own.map(({ id }) => readScreening(records, id)) };
}

/** Each agent's install as it was last measured. */
export function lastInstalls({ smokes, screenings }: Evidence): Provenance[] {
  const measured = [
    ...smokes.flatMap(({ runs }) => runs.map((run) => ({ at: run.createdAt, install: run.installedProvenance }))),
    ...screenings.map((run) => ({ at: run.createdAt, install: run.trials.at(-1)?.installedProvenance })),
  ];
  const installs = measured.sort((a, b) => b.at.localeCompare(a.at)).flatMap(({ install }) => install ?? []);
  return grouped(installs, ({ platform }) => platform).map(([newest]) => newest);
}

/** Which layers of evidence there are for exactly this install. */
export function releaseOf({ platform, agentVersion, hash }: Provenance, evidence: Evidence): Release {
  const smokes = evidence.smokes.find((each) => each.platform === platform);
  const screenings = evidence.screenings.filter((each) => each.platform === platform);
  const layers = LAYERS.map((layer): LayerSummary => {
    const runs = screenings.filter((run) => run.layer === layer);
    const found = layer === 'smoke' ? summariseSmokes(smokes, hash) : summariseScreenings(runs, hash);
    return { layer, required: layer !== 'pressure-test', ...found };
  });
  const required = layers.filter((layer) => layer.required);
  const missing = required.filter(({ status }) => status === 'missing').map(({ layer }) => layer);
  const verdict = worstOf(required.map(({ status }) => status));
  return { platform, agentVersion, installHash: hash, verdict, missing, layers };
}

type LayerResult = Pick<LayerSummary, 'status' | 'records' | 'stale'>;

/** An open failure of an earlier install stays open. */
function summariseSmokes(history: SmokeHistory | undefined, hash: string): LayerResult {
  const { runs = [], open = [] } = history ?? {};
  const current = runs.filter(({ installedProvenance }) => installedProvenance?.hash === hash);
  const [newest] = current;
  const stale = runs.length - current.length;
  if (!newest) return { status: 'missing', records: [], stale };
  if (newest.status === 'pass' && open.length > 0) return { status: 'partial', records: [newest.id, ...open], stale };
  return { status: newest.status, records: [newest.id], stale };
}

/** Each case counts in its newest form. Running it again until it passes doesn't undo a failure of the same install. */
function summariseScreenings(runs: readonly ScreeningResult[], hash: string): LayerResult {
  const current = runs.filter(
    ({ trials }) => trials.length > 0 && trials.every(({ installedProvenance }) => installedProvenance.hash === hash),
  );
  const results = current.flatMap(({ id, state, cases, trials }) =>
    cases
      .filter(({ judged, errors }) => judged + errors > 0)
      .map((result) => ({ ...result, id, state, skill: stagedSkill(trials[0]?.installedProvenance) })),
  );
  const deciding = grouped(results, ({ caseId }) => caseId).map(
    (same) =>
      same.find(
        ({ verdict, caseHash, skill }) =>
          verdict === 'fail' && caseHash === same[0].caseHash && skill === same[0].skill,
      ) ?? same[0],
  );
  const verdicts = deciding.map(({ verdict, state }) =>
    verdict === 'pass' && state !== 'finished' ? 'inconclusive' : verdict,
  );
  return {
    status: deciding.length > 0 ? worstOf(verdicts) : 'missing',
    records: [...new Set(deciding.map(({ id }) => id))],
    stale: runs.length - current.length,
  };
}

/** A command is handed its skill, so a repair of that skill leaves the install's hash as it was. */
function stagedSkill(install: Provenance | undefined): string | undefined {
  return install?.platform === 'command' ? install.skill?.hash : undefined;
}
