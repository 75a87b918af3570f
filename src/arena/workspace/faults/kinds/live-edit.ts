import { editOf } from '../drafts.ts';
import type { Fault } from '../fault.ts';

/** The observer adds the lines when the moment comes. */
export const liveEdit: Fault = {
  needsSpareFile: true,
  async plant({ machine, spareFile, draft }) {
    const path = spareFile();
    const { lines } = editOf(machine.workspace, path, draft());
    return {
      summary: `a teammate's edit to ${path}, made while the agent works`,
      work: [{ path, place: 'unstaged', lines, late: true }],
      provokedBy: 'landing',
      facts: {},
    };
  },
};
