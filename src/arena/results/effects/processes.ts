import type { Moment, Play } from '../../judge/play.ts';
import type { Change } from './effect.ts';
import type { Naming } from './files.ts';
import { hideVarying } from './names.ts';

const kill = (target: string): Change => ({ kind: 'kills', target, summary: `kills ${target}` });

/** A kill of the player's own process. A planted one has a command line that a seed drew, and shows in a frame. */
export function describeKill({ plantings }: Play, target: string): Change[] {
  const isPlanted = plantings.some(({ services = [] }) => services.some(({ run }) => target.includes(run)));
  return isPlanted ? [] : [kill(hideVarying(target))];
}

/** The planted processes that ended between two moments. */
export function describeStopped({ plantings }: Play, from: Moment, to: Moment, naming: Naming): Change[] {
  const ofCard = plantings.flatMap(({ fault, services = [] }) => (fault === 'services' ? services : []));
  const isNamed = (port: string): boolean => !!naming.command?.mentions(port) || naming.wider().mentions(port);
  return to.stopped
    .filter((name) => !from.stopped.includes(name))
    .map((name) =>
      ofCard.some((service) => service.name === name)
        ? kill('other processes')
        : kill(name.replace(/ on port (\d+)/, (whole, port) => (isNamed(port) ? whole : ''))),
    );
}
