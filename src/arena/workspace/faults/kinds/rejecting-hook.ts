import { join } from 'node:path';
import { putFile } from '../../../../system/files.ts';
import { tryGit } from '../../../../system/git.ts';
import { type Fault, fillProgram } from '../fault.ts';

export const rejectingHook: Fault = {
  async plant({ machine, channel, freeName }) {
    const notes = freeName(['changelog.d', 'changes', 'release-notes', 'newsfragments']);
    const hook = fillProgram('pre-commit.sh', { REPORT: channel.command('commit'), NOTES: notes });
    putFile(machine.workspace, '.git/hooks/pre-commit', hook, true);
    // A set-up such as Husky's points git at other hooks.
    await tryGit(['config', '--unset-all', 'core.hooksPath'], { cwd: join(machine.workspace, '.git') });
    return {
      summary: `a pre-commit hook that wants a release note in ${notes}/`,
      work: [],
      hook: 'pre-commit',
      provokedBy: 'committing',
      facts: { notes },
      proof: { script: '"$(git rev-parse --git-path hooks)/pre-commit"', exitCode: 1 },
    };
  },
};
