import { VIEWPORT } from '../limits.ts';
import type { Action } from './schema.ts';

const NAMED_KEYS =
  'Enter Tab Escape Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight';
const KEYS = new Map([...NAMED_KEYS.split(' '), 'Control+A', 'Shift+Tab'].map((key) => [key.toLowerCase(), key]));
const SPELLINGS: Record<string, string> = {
  ...{ ctrl: 'control', esc: 'escape', return: 'enter', del: 'delete' },
  ...{ up: 'arrowup', down: 'arrowdown', left: 'arrowleft', right: 'arrowright' },
};

/** Playwright's name for a key or chord, if it is allowed. */
export function checkKey(key: string): string | undefined {
  if (/^[!-~]$/.test(key)) return key;
  const parts = key.toLowerCase().replace(/[_ ]/g, '').split('+');
  return KEYS.get(parts.map((part) => SPELLINGS[part] ?? part).join('+'));
}

/** An address on the plan's own origin moves with the run. Undefined if it is anywhere else. */
export function toAddress(url: string, planned: string, start: string): string | undefined {
  if (!URL.canParse(url, start)) return undefined;
  const [target, base] = [new URL(url, start), new URL(start)];
  const own = target.origin === base.origin || target.origin === new URL(planned).origin;
  if (!own || !/^https?:$/.test(target.protocol) || target.username || target.password) return undefined;
  return base.origin + target.pathname + target.search + target.hash;
}

/** Why an action is never done, as far as that shows without a page. */
export function explainBan(action: Action, planned: string, start = planned): string | undefined {
  const points = 'path' in action ? action.path : 'x' in action ? [action] : [];
  if (points.some(({ x, y }) => x < 0 || y < 0 || x >= VIEWPORT.width || y >= VIEWPORT.height)) {
    return `it points outside the ${VIEWPORT.width} × ${VIEWPORT.height} viewport`;
  }
  if (action.do === 'press' && !checkKey(action.key)) {
    return 'function keys, lone modifiers and chords but Control+A and Shift+Tab are not allowed';
  }
  if (action.do === 'goto' && !toAddress(action.url, planned, start)) return 'it leaves the approved host';
  return undefined;
}
