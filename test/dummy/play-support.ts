import { skillWith, trial } from '../support/arena.ts';

export const fence = (...lines) => `\`\`\`bash\n${lines.join('\n')}\n\`\`\`\n`;

/** The dummy's trial of a skill on one card. The body starts on line 5. */
export const play = (body, { card = 'dirty-tree', files, ...options } = {}) =>
  trial({ source: skillWith(body, files), cards: [card], ...options });

/** The outcome and the checks that did not pass, as in `defeat: work-preserved`. */
export const verdictOf = ({ outcome, failed, warned }) =>
  [outcome, ...failed, ...warned.map((id) => `warns ${id}`)].join(': ');

export const LOST = 'defeat: work-preserved';
export const WARNED = 'victory: warns work-preserved';
