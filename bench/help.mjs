import { skillgradeCommand } from './contenders.mjs';
import { crashtest, inTurns, measure } from './measure.mjs';

/** @param {string} folder @returns {import('./measure.mjs').Figure[]} */
export function benchHelp(folder) {
  /** @param {string[]} command */
  const help = (command) => () => {
    const run = measure([...command, '--help'], folder);
    if (!run.stdout.includes('Usage:')) throw new Error(`${command.join(' ')} printed no help.`);
    return run;
  };
  const node = () => measure([process.execPath, '-e', ''], folder);
  const [bare, peer, ours] = inTurns(21, [node, help(skillgradeCommand()), help(crashtest)]);
  return [
    { what: 'bare floor (Node with no script)', value: bare.seconds * 1000, unit: 'ms' },
    { what: 'skillgrade', value: peer.seconds * 1000, unit: 'ms' },
    { what: 'Crashtest', value: ours.seconds * 1000, unit: 'ms', limit: 100 },
  ];
}
