import type { RouterOptions } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';

function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', `#${to}`);
  dispatchEvent(new HashChangeEvent('hashchange'));
}

const useParts = (): string[] => useHashLocation()[0].split('?');

/**
 * Keeps a screen's query after the #, with its path. Wouter would put it in the file's own query, where it
 * outlives the screen, and where a signed link to a CI artifact keeps its signature.
 */
export const HASH_ROUTING: RouterOptions = {
  hook: () => [useParts()[0] ?? '/', navigate],
  searchHook: () => useParts()[1] ?? '',
  hrefs: (href) => `#${href}`,
};
