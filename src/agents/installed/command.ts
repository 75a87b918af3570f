import { neededBy } from '../../system/machine/tools.ts';
import { programsIn } from '../command.ts';
import type { Installed } from './installed.ts';
import { plainTrace } from './log.ts';

/** Any program as an installed agent: the prompt on stdin, and its answer on stdout. */
export function installedCommand(command: string): Installed {
  return {
    program: '/bin/sh',
    args: ['-c', command],
    env: () => ({}),
    expose: programsIn(command).flatMap(neededBy),
    writable: [],
    endpoints: [],
    secrets: [],
    parts: [],
    promisedHooks: [],
    read: ({ stdout, stderr }) => plainTrace(stdout, stderr),
  };
}
