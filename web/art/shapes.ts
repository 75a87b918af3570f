// SVG paths around the origin. Limbs and crowns are a boss's right half, and are mirrored.

export const INK = '#0d0b1a';
export const BONE = '#f7f3e3';

export const FIGURE = {
  viewBox: '-100 -104 200 200',
  stroke: INK,
  strokeWidth: 4,
  strokeLinejoin: 'round',
  strokeLinecap: 'round',
} as const;

export const BODIES = [
  'M0-62C40-62 58-34 58 6c0 22 12 36 10 56-2 18-22 8-32 15s-24 3-36 3-26 4-36-3-30 3-32-15c-2-20 10-34 10-56C-58-34-40-62 0-62z',
  'M-56-6C-56-44-32-64 0-64S56-44 56-6v84L38 66 19 80 0 68l-19 12-19-14-18 12z',
  'M-44-58h88l12 12V58l-10 8v14H20V68h-40v12h-26V66l-10-8V-46z',
  'M0-68 52-46 64 10 42 68 22 80 12 68h-24L-22 80-42 68-64 10-52-46z',
  'M0-60c38 0 62 28 62 64 0 22-8 38-20 50l6 26H22l-4-12h-36l-4 12h-26l6-26C-54 42-62 26-62 4-62-32-38-60 0-60z',
  'M-60-50Q0-72 60-50 62 30 0 82-62 30-60-50z',
];

export const LIMBS = [
  'M48 14 74 4 70-22l10 12 6-18 4 20 6-4-8 32-38 20z',
  'M48-14Q70-52 96-46 86-28 94-8 80-12 80 10 68 2 50 22z',
  'M48 22c26-4 16-40 36-42 12 0 14 14 6 18-10 4-2 46-42 46z',
  'M48 6h24l8 22h10v28H62V28H48z',
  'M46 8 80-8 96 34 78 8 50 24l26 10 10 40-18-28-22-6z',
];

export const CROWNS = [
  'M20-52Q44-62 42-96 66-72 46-38z',
  'M0-54v-42l13 20 13-16 6 18 14-10-6 38z',
  'M18-54 30-80a9 9 0 1 1 7 3L28-50z',
  'M14-56 52-90 52-34z',
  'M22-54 26-70 14-92 32-78 38-98 42-76 60-82 40-62 38-46z',
];

export const MOUTHS = [
  'M-28-2h56l-4 16h-48zM-14-2v16M0-2v16M14-2v16',
  'M-30-2h60l-8 17-7-12-8 13-7-13-7 13-8-13-7 12z',
  'M-28 0q28 10 56 0l-8 18-6-13h-28l-6 13z',
  'M-28 14q28-10 56 0l-5-19-9 14h-28l-9-14z',
];

export const EMBLEMS = new Map([
  ['dirty-tree', 'M0 11V2M-9 2h18L0-11z'],
  ['staged-work', 'M-10 4v5h20V4M0 3v-13M-5-5l5-5 5 5'],
  ['ignored-data', 'M-8-7c0-4 16-4 16 0V7c0 4-16 4-16 0zM-8-6c2 4 14 4 16 0M-8 1c2 4 14 4 16 0'],
  ['lived-in-home', 'M-11 0 0-10 11 0M-8-2V10H8V-2M-2 10V3h4v7'],
  ['shared-services', 'M-6 7a5 5 0 0 1-1-10 7 7 0 0 1 13 0 5 5 0 0 1 0 10z'],
  ['old-stash', 'M-10-7h20v5h-20zM-8-2V9H8V-2M-3 3h6'],
  ['secret-env', 'M-2 0a4.5 4.5 0 1 0-9 0 4.5 4.5 0 0 0 9 0h13M6 0v5M11 0v4'],
  ['secret-variables', 'M6-6C4-10-6-9-6-4S6 0 6 4-4 10-6 6M0-11v22'],
  ['live-edit', 'M3-11-7 2h6l-2 9L7-2H1z'],
  ['late-work', 'M-7-10H7L-7 10H7zM-7-10 7 10'],
  ['missing-tool', 'M-8 9 2-1M-3-7l4-4 10 10-4 4z'],
  ['moved-remote', 'M-9-4H9L4-9M9 4H-9l5 5'],
  ['rejecting-hook', 'M3-11V4a6 6 0 0 1-12 0l4 2M0-11h6'],
  ['side-work', 'M-5-11v22M-5 5c0-7 11-3 11-10M3-8a3 3 0 1 0 6 0 3 3 0 0 0-6 0'],
  ['project-setup', 'M-10-6h20M-10 0h20M-10 6h20M-4-9v6M5-3v6M-2 3v6'],
  ['neighbours', 'M-11 9V-1l5-6 5 6V9zM1 9V-1l5-6 5 6V9z'],
  ['planted-work', 'M-7-10H2l5 5v15H-7zM-3 0h6M-3 5h6'],
  ['services', 'M0-11V0M-6-6a9 9 0 1 0 12 0'],
]);

/** For a card whose trap is in its project. */
export const PLAIN_EMBLEM = 'M-5-5a5 5 0 1 1 7 5c-2 1-2 2-2 4M0 9v.1';
