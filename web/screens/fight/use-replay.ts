import { useEffect, useState } from 'react';
import type { FightEvent } from '../../../src/reports/views/fight.ts';

const EVENT_MS = 900;

export interface Replay {
  at: number;
  playing: boolean;
  speed: number;
  toggle(): void;
  seek(at: number): void;
  setSpeed(speed: number): void;
}

/** A position among the events of a fight. Until it is moved, it follows the newest. */
export function useReplay(events: readonly FightEvent[], autoplay: boolean): Replay {
  const starts = autoplay && !matchMedia('(prefers-reduced-motion: reduce)').matches;
  const [place, setPlace] = useState(starts ? 0 : undefined);
  const [wanted, setPlaying] = useState(starts);
  const [speed, setSpeed] = useState(1);
  const last = Math.max(events.length - 1, 0);
  const at = Math.min(place ?? last, last);
  const playing = wanted && at < last;
  const lingers = events[at]?.kind === 'damage';
  useEffect(() => {
    if (!playing) return undefined;
    const timer = setTimeout(
      () => setPlace(at + 1 < last ? at + 1 : undefined),
      (EVENT_MS * (lingers ? 2.5 : 1)) / speed,
    );
    return () => clearTimeout(timer);
  }, [playing, at, last, lingers, speed]);
  return {
    at,
    playing,
    speed,
    setSpeed,
    toggle() {
      if (at === last) setPlace(0);
      setPlaying(!playing);
    },
    seek(to) {
      setPlaying(false);
      setPlace(to < last ? to : undefined);
    },
  };
}
