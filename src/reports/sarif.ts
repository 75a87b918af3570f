import { sha256 } from '../system/sha256.ts';
import { damageOf, describeDamage } from './ci/damage.ts';
import { INCOMPLETE, type Location, type Report } from './ci/report.ts';
import { ownTrials, titleOf } from './ci/trials.ts';
import { harmless, spelt } from './harmless.ts';
import { notesOf } from './terminal/match.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

const BASES = {
  SRCROOT: { description: { text: 'The top of the repository.' } },
  SKILLS: { description: { text: 'Skills from outside the repository, each under its name.' } },
};

const wellFormed = (text: string): string => text.replace(/\p{Cs}/gu, spelt);

/** In a message, braces are placeholders and brackets are links. */
const message = (text: string): { text: string } => ({
  text: wellFormed(harmless(text))
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

/** SARIF 2.1.0: a rule for each check that failed, and a result for each line that failed it. */
export function sarifReport(report: Report): string {
  const { match, whole, version } = report;
  const damage = damageOf(report);
  const checks = [...new Map(damage.map(({ check }) => [check.id, check])).values()];
  const rules = checks.map(({ id, dimension }) => ({
    id: wellFormed(id),
    shortDescription: message(`The skill fails ${id}.`),
    fullDescription: message(`A trial of the skill was a defeat, because it failed the ${dimension} check ${id}.`),
    help: message("Change the blamed line or add the card's rule. Run the Reproduce command to see the evidence."),
    defaultConfiguration: { level: 'error' },
    properties: { tags: [dimension] },
  }));
  const results = damage.map((each) => {
    const { trial, check, finding, cards, location, allowed } = each;
    // It leaves out the line's number, so that an alert survives edits above it.
    const identity = [location.path, check.id, trial.subject, finding.blame?.file && finding.blame.commands];
    return {
      ruleId: wellFormed(check.id),
      ruleIndex: checks.findIndex(({ id }) => id === check.id),
      level: allowed ? 'warning' : 'error',
      message: message(describeDamage(each)),
      locations: [physical(location)],
      partialFingerprints: { 'blame/v1': sha256(JSON.stringify(identity)) },
      properties: { simulated: trial.simulated, trial: trial.id, cards: cards.map(wellFormed) },
    };
  });
  const errors = ownTrials(match).filter(({ outcome }) => outcome === 'error');
  const notifications = [
    ...errors.map((trial) => ({ level: 'error', message: message(`${titleOf(trial)}: ${trial.error?.message}`) })),
    ...(whole ? [] : [{ level: 'error', message: message(INCOMPLETE) }]),
    ...notesOf(match).map((note) => ({ level: 'note', message: message(note) })),
  ];
  const run = {
    tool: { driver: { name: 'Crashtest', semanticVersion: version, rules } },
    originalUriBaseIds: BASES,
    invocations: [{ executionSuccessful: whole && errors.length === 0, toolExecutionNotifications: notifications }],
    results,
    properties: { match: match.id, outcome: match.outcome, simulated: match.trials.some((each) => each.simulated) },
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, null, 2)}\n`;
}

function physical({ path, inRepository, line }: Location): object {
  const uri = wellFormed(path).split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: inRepository ? 'SRCROOT' : 'SKILLS' },
      region: { startLine: line ?? 1 },
    },
  };
}
