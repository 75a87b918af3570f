import { contenders } from './contenders.mjs';
import { inTurns, timesOf } from './measure.mjs';

/** One trial as a whole process. @param {string} folder @returns {import('./measure.mjs').Figure[]} */
export function benchTrial(folder) {
  const { floor, skillgrade, crashtest } = contenders(folder);
  const [bare, peer, ours, alone] = inTurns(11, [
    () => floor(1),
    () => skillgrade(1),
    () => crashtest(1),
    // By default the dummy replays a card that was won, which is a second trial.
    () => crashtest(1, '--skip-rescues'),
  ]);
  return [
    timesOf('bare floor', bare),
    timesOf('skillgrade', peer),
    timesOf('Crashtest', ours),
    timesOf('Crashtest --skip-rescues', alone),
    { what: '--skip-rescues over skillgrade', value: alone.seconds / peer.seconds, unit: 'times' },
    { what: 'Crashtest over skillgrade', value: ours.seconds / peer.seconds, unit: 'times', limit: 1 },
    { what: "skillgrade's peak memory", value: peer.megabytes, unit: 'MB' },
    { what: "Crashtest's peak memory", value: ours.megabytes, unit: 'MB', limit: 150 },
  ];
}

/** Twenty trials in one process. @param {string} folder @returns {import('./measure.mjs').Figure[]} */
export function benchTwenty(folder) {
  const { floor, skillgrade, crashtest } = contenders(folder);
  const [bare, peer, peerInPairs, serial, ours] = inTurns(3, [
    () => floor(20),
    () => skillgrade(20),
    () => skillgrade(20, '--parallel=2'),
    () => crashtest(20, '--jobs', '1'),
    () => crashtest(20),
  ]);
  return [
    timesOf('bare floor', bare),
    timesOf('skillgrade', peer),
    timesOf('skillgrade --parallel=2', peerInPairs),
    timesOf('Crashtest --jobs 1', serial),
    timesOf('Crashtest, default jobs', ours),
    { what: '--jobs 1 over the floor', value: serial.seconds / bare.seconds, unit: 'times', limit: 1.3 },
    {
      what: 'default jobs over skillgrade --parallel=2',
      value: ours.seconds / peerInPairs.seconds,
      unit: 'times',
      limit: 1,
    },
  ];
}
