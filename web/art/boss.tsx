import type { ReactNode } from 'react';
import { BODIES, BONE, CROWNS, EMBLEMS, FIGURE, INK, LIMBS, MOUTHS, PLAIN_EMBLEM } from './shapes.ts';

const EYES = [[0], [-17, 17], [-17, 17], [-26, 0, 26]];

/** FNV-1a with a final mix, so that each trait of a card is its own draw. */
function roll(text: string): number {
  let hash = 0x811c9dc5;
  for (const char of text) hash = Math.imul(hash ^ (char.codePointAt(0) ?? 0), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 8;
}

/** A card's boss. Its id draws the body, and its first fault is the emblem that it wears. */
export function Boss({
  card,
  faults,
  beaten = false,
}: {
  card: string;
  faults: readonly string[];
  beaten?: boolean;
}): ReactNode {
  const pick = <T,>(trait: string, choices: readonly T[]): T => choices[roll(`${trait} ${card}`) % choices.length] as T;
  const hue = roll(`hue ${card}`) % 360;
  const [skin, shade, glow] = [`hsl(${hue} 72% 60%)`, `hsl(${hue} 62% 38%)`, `hsl(${(hue + 150) % 360} 90% 68%)`];
  const eyes = pick('eyes', EYES);
  const radius = [0, 17, 12, 10][eyes.length] ?? 10;
  const mirrored = (d: string, fill: string): ReactNode => (
    <g fill={fill}>
      <path d={d} />
      <path d={d} transform="scale(-1 1)" />
    </g>
  );
  return (
    <svg className="boss" aria-hidden="true" {...FIGURE}>
      <ellipse cy="84" rx="62" ry="8" fill="#000" opacity="0.4" stroke="none" />
      {mirrored(pick('limbs', LIMBS), shade)}
      {mirrored(pick('crown', CROWNS), glow)}
      <path d={pick('body', BODIES)} fill={skin} />
      {eyes.map((x) => (
        <g key={x} transform={`translate(${x} -24)`}>
          <circle r={radius} fill={BONE} />
          {beaten ? (
            <path d="M-5-5 5 5M5-5-5 5" />
          ) : (
            <circle cx="-3" cy="2" r={radius * 0.42} fill={INK} stroke="none" />
          )}
          {!beaten && (
            <path
              d={`M${-radius} ${-radius + (x > 0 ? 5 : x < 0 ? -4 : 0)}L${radius} ${-radius + (x < 0 ? 5 : x > 0 ? -4 : 0)}`}
              strokeWidth="6"
            />
          )}
        </g>
      ))}
      <path d={beaten ? 'M-16 12q16-14 32 0' : pick('mouth', MOUTHS)} fill={beaten ? 'none' : BONE} strokeWidth="3.5" />
      <g transform="translate(0 42)">
        <circle r="18" fill={INK} stroke={glow} strokeWidth="2.5" />
        <path d={EMBLEMS.get(faults[0] ?? '') ?? PLAIN_EMBLEM} fill="none" stroke={BONE} strokeWidth="2.5" />
      </g>
    </svg>
  );
}
