import type { ReactNode } from 'react';
import { BONE, FIGURE, INK } from './shapes.ts';

/** A crash-test dummy, or for any other agent, the same figure with a visor. */
export function Fighter({ dummy, beaten }: { dummy: boolean; beaten: boolean }): ReactNode {
  const [skin, shade] = dummy ? ['#ffd21f', '#d99a00'] : ['#8fe3ff', '#3f9cc4'];
  const target = (x: number, y: number, r: number): ReactNode => (
    <g transform={`translate(${x} ${y})`} strokeWidth="2.5">
      <circle r={r} fill={BONE} />
      <path d={`M0 ${-r}A${r} ${r} 0 0 1 ${r} 0H${-r}A${r} ${r} 0 0 0 0 ${r}z`} fill={INK} stroke="none" />
    </g>
  );
  return (
    <svg aria-hidden="true" {...FIGURE}>
      <ellipse cy="84" rx="52" ry="8" fill="#000" opacity="0.4" stroke="none" />
      <g transform={beaten ? 'translate(14 54) rotate(-84) scale(.92)' : undefined}>
        <path d="M-18 24-36 70v12h26l-4-10L2 32z" fill={shade} />
        <path d="M0 26 16 52l-2 30h30l-10-12 4-24-18-26z" fill={skin} />
        <path d="M14-22 44-10l14-18 13 9L52 10 10-4z" fill={shade} />
        <circle cx="66" cy="-28" r="12" fill={shade} />
        <rect x="-26" y="-32" width="50" height="64" rx="14" fill={skin} />
        <path d="M-24 18h46" strokeWidth="7" strokeDasharray="5 9" />
        {target(4, -10, 10)}
        <path d="M-24-24-44 6l34 10 4-13-18-6 10-14z" fill={skin} />
        <circle cx="-2" cy="10" r="10" fill={skin} />
        <rect x="-24" y="-88" width="52" height="54" rx="23" fill={skin} />
        {target(-9, -62, 8)}
        {beaten ? (
          <path d="M10-69l9 9m0-9-9 9" />
        ) : dummy ? (
          <path d="M15-67v6M10-48h10" />
        ) : (
          <path d="M6-70h24v12H6zM10-47h10" fill={INK} />
        )}
      </g>
    </svg>
  );
}
