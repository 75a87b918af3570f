/**
 * @typedef {{ file?: string, line?: number }} Place
 * @typedef {{ code: string, status: string, blame?: Place }} Finding
 * @typedef {{ id: string, status: string, blame?: Place, findings: Finding[] }} Check
 * @typedef {{ ran: number, total: number, commands: (Place & { ran: boolean })[] }} Coverage
 * @typedef {object} Trial
 * @property {string} skill
 * @property {string} card
 * @property {number} seed
 * @property {string} outcome
 * @property {{ code: string }} [error]
 * @property {Check[]} [checks]
 * @property {{ id: string, provoked: boolean }[]} [faults]
 * @property {Coverage} [coverage]
 * @typedef {{ outcome?: string, error?: { code: string }, trials?: Trial[] }} Match What `run --json` prints.
 * @typedef {Record<string, string>} Verdicts
 */

/**
 * What two builds must agree on. Commit ids, output and messages are left out, since they differ between any two runs.
 * @param {Match} match
 * @returns {Verdicts}
 */
export function listVerdicts({ outcome, error, trials = [] }) {
  /** @type {Verdicts} */
  const verdicts = { match: outcome ?? `refused: ${error?.code}` };
  for (const trial of trials) {
    const name = `${trial.skill} on ${trial.card}, seed ${trial.seed}`;
    verdicts[`${name}: outcome`] = [trial.outcome, trial.error?.code].filter(Boolean).join(' ');
    for (const { id, provoked } of trial.faults ?? []) verdicts[`${name}: ${id} provoked`] = `${provoked}`;
    for (const { id, status, blame, findings } of trial.checks ?? []) {
      const found = findings.map((finding) => `${finding.code} ${finding.status}${formatPlace(finding.blame)}`);
      verdicts[`${name}: ${id}`] = [`${status}${formatPlace(blame)}`, ...found].join(', ');
    }
    if (!trial.coverage) continue;
    verdicts[`${name}: coverage`] = `${trial.coverage.ran} of ${trial.coverage.total}`;
    for (const [index, command] of trial.coverage.commands.entries()) {
      verdicts[`${name}: command ${index + 1}`] = `${command.ran ? 'ran' : 'did not run'}${formatPlace(command)}`;
    }
  }
  return verdicts;
}

/** @param {Verdicts} before @param {Verdicts} after @returns {string[]} */
export function listDifferences(before, after) {
  return Object.keys({ ...before, ...after })
    .filter((key) => before[key] !== after[key])
    .map((key) => `${key}: ${before[key] ?? 'nothing'} -> ${after[key] ?? 'nothing'}`);
}

/** @param {Place | undefined} place @returns {string} */
function formatPlace(place) {
  return place?.line === undefined ? '' : ` at ${place.file}:${place.line}`;
}
