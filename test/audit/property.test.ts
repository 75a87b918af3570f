import fc from 'fast-check';
import { expect, test } from 'vitest';
import { COMPACTED, call, derived, ENTRY, injected, META, message, output, result, STEP } from './support.ts';

const cut = fc.integer({ min: 1, max: ENTRY.length - 1 });

/** What a command printed. */
const printed = fc.oneof(
  { weight: 5, arbitrary: fc.constant(ENTRY) },
  cut.map((at) => ENTRY.slice(0, at)),
  cut.map((at) => ENTRY.slice(at)),
  cut.map((at) => `${ENTRY.slice(0, at)}§${ENTRY.slice(at + 1)}`),
  cut.map((at) => `${ENTRY.slice(0, at)}…4 tokens truncated…${ENTRY.slice(at + 9)}`),
  fc.constantFrom(ENTRY + STEP, `a.txt\n${ENTRY}`, JSON.stringify(JSON.stringify(ENTRY + STEP)), 'a.txt\n'),
);

const CARRIERS = [
  (text, code) => result(text, { exit_code: code }),
  (text, code) => `Chunk ID: a\nWall time: 1 seconds\nProcess exited with code ${code}\nOutput:\n${text}`,
  (text, code) => [`Script ${code ? 'failed' : 'completed'}\nWall time 1 seconds\nOutput:\n`, text],
];

const event = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      kind: fc.constantFrom('look', 'look', 'look', 'work'),
      text: printed,
      code: fc.constantFrom(0, 0, 0, 0, 1),
      carrier: fc.constantFrom(...CARRIERS),
      slow: fc.constantFrom(false, false, false, true),
    }),
  },
  fc.constantFrom('compact', 'compact', 'compact', 'pasted', 'torn', 'unknown').map((kind) => ({ kind })),
);

const COMMANDS = { look: 'cat SKILL.md', work: 'cat SKILL.md && git commit', unknown: 'frobnicate' };

/** The story in the order in which it happened. A slow call returns after the next event. */
function happenings(events) {
  const timed = events.flatMap((each, id) => {
    const start = { ...each, id, time: id };
    return each.kind in COMMANDS ? [start, { ...start, returns: true, time: id + (each.slow ? 1.5 : 0.2) }] : [start];
  });
  return timed.sort((a, b) => a.time - b.time);
}

function rowOf({ kind, id, returns, text = '', code = 0, carrier = CARRIERS[0] }) {
  if (returns) return output(`c${id}`, carrier(text, code));
  if (kind in COMMANDS) return call(`c${id}`, COMMANDS[kind]);
  return { compact: COMPACTED, pasted: message(ENTRY), torn: '{"type":"response_it\n' }[kind];
}

/** Knows the story, and nothing of rows. A window may pass only if the last full copy before the work was clean. */
function oracle(story) {
  const windows = [];
  for (const { kind, id, returns, text, code } of story) {
    const window = windows.at(-1);
    if (kind === 'compact') windows.push({ since: id, knows: false, sure: true, acted: false, messy: false });
    else if (window.acted || id < window.since) continue;
    else if (kind === 'torn' || (kind === 'unknown' && !returns && !window.knows)) window.sure = false;
    else if (kind === 'unknown') continue;
    else if (kind === 'work') window.acted = true;
    else if (returns && text !== 'a.txt\n') {
      const clean = text === ENTRY && code === 0;
      if (clean || text.includes(ENTRY) || text.startsWith('"')) window.knows = clean;
      window.messy ||= !clean;
    }
  }
  return windows.map(({ knows, sure, acted, messy }) => ({ may: knows && sure && acted, messy }));
}

test('no window is satisfied unless a simple oracle agrees, and every clean one is', () => {
  const seen = new Set();
  const property = fc.property(fc.array(event, { minLength: 2, maxLength: 10 }), fc.boolean(), (events, given) => {
    const story = happenings([{ kind: 'compact' }, ...events]);
    const { windows } = derived([META, injected(), ...story.map(rowOf)], { entry: given ? ENTRY : null });
    const truths = oracle(story);
    expect(windows).toHaveLength(truths.length);
    windows.forEach(({ status }, index) => {
      const { may, messy } = truths[index];
      seen.add(status);
      if (status.startsWith('SATISFIED')) expect(may).toBe(true);
      if (may && !messy) expect(status).toBe('SATISFIED');
    });
  });
  fc.assert(property, { seed: 7, numRuns: 1500 });
  expect(seen.size).toBe(5);
});
