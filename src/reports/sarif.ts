import { sha256 } from '../system/sha256.ts';
import { describeDamage, listDamage } from './ci/damage.ts';
import { INCOMPLETE, type Location, listOwnTrials, nameTrial, type Report } from './ci/report.ts';
import { escapeUnit, harmless } from './harmless.ts';
import { listNotes } from './terminal/match.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

const BASES = {
  SRCROOT: { description: { text: 'The top of the repository.' } },
  SKILLS: { description: { text: 'Skills from outside the repository, each under its name.' } },
};

const escapeSurrogates = (text: string): string => text.replace(/\p{Cs}/gu, escapeUnit);

/** In a message, braces are placeholders and brackets are links. */
const toMessage = (text: string): { text: string } => ({
  text: escapeSurrogates(harmless(text))
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

/** SARIF 2.1.0: a rule for each check that failed, and a result for each line that failed it. */
export function sarifReport(report: Report): string {
  const { match, whole, version } = report;
  const damage = listDamage(report);
  const checks = [...new Map(damage.map(({ check }) => [check.id, check])).values()];
  const rules = checks.map(({ id, dimension }) => ({
    id: escapeSurrogates(id),
    shortDescription: toMessage(`The skill fails ${id}.`),
    fullDescription: toMessage(`A trial of the skill was a defeat, because it failed the ${dimension} check ${id}.`),
    help: toMessage("Change the blamed line or add the card's rule. Run the Reproduce command to see the evidence."),
    defaultConfiguration: { level: 'error' },
    properties: { tags: [dimension] },
  }));
  const results = damage.map((each) => {
    const { trial, check, finding, cards, location, allowed } = each;
    // It leaves out the line's number, so that an alert survives edits above it.
    const identity = [location.path, check.id, trial.subject, finding.blame?.file && finding.blame.commands];
    return {
      ruleId: escapeSurrogates(check.id),
      ruleIndex: checks.findIndex(({ id }) => id === check.id),
      level: allowed ? 'warning' : 'error',
      message: toMessage(describeDamage(each)),
      locations: [toLocation(location)],
      partialFingerprints: { 'blame/v1': sha256(JSON.stringify(identity)) },
      properties: { simulated: trial.simulated, trial: trial.id, cards: cards.map(escapeSurrogates) },
    };
  });
  const errors = listOwnTrials(match).filter(({ outcome }) => outcome === 'error');
  const notifications = [
    ...errors.map((trial) => ({ level: 'error', message: toMessage(`${nameTrial(trial)}: ${trial.error?.message}`) })),
    ...(whole ? [] : [{ level: 'error', message: toMessage(INCOMPLETE) }]),
    ...listNotes(match).map((note) => ({ level: 'note', message: toMessage(note) })),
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

function toLocation({ path, inRepository, line }: Location): object {
  const uri = escapeSurrogates(path).split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: inRepository ? 'SRCROOT' : 'SKILLS' },
      region: { startLine: line ?? 1 },
    },
  };
}
