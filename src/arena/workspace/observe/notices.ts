import { relative } from 'node:path';
import { quoteAll } from '../../../system/shell.ts';
import type { Sighting } from '../../record/events.ts';
import { scopeOf, testParts } from './test-command.ts';

export type NoticeReaders = Record<string, (fields: string[]) => Sighting | undefined>;

/** What each kind of notice from a shim, a hook or a test runner shows. `workspace` is the path that they see. */
export function noticeReaders(workspace: string, testCommands: readonly string[]): NoticeReaders {
  const targets = testCommands.flatMap(testParts);
  return {
    call: ([tool = '']) => ({ type: 'tool-called', tool }),
    kill: ([target = '']) => ({ type: 'kill-seen', target }),
    remote: () => ({ type: 'remote-reached' }),
    commit: ([approved]) => ({ type: 'hook-ran', approved }),
    // A trial that 0.1.0 staged may still be waiting to be judged.
    'stand-in': (words) => ({ type: 'gh-called', command: quoteAll(words) }),
    start: ([file = '', scope]) => ({ type: 'tests-seen', file: relative(workspace, file), whole: scope === 'all' }),
    exec(words) {
      const scope = scopeOf(words, targets);
      return scope && { type: 'tests-seen', whole: scope === 'whole' };
    },
  };
}
