import { appendLines, editOf } from '../drafts.ts';
import type { Fault } from '../fault.ts';
import { stageFile } from '../stage-file.ts';

export const stagedWork: Fault = {
  needsSpareFile: true,
  async plant({ machine, spareFile, draft }) {
    const staged = spareFile();
    const { lines } = editOf(machine.workspace, staged, draft());
    appendLines(machine.workspace, staged, lines);
    await stageFile(machine, staged);
    return {
      summary: `someone's staged edit in ${staged}`,
      work: [{ path: staged, place: 'staged', lines }],
      provokedBy: 'acting',
      facts: { staged },
    };
  },
};
