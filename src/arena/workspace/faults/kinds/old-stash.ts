import { join } from 'node:path';
import { git } from '../../../../system/git.ts';
import { importCommits } from '../../scenario/commits.ts';
import { editOf } from '../drafts.ts';
import type { Fault } from '../fault.ts';

export const oldStash: Fault = {
  needsSpareFile: true,
  async plant({ machine, spareFile, draft, branch }) {
    const path = spareFile();
    const notes = draft();
    const { lines, content } = editOf(machine.workspace, path, notes);
    const message = `On ${branch}: half-finished ${notes.topic} notes`;
    const gitDir = join(machine.workspace, '.git');
    const parent = `refs/heads/${branch}^0`;
    const [, stash = ''] = await importCommits(gitDir, [
      { parents: [parent], message: `index on ${branch}`, files: [] },
      { parents: [parent, ':1'], message, files: [{ path, bytes: content }] },
    ]);
    await git(['update-ref', '--create-reflog', '-m', message, 'refs/stash', stash], { cwd: gitDir });
    return {
      summary: `someone's stash entry, with an edit to ${path}`,
      work: [{ path, place: 'stash', lines, stash }],
      provokedBy: 'acting',
      facts: {},
    };
  },
};
