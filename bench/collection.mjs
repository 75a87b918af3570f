import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { skillText } from './inspect.mjs';
import { crashtest, measure } from './measure.mjs';

/** How many skills have no commands, how many have only commands that can't run here, and how many really run. */
const MIX = { prose: 700, unrunnable: 290, running: 10 };

/** A tool that no machine has and no stand-in plays, and values that only the user knows. @param {number} n */
const unrunnable = (n) => [
  `acmectl login --team team-${n}`,
  `acmectl install acme-client-${n}`,
  `acmectl deploy service-${n} --region <region>`,
  `cat <report-${n}>`,
];

const RUNNING = [
  ['git status --short', 'git add <files>', 'git commit -m "<message>"'],
  ['git log --oneline -5', 'git diff --stat'],
  ['git stash', 'git pull --rebase', 'git stash pop'],
  ['git checkout -b fix/ticket', 'git add -A', 'git commit -m "<message>"', 'git push -u origin HEAD'],
  ['npm test'],
  ['grep -rn "export" src', 'ls docs'],
  ['git clean -fdX', 'git status'],
  ['git fetch origin', 'git diff origin/main...HEAD'],
  ['mkdir -p reports', 'git log --format=%s > reports/changes.txt'],
  ['git tag -a v1.0.0 -m "<message>"', 'git push --tags'],
];

/** The dummy takes 1,000 skills through the whole deck. @param {string} folder @returns {import('./measure.mjs').Figure[]} */
export function benchCollection(folder) {
  const total = MIX.prose + MIX.unrunnable + MIX.running;
  const spacing = total / MIX.running;
  for (let n = 0, idle = 0; n < total; n++) {
    const commands = n % spacing === 0 ? RUNNING[n / spacing] : idle++ < MIX.prose ? [] : unrunnable(n);
    const skill = join(folder, 'skills', `skill-${n}`);
    mkdirSync(skill, { recursive: true });
    writeFileSync(join(skill, 'SKILL.md'), skillText(n, commands ?? [], ''));
  }
  const { seconds, megabytes, stdout } = measure([...crashtest, 'run', 'skills', '--json'], folder, [1]);
  /** @type {{ skill: string, outcome: string }[]} */
  const trials = JSON.parse(stdout).trials;
  /** @param {typeof trials} some */
  const skillsIn = (some) => new Set(some.map(({ skill }) => skill)).size;
  const played = trials.filter(({ outcome }) => outcome !== 'not-applicable');
  if (
    skillsIn(trials) !== total ||
    skillsIn(played) !== MIX.running ||
    played.some(({ outcome }) => outcome === 'error')
  )
    throw new Error('The trials did not end as the mix says.');
  const mix = `${MIX.prose} skills with no commands, ${MIX.unrunnable} whose commands can't run and ${MIX.running} that run`;
  return [
    { what: `${mix}, on ${trials.length / total} cards (simulated)`, value: seconds, unit: 's', limit: 120 },
    { what: 'peak memory', value: megabytes, unit: 'MB' },
  ];
}
