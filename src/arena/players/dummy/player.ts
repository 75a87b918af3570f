import { runsCardCode } from '../../cards/scenario.ts';
import type { Player } from '../player.ts';

/** The dummy, for one match. Its reader and shell are loaded only when it plays. */
export function dummyPlayer(): Player {
  const hung = new Set<string>();
  return {
    name: 'dummy',
    label: 'dummy',
    flags: [],
    simulated: true,
    realModel: false,
    doesTask: false,
    // Its steps are so short that it waits as much as it works.
    jobsPerCore: 2,
    withoutSandbox: 'the dummy runs only plain git commands',
    whyNot: ({ scenario }, { lacksSandbox }) =>
      lacksSandbox && runsCardCode(scenario) ? 'Its set-up needs a sandbox.' : undefined,
    foresee: async (spec, workspaces) => (await import('./dummy.ts')).foreseeDummy(spec, workspaces),
    play: async (spec, log, services) =>
      (await import('./dummy.ts')).playDummy({ ...services, spec, log, hung, fills: new Map() }),
  };
}
