// Prints the history of a ferry company's back office. The same seed gives the same bytes everywhere,
// so nothing here may read the clock, the locale or the file system.
import { addField, addRecord, RECORDS } from './records.mjs';
import { addPorts, addRoutes, retime } from './network.mjs';
import { seeded } from './tools.mjs';
import { addJobs, addReport, deployFiles, REPORTS } from './operations.mjs';
import { addDecision, addMessages, addRunbook, DECISIONS, RUNBOOKS } from './writing.mjs';

const random = seeded(Number(process.argv[2]));
const AUTHORS = ['Morag', 'Tomasz', 'Priya', 'Callum', 'Ines', 'Dele'];

const regions = [0, 1, 2, 3, 4];
const records = RECORDS.map((record) => () => addRecord(record, random));
const fields = RECORDS.filter(({ later }) => later).map((record) => () => addField(record, random));
const fixed = (message, repo, files) => () => ({ message, repo, files });

/** Takes from the lists in a drawn order, and keeps each list's own. */
function interleave(...lists) {
  const merged = [];
  while (lists.some(({ length }) => length > 0)) {
    merged.push(random.pick(lists.flatMap((list) => list.map(() => list))).shift());
  }
  return merged;
}

const steps = [
  fixed('Start the back office'),
  ...interleave(
    records,
    regions.flatMap((region) => [() => addPorts(region, random), () => addRoutes(region, random)]),
    DECISIONS.slice(0, 6).map((_, index) => () => addDecision(index)),
  ),
  fixed('Work out fares and refunds', ['src/fares', 'tests/fares.test.js', 'config/season.json']),
  fixed('Take over the Sound routes', ['data/timetables', 'data/routes', 'tests/network.test.js']),
  fixed('Deploy to staging and production', [], deployFiles()),
  ...interleave(
    fields,
    REPORTS.map((report) => () => addReport(report)),
    DECISIONS.slice(6).map((_, index) => () => addDecision(index + 6)),
    RUNBOOKS.map((runbook) => () => addRunbook(runbook)),
    [0, 1, 2, 3].map((group) => () => addJobs(group)),
    ['email', 'sms'].map((channel) => () => addMessages(channel)),
    regions.map((region) => () => retime(region, random)),
    [
      fixed('Write the passenger guide', ['docs/passenger']),
      fixed('Build the journey planner feed', ['scripts/build-feed.sh']),
      fixed('Sell tickets while the line is down', ['src/kiosk', 'scripts/bundle.mjs', 'scripts/demo-data.mjs']),
      fixed('Archive manifests every night', ['scripts/archive-manifests.sh', 'config/retention.json']),
      fixed('Write down how a season changes', ['docs/runbooks', 'scripts/season-status.mjs']),
      fixed('Bring the README and npm scripts up to date', ['README.md', 'package.json', 'CHANGELOG.md']),
    ],
  ),
  fixed('Draft the winter timetables', ['data/next']),
];

let day = Date.UTC(2024, 9, 7);
const commits = steps.map((step, index) => {
  day += random.between(1, 4) * 86_400_000;
  while ([0, 6].includes(new Date(day).getUTCDay())) day += 86_400_000;
  const date = new Date(day + random.between(8 * 3600, 17 * 3600) * 1000).toISOString();
  return { author: index === 0 ? AUTHORS[0] : random.pick(AUTHORS), date, ...step() };
});
commits[0].files = {
  'README.md': '# Harbourline\n\nThe back office of Harbourline Ferries.\n',
  'CHANGELOG.md': '# Changes\n',
  'package.json': '{\n  "name": "harbourline",\n  "version": "0.1.0",\n  "private": true,\n  "type": "module"\n}\n',
};
process.stdout.write(JSON.stringify(commits));
