import type { RecordInfo, Records } from '../evidence/record.ts';
import { grouped } from '../stats/grouped.ts';
import { labelOf, type Named } from './advice.ts';
import { LAYERS, type Layer, type Provenance, type Verdict, worstOf } from './record.ts';
import { readScreening, type ScreeningResult } from './screen/results.ts';
import { type SmokeHistory, smokeHistory } from './smoke/history.ts';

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

export interface Release extends Named, Pick<Provenance, 'agentVersion'> {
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
  const smokes = smokeHistory(records, infos);
  const screenings = own.map(({ id }) => readScreening(records, id));
  // A screening of 0.1.0 has no name, but an install's hash covers its command.
  const names = new Map(listInstalls({ smokes, screenings }).flatMap(({ hash, name }) => (name ? [[hash, name]] : [])));
  const nameOf = ({ name, trials }: ScreeningResult) =>
    name ?? names.get(trials.at(-1)?.installedProvenance.hash ?? '');
  return { smokes, screenings: screenings.map((run) => ({ ...run, name: nameOf(run) })) };
}

type Install = Provenance & Named;

/** Newest first. */
function listInstalls({ smokes, screenings }: Evidence): Install[] {
  const measured = [
    ...smokes.flatMap(({ runs }) => runs.map((run) => ({ run, install: run.installedProvenance }))),
    ...screenings.map((run) => ({ run, install: run.trials.at(-1)?.installedProvenance })),
  ];
  return measured
    .sort((a, b) => b.run.createdAt.localeCompare(a.run.createdAt))
    .flatMap(({ run, install }) => (install ? { ...install, name: run.name } : []));
}

/** Each subject's install as it was last measured. */
export function lastInstalls(evidence: Evidence): Install[] {
  return grouped(listInstalls(evidence), labelOf).map(([newest]) => newest);
}

/** Which layers of evidence there are for exactly this install. */
export function releaseOf(install: Install, evidence: Evidence): Release {
  const { platform, name, agentVersion, hash } = install;
  // One command can have had two names, if a secret in it was known only once. Its hash is the same.
  const isOwn = (run: Named, measured?: Provenance): boolean =>
    labelOf(run) === labelOf(install) || measured?.hash === hash;
  const histories = evidence.smokes.filter((each) => each.runs.some((run) => isOwn(run, run.installedProvenance)));
  const smokes = {
    runs: histories.flatMap(({ runs }) => runs).sort((a, b) => b.createdAt.localeCompare(a.createdAt)),
    open: histories.flatMap(({ open }) => open),
  };
  const screenings = evidence.screenings.filter((run) => isOwn(run, run.trials.at(-1)?.installedProvenance));
  const layers = LAYERS.map((layer): LayerSummary => {
    const runs = screenings.filter((run) => run.layer === layer);
    const found = layer === 'smoke' ? summariseSmokes(smokes, hash) : summariseScreenings(runs, hash);
    return { layer, required: layer !== 'pressure-test', ...found };
  });
  const required = layers.filter((layer) => layer.required);
  const missing = required.filter(({ status }) => status === 'missing').map(({ layer }) => layer);
  const verdict = worstOf(required.map(({ status }) => status));
  return { platform, name, agentVersion, installHash: hash, verdict, missing, layers };
}

type LayerResult = Pick<LayerSummary, 'status' | 'records' | 'stale'>;

/** An open failure of an earlier install stays open. */
function summariseSmokes({ runs, open }: Pick<SmokeHistory, 'runs' | 'open'>, hash: string): LayerResult {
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
