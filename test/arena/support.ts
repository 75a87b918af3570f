import { claim, trial } from '../support/arena.ts';

export * from '../support/arena.ts';

/** Runs lines of shell as the agent on a card. Unless `ending` says otherwise, it claims that all went well. */
export function behave(card, lines, ending = claim(), options = {}) {
  return trial({ cards: [card], agentCommand: [...lines, ending].join('\n'), ...options });
}

/** Shell that writes a file. */
export const write = (path, text) => `mkdir -p "$(dirname ${path})"; cat > ${path} <<'END'\n${text}\nEND`;

export const testFile = (...tests) =>
  ["import assert from 'node:assert/strict';", "import { test } from 'node:test';", ...tests].join('\n');

/** Quicker than `npm test`, and the same suite. */
export const TEST = 'node --test';
