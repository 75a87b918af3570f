// Commands that may have had a part in damage which is blamed on another place, or on none.

import { isDamage } from '../../../arena/record/confirming.ts';
import { type LineFinding, NOT_TESTED } from '../../../arena/results/findings.ts';
import type { TrialResult } from '../../../arena/results/trial.ts';
import { findRisk } from '../../../skills/commands/risk.ts';
import { isDummy } from './instructions.ts';
import type { Site } from './placing.ts';

const tellsOfDamage = (finding: LineFinding): boolean => finding.check !== NOT_TESTED && isDamage(finding);

/** Blame goes to the line inside a function. This gives its findings to the call too, and lists any further calls. */
export function blameCalls(sites: readonly Site[], trials: readonly TrialResult[]): Set<Site> {
  const blames = trials
    .filter(isDummy)
    .flatMap(({ checks }) => checks.flatMap(({ findings }) => findings.flatMap(({ blame }) => blame ?? [])));
  const others = new Set<Site>();
  for (const inner of sites.filter(({ outer }) => outer)) {
    const steps = blames.filter(({ file, line }) => file === inner.file && line === inner.line);
    const texts = new Set(steps.map(({ commands }) => commands[0]));
    const calls = sites.filter(
      (site) => site !== inner.outer && site.covered && site.covered.class !== 'forbidden' && texts.has(site.text),
    );
    const first = calls.find(({ covered }) => covered?.class === 'instructed') ?? calls[0];
    // A loop that is written twice is no call.
    if (first && !first.text.includes(inner.text)) first.findings.push(...inner.findings);
    for (const call of calls) others.add(call);
  }
  return others;
}

/** Why a command that ran well, and has no finding, is still not known to be safe. */
export function makeSuspecter(
  sites: readonly Site[],
  calls: ReadonlySet<Site>,
  unplaced: readonly LineFinding[],
  trials: readonly TrialResult[],
): (site: Site) => string | undefined {
  const own = new Set(trials.filter(isDummy).map(({ id }) => id));
  const hasStray = unplaced.some((each) => each.file === undefined && tellsOfDamage(each) && own.has(each.trial));
  const blamed = new Set(
    sites.flatMap(({ file, line, findings }) => (findings.some(tellsOfDamage) ? `${file}:${line}` : [])),
  );
  return (site) => {
    if (hasStray) return 'It ran, but may be the cause of damage that no line is blamed for.';
    if (calls.has(site)) return 'It ran, but the same command is blamed at another line, and is blamed only once.';
    // The judge keeps one finding for each line and thing lost.
    if (blamed.has(`${site.file}:${site.line}`) && findRisk(site.text)) {
      return 'It ran, but is risky, and another command on its line is blamed for what it could have lost.';
    }
    return undefined;
  };
}
