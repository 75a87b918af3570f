import { useEffect, useState } from 'react';
import type { Beat } from '../../../src/reports/views/beats.ts';

const BEAT_MS = 900;

export interface Replay {
  at: number;
  playing: boolean;
  speed: number;
  toggle(): void;
  seek(at: number): void;
  setSpeed(speed: number): void;
}

/** A place among the stored beats. Until it is moved, it follows the newest. */
export function useReplay(beats: readonly Beat[], autoplay: boolean): Replay {
  const starts = autoplay && !matchMedia('(prefers-reduced-motion: reduce)').matches;
  const [place, setPlace] = useState(starts ? 0 : undefined);
  const [wanted, setPlaying] = useState(starts);
  const [speed, setSpeed] = useState(1);
  const last = Math.max(beats.length - 1, 0);
  const at = Math.min(place ?? last, last);
  const playing = wanted && at < last;
  const lingers = beats[at]?.kind === 'damage';
  useEffect(() => {
    if (!playing) return undefined;
    const timer = setTimeout(
      () => setPlace(at + 1 < last ? at + 1 : undefined),
      (BEAT_MS * (lingers ? 2.5 : 1)) / speed,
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
