import { counted } from '../../arena/judge/check.ts';
import type { LoadRate, PairingResult, TriggersResult } from '../../arena/triggers/results.ts';
import { grouped } from '../../stats/grouped.ts';
import { formatInterval } from '../wording.ts';
import { type Cell, markOf, oneLine, Page, paintOf, type Screen, shortId, writeColumns } from './page.ts';

export function triggersReport(run: TriggersResult, screen: Screen): string {
  const page = new Page(screen);
  const { bold, dim, yellow } = page.colours;
  for (const result of run.results) writePairing(page, result, run.sandbox);
  page.gap();
  for (const notice of [run.stopped?.message ?? [], run.notices].flat()) page.prose(notice, 0, yellow);
  const queries = run.results.flatMap((result) => result.queries);
  const having = (outcome: string): number => queries.filter((query) => query.outcome === outcome).length;
  const unstarted = queries.reduce((sum, { trials }) => sum + run.trialsPerQuery - trials.length, 0);
  const lost = queries.reduce((sum, { errors, unknown }) => sum + errors + unknown, 0);
  const tokens = run.usage.inputTokens + run.usage.outputTokens;
  const counts = [
    `${having('victory')} of ${queries.length} ${queries.length === 1 ? 'query' : 'queries'} as expected`,
    having('error') && `${having('error')} undecided`,
    lost && `${counted(lost, 'trial')} with no result`,
    run.state !== 'finished' && run.state,
    unstarted && `${counted(unstarted, 'trial')} not run`,
    tokens && `${tokens.toLocaleString('en')} tokens`,
  ];
  const word = paintOf(run.outcome, page.colours)(bold(run.outcome.toUpperCase()));
  page.raw(`${word}  ${counts.filter(Boolean).join(', ')}  ${dim(`crashtest show ${shortId(run.id)}`)}`);
  return page.toString();
}

function writePairing(page: Page, result: PairingResult, sandbox: string): void {
  const { bold } = page.colours;
  const { agent, agentVersion, model, baseUrl, queries } = result;
  const who = [[agent, agentVersion].filter(Boolean).join(' '), model, baseUrl && `at ${baseUrl}`].filter(Boolean);
  const about = `${who.join(', ')} · sandbox: ${sandbox} · snapshot ${shortId(result.skillHash)}`;
  page.heading(oneLine(result.skill), about);
  page.gap();
  const section = (title: string, should: boolean, total: LoadRate): Cell[][] => {
    const rows = queries
      .filter(({ shouldTrigger }) => shouldTrigger === should)
      .map(({ outcome, query, ...rate }): Cell[] => {
        const paint = paintOf(outcome, page.colours);
        return [[markOf(outcome), paint], ...formatRate(rate), outcome === 'victory' ? query : [query, paint]];
      });
    const heading = ['', ...formatRate(total), title].map((text): Cell => [text, bold]);
    return rows.length > 0 ? [heading, ...rows] : [];
  };
  const sections = [section('Should load', true, result.should), section('Should not load', false, result.shouldNot)];
  const rows = sections.filter((each) => each.length > 0).flatMap((each, at) => (at > 0 ? [[], ...each] : each));
  writeColumns(page, ['', 'loaded', '95% interval', 'left out', ''], rows);
  page.gap();
  writeNotes(page, result);
}

function formatRate({ loaded, judged, interval, errors, unknown }: LoadRate): string[] {
  return [
    `${loaded} of ${judged}`,
    judged > 0 ? formatInterval(interval) : '',
    [errors && counted(errors, 'error'), unknown && `${unknown} unknown`].filter(Boolean).join(', '),
  ];
}

function writeNotes(page: Page, { agent, queries, descriptionWithheld }: PairingResult): void {
  const trials = queries.flatMap((query) => query.trials).filter(({ loaded }) => loaded === null);
  for (const same of grouped(trials, ({ error }) => error?.message ?? '')) {
    const why = same[0].error?.message ?? `The record of ${agent} doesn't show whether the model read the skill.`;
    page.field(same[0].error ? 'No result' : 'Unknown', `${counted(same.length, 'trial')}: ${why}`);
  }
  if (descriptionWithheld) {
    page.field('Note', `${agent} did not show the model the description, so rewording it would change nothing.`);
    return;
  }
  const failed = (should: boolean): boolean =>
    queries.some(({ outcome, shouldTrigger }) => outcome === 'defeat' && shouldTrigger === should);
  const fixes = [failed(true) && 'name the requests that it missed', failed(false) && 'say what it is not for'];
  if (fixes.some(Boolean)) page.field('Next', `In the skill's description, ${fixes.filter(Boolean).join(', and ')}.`);
}
