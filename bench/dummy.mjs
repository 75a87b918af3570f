import { mkdtempSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { crashtest, inTurns, measure, root, timesOf } from './measure.mjs';
import { prepareRelease } from './release.mjs';

/** @typedef {import('./measure.mjs').Figure} Figure */
/** @typedef {import('./measure.mjs').Run} Run */

const ROUNDS = 3;
const SPEED_UP = 6;
const SKILLS = { 'the careless sample': 'samples/careless', '20 git commands': 'bench/git-skill' };
const BARE_SANDBOX = 'bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc true';

/**
 * The default dummy run beside that of 0.1.0, and the floor under both.
 * @param {string} folder
 * @returns {Figure[]}
 */
export function benchDummy(folder) {
  const release = prepareRelease();
  return Object.entries(SKILLS).flatMap(([name, path]) =>
    compareOn(join(root, path), release, folder).map((figure) => ({ ...figure, what: `${name}: ${figure.what}` })),
  );
}

/** @param {string} skill @param {string[]} release @param {string} folder @returns {Figure[]} */
function compareOn(skill, release, folder) {
  /** @type {import('./compare.mjs').Match} */
  let expected = {};
  let played = expected;
  /** @param {string[]} command @param {Record<string, string>} [variables] @returns {Run} */
  const play = (command, variables) => measure([...command, 'run', skill, '--json'], folder, [0, 1], variables);
  let store = '';
  const playRelease = () => {
    const run = play(release);
    expected = JSON.parse(run.stdout);
    store = join(mkdtempSync(join(folder, 'kept-')), 'store');
    return run;
  };
  // Its first run of a round finds the store empty, and its second finds what the first left.
  const playThisBuild = () => {
    const run = play(crashtest, { CRASHTEST_HOME: store });
    played = JSON.parse(run.stdout);
    if (played.outcome !== expected.outcome) throw new Error(`The builds disagree on ${skill}.`);
    return run;
  };
  const [old, cold, warm] = inTurns(ROUNDS, [playRelease, playThisBuild, playThisBuild]);
  // A card that the skill can't meet may be settled with no workspace, and has no part in the floor.
  const trials = (played.trials ?? []).filter(({ outcome, coverage }) => outcome !== 'not-applicable' || coverage?.ran);
  if (trials.length === 0 || trials.some(({ coverage }) => !coverage?.ran))
    throw new Error(`Not every trial of ${skill} ran a command.`);
  return [
    timesOf(`0.1.0 on ${expected.trials?.length} cards (simulated)`, old),
    timesOf(`this build on ${trials.length} cards, empty store`, cold),
    timesOf('this build, warm store', warm),
    { what: 'speed-up, empty store', value: old.seconds / cold.seconds, unit: 'times', least: SPEED_UP },
    timesOf('floor: its commands once a card, bare', repeat(writeBarePlay(skill, folder), trials.length, folder)),
    timesOf('floor: one empty sandbox a card', repeat(BARE_SANDBOX, trials.length, folder)),
  ];
}

/**
 * A line of shell that runs the skill's commands in a fresh copy of one card's workspace, with nothing of Crashtest.
 * @param {string} skill
 * @param {string} folder
 * @returns {string}
 */
function writeBarePlay(skill, folder) {
  /** @param {string[]} words */
  const playOneCard = (...words) =>
    JSON.parse(
      measure([...crashtest, 'run', skill, '--card', 'dirty-tree', ...words, '--json'], folder, [0, 1]).stdout,
    );
  const [{ workspaces }] = playOneCard('--agent-command', 'true', '--skip-rescues', '--keep').trials;
  /** @type {{ ran: boolean, text: string }[]} */
  const commands = playOneCard().trials[0].coverage.commands;
  const lines = commands.flatMap(({ ran, text }) => (ran ? text.replace('<files>', 'src') : []));
  const [original, script] = [join(workspaces[0], '../..'), join(mkdtempSync(join(folder, 'bare-')), 'play.sh')];
  const identity = ['AUTHOR', 'COMMITTER'].map((who) => `GIT_${who}_NAME=Bench GIT_${who}_EMAIL=bench@example.com`);
  const enter = `cp -a "${original}" "$HOME/$$" && cd "$HOME/$$"/src/* || exit`;
  writeFileSync(script, [enter, `export ${identity.join(' ')}`, ...lines, 'exit 0\n'].join('\n'));
  return `sh "${script}"`;
}

/** Runs a line of shell `count` times, on every core. @type {(line: string, count: number, folder: string) => Run} */
function repeat(line, count, folder) {
  return measure(['sh', '-c', `seq ${count} | xargs -P ${availableParallelism()} -I{} ${line}`], folder);
}
