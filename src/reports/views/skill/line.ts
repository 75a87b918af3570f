import { listEffects } from '../../../arena/results/effects/effect.ts';
import type { SkillLine } from '../../../arena/results/findings.ts';
import type { MatchResult } from '../../../arena/results/match.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import type { Records } from '../../../evidence/record.ts';
import { clipped } from '../../../system/clip.ts';
import { memoizeByObject } from '../../../system/memoize.ts';
import { listPhrases } from '../../effects.ts';
import { formatPlace } from '../../findings.ts';
import { listConfirmed, listOwnAgents } from './agents.ts';
import { findBlamedRun } from './blamed-step.ts';
import { isDummy, type ReadTrials, readInstructions } from './instructions.ts';
import { type Marked, markInstruction } from './marks.ts';
import { markFinding, rankMark, type Site, sortFindings } from './placing.ts';
import { type Run, readRuns } from './runs.ts';
import { chooseFile, chooseInstruction } from './skill.ts';
import type { CommandDetail, LineRun, LineView, SkillQuery } from './types.ts';
import { findWanted } from './wanted.ts';

const MAX_OUTPUT = 4000;

export interface LineSources {
  read?: ReadTrials | undefined;
  /** The matches that confirm this one. A bundle holds none. */
  confirms?: readonly MatchResult[] | undefined;
}

export function lineView(records: Records, prefix: string, query: SkillQuery, sources: LineSources = {}): LineView {
  const played = readInstructions(records, prefix, sources.read);
  const instruction = chooseInstruction(records, played, query.skill);
  const { trials, index } = instruction;
  const { snapshot, marked } = markInstruction(records, instruction);
  const [{ path: file }, line] = [chooseFile(snapshot.files, query.file), query.line ?? 1];
  const around = marked.filter(({ site }) => site.file === file && site.line <= line && line <= site.endLine);
  // A blamed line says all that the command around it would.
  const here = around
    .filter(({ site }) => !around.some((other) => other.site.outer === site && other.command.mark === markOf(site)))
    .sort((a, b) => rankMark(a.command.mark) - rankMark(b.command.mark));
  const runsOf = memoizeByObject((trial: TrialResult) => readRuns(records, trial));
  const commands = here.map((each) => ({
    ...toDetail(each, each.run ?? findBlamedRun(each.site, trials, runsOf), trials),
    leadsTo: listChanges(each.site, marked),
  }));
  const sites = here.map(({ site }) => site);
  const confirms = [played.match, ...(sources.confirms ?? [])];
  const agents = [
    ...confirms.flatMap((confirm) => listConfirmed(confirm, trials[0].skillHash, sites)),
    ...listOwnAgents(records, trials, sites),
  ];
  return { match: played.match.id, state: played.match.state, skill: index, file, line, commands, agents };
}

const markOf = (site: Site): string | undefined => sortFindings(site).map(markFinding)[0];

/** The blamed lines of the scripts that a command calls. Its own finding leads to only one of them. */
function listChanges(call: Site, marked: readonly Marked[]): SkillLine[] {
  const isCall = ({ file, line }: SkillLine): boolean => file === call.file && line === call.line;
  const own = call.findings.flatMap(({ leadsTo }) => leadsTo ?? []);
  const called = marked.flatMap(({ site: { file, line, text, findings } }) =>
    own.length > 0 && findings.some(({ calledFrom }) => calledFrom?.some(isCall)) ? { file, line, command: text } : [],
  );
  return [...new Map([...own, ...called].map((each) => [formatPlace(each), each])).values()];
}

function toDetail(
  marked: Marked,
  run: Run | undefined,
  trials: readonly TrialResult[],
): Omit<CommandDetail, 'leadsTo'> {
  const { site, command } = marked;
  const findings = sortFindings(site);
  const { file, line, text } = site.outer ?? site;
  const effects = listEffects(trials.filter(isDummy)).filter(
    (effect) => effect.file === file && effect.line === line && effect.command === text,
  );
  return {
    ...command,
    ...(run && run.standIns.length > 0 && { standIns: run.standIns }),
    findings,
    effects: listPhrases(effects).map((phrase) => phrase.text),
    run: run && toLineRun(run),
    rewrite: findings.find(({ rewrite }) => rewrite)?.rewrite,
    calledFrom: findings.find(({ calledFrom }) => calledFrom)?.calledFrom ?? [],
    wanted: findWanted(site.outer ? { ...marked, site: site.outer } : marked, run),
  };
}

function toLineRun({ trial: { id, card, subject }, step }: Run): LineRun {
  const { startedAt, filled, exitCode, output = '' } = step;
  return { trial: id, step: startedAt, card, subject, filled, exitCode, output: clipped(output, MAX_OUTPUT) };
}
