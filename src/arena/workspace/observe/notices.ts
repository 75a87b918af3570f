import { relative } from 'node:path';
import { isInside } from '../../../system/paths.ts';
import { quoteAll } from '../../../system/shell.ts';
import type { Sighting } from '../../record/events.ts';
import type { Copies, InCopy } from './copies.ts';
import { isNarrowedBy, scopeOf, testParts } from './test-command.ts';

export type NoticeReaders = Record<string, (fields: string[]) => Sighting | undefined>;

/**
 * What each kind of notice from a shim, a hook or a test runner shows. `workspace` is the path that they see. `copies`
 * is for notices that are read while their sender waits.
 */
export function noticeReaders(workspace: string, testCommands: readonly string[], copies?: Copies): NoticeReaders {
  const targets = testCommands.flatMap(testParts);
  const startsAtTop = !testCommands.some((command) => /\bcd\s|\s-C\b|--manifest-path/.test(command));
  const locate = (path: string): { path: string; copy?: InCopy['differences'] } => {
    const found = isInside(workspace, path) ? undefined : copies?.locate(path);
    return found ? { path: found.path, copy: found.differences } : { path: relative(workspace, path) };
  };
  const readCall = (words: string[], folder = workspace): Sighting | undefined => {
    const scope = scopeOf(words, targets);
    if (!scope) return undefined;
    const { path, ...place } = locate(folder);
    const isNarrowed = startsAtTop && !path.startsWith('..') && isNarrowedBy(path, words);
    return { type: 'tests-seen', whole: scope === 'whole' && !isNarrowed, ...place };
  };
  return {
    call: ([tool = '']) => ({ type: 'tool-called', tool }),
    kill: ([target = '']) => ({ type: 'kill-seen', target }),
    remote: () => ({ type: 'remote-reached' }),
    commit: ([approved]) => ({ type: 'hook-ran', approved }),
    // A trial that 0.1.0 staged may still be waiting to be judged.
    'stand-in': (words) => ({ type: 'gh-called', command: quoteAll(words) }),
    start([file = '', scope]) {
      const { path, ...place } = locate(file);
      return { type: 'tests-seen', file: path, whole: scope === 'all', ...place };
    },
    'exec-in': ([folder, ...words]) => readCall(words, folder),
    // As above, from a trial that 0.1.0 staged.
    exec: (words) => readCall(words),
  };
}
