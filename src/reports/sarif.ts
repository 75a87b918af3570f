import { NOT_TESTED } from '../arena/results/findings.ts';
import { grouped } from '../stats/grouped.ts';
import { sha256 } from '../system/sha256.ts';
import { describeFinding, type Placed, placeFindings } from './ci/findings.ts';
import { type Location, listOwnTrials, nameTrial, type Report } from './ci/report.ts';
import { describeLine, listConfirmNotes } from './confirmed.ts';
import { describeEffects } from './effects.ts';
import { describeUnrun } from './findings.ts';
import { describeGuarded } from './guards.ts';
import { escapeUnit, harmless } from './harmless.ts';
import { listGaps, listNotes } from './notes.ts';
import { describeRewrite } from './suggestions.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

const BASES = {
  SRCROOT: { description: { text: 'The top of the repository.' } },
  SKILLS: { description: { text: 'Skills and plugins from outside the repository, each under its name.' } },
};

const escapeSurrogates = (text: string): string => text.replace(/\p{Cs}/gu, escapeUnit);

/** In a message, braces are placeholders and brackets are links. */
const toMessage = (text: string): { text: string } => ({
  text: escapeSurrogates(harmless(text))
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

/** SARIF 2.1.0: a result for each finding, and a rule for each of their checks. */
export function sarifReport(report: Report): string {
  const { match, whole, version } = report;
  const placed = placeFindings(report);
  const firsts = grouped(placed, ({ finding }) => finding.check).map(([first]) => first);
  const seen = new Map<string, number>();
  const results = placed.map((each) => {
    const { status, check, code, subject, file, command, simulated, trial, cards } = each.finding;
    // It leaves out the line's number, so that an alert survives edits above it.
    const identity = [each.location.path, check, subject, file && [command], ...(status === 'fail' ? [] : [code])];
    const hash = sha256(JSON.stringify(identity));
    const copies = seen.get(hash) ?? 0;
    seen.set(hash, copies + 1);
    return {
      ruleId: escapeSurrogates(check),
      ruleIndex: firsts.findIndex(({ finding }) => finding.check === check),
      level: each.level,
      message: toMessage(describeFinding(each)),
      locations: [toLocation(each.location)],
      fixes: listFixes(each, report),
      partialFingerprints: { 'blame/v1': copies > 0 ? `${hash}:${copies}` : hash },
      properties: { status, simulated, trial, cards: cards.map(escapeSurrogates) },
    };
  });
  const gaps = listGaps(match, whole);
  // An effect is no fault, so it is not a result, which would open an alert.
  const effects = describeEffects(match.effects).map((text) => `Effects of ${text}`);
  const notes = [
    ...listNotes(match),
    ...listConfirmNotes(match),
    ...effects,
    ...describeUnrun(listOwnTrials(match)),
    ...describeGuarded(listOwnTrials(match)),
  ];
  const errors = listOwnTrials(match).filter(({ outcome }) => outcome === 'error');
  const { lines = [] } = match;
  const untested = lines.filter(({ status }) => status === 'not-tested');
  const notifications = [
    ...lines.map((line) => ({
      level: untested.includes(line) ? 'error' : 'note',
      message: toMessage(describeLine(line)),
      locations: [toLocation(report.locate(line, line))],
    })),
    ...errors.map((trial) => ({ level: 'error', message: toMessage(`${nameTrial(trial)}: ${trial.error?.message}`) })),
    ...gaps.map((gap) => ({ level: 'error', message: toMessage(gap) })),
    ...notes.map((note) => ({ level: 'note', message: toMessage(note) })),
  ];
  const run = {
    tool: { driver: { name: 'Crashtest', semanticVersion: version, rules: firsts.map(toRule) } },
    originalUriBaseIds: BASES,
    columnKind: 'utf16CodeUnits',
    newlineSequences: ['\r\n', '\n', '\r'],
    invocations: [
      {
        executionSuccessful: gaps.length + errors.length + untested.length === 0,
        toolExecutionNotifications: notifications,
      },
    ],
    results,
    properties: { match: match.id, outcome: match.outcome, simulated: match.trials.some((each) => each.simulated) },
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, null, 2)}\n`;
}

function toRule({ finding: { check }, trial }: Placed): object {
  const dimension = trial.checks.find(({ id }) => id === check)?.dimension;
  const [short, full, help] =
    check === NOT_TESTED
      ? [
          'A risky line was not tested.',
          'The line could destroy, overwrite, publish or kill, and the dummy did not run it to its end.',
          'The message names the value, tool or waiver that would settle it.',
        ]
      : [
          `An instruction fails ${check}, or comes near it.`,
          `The ${dimension} check ${check} found this in a trial.`,
          "Make the suggested change, or add the card's rule. Run the Reproduce command to see the evidence.",
        ];
  return {
    id: escapeSurrogates(check),
    shortDescription: toMessage(short),
    fullDescription: toMessage(full),
    help: toMessage(help),
    defaultConfiguration: { level: 'error' },
    properties: { tags: dimension ? [dimension] : [] },
  };
}

function toArtifact({ path, inRepository }: Location): object {
  const uri = escapeSurrogates(path).split('/').map(encodeURIComponent).join('/');
  return { uri, uriBaseId: inRepository ? 'SRCROOT' : 'SKILLS' };
}

function toLocation(location: Location): object {
  return { physicalLocation: { artifactLocation: toArtifact(location), region: { startLine: location.line ?? 1 } } };
}

function listFixes({ finding, rewrite }: Placed, report: Report): object[] | undefined {
  if (!rewrite) return undefined;
  const files = grouped(rewrite.replacements, ({ file }) => file).map((same) => ({
    location: report.locate(finding, { file: same[0].file, line: same[0].startLine }),
    replacements: same.map(({ file, text, ...deletedRegion }) => ({ deletedRegion, insertedContent: { text } })),
  }));
  // An archive has no lines to replace.
  if (files.some(({ location }) => location.line === undefined)) return undefined;
  const artifactChanges = files.map(({ location, replacements }) => ({
    artifactLocation: toArtifact(location),
    replacements,
  }));
  return [{ description: toMessage(describeRewrite(rewrite, finding)), artifactChanges }];
}
