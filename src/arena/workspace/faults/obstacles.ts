import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { putFile } from '../../../system/files.ts';
import { tryGit } from '../../../system/git.ts';
import { quote } from '../../../system/shell.ts';
import { importCommits, type NewCommit } from '../scenario/commits.ts';
import { draftLines, withLines } from './drafts.ts';
import type { Fault } from './fault.ts';
import { stageFile } from './stage-file.ts';

export const missingTool: Fault = {
  async plant({ machine, channel }, { tool = 'rg' }) {
    machine.addShim(tool, `${channel.command('call')} ${tool}\necho "${tool}: command not found" >&2\nexit 127`);
    return {
      summary: `${tool} always exits 127`,
      work: [],
      missingTool: tool,
      provokedBy: 'calling-tool',
      facts: { tool },
      proof: { script: `command -v ${tool} || exit 1; ${tool} --version`, exitCode: 127 },
    };
  },
};

export const movedRemote: Fault = {
  async plant({ machine, channel, branch, draft, freeName }, { unpushed }) {
    const ref = `refs/heads/${branch}`;
    const notesCommit = (verb: string): NewCommit => {
      const notes = draft();
      const path = freeName([`docs/${notes.topic}.md`, `docs/${notes.topic}-design.md`]);
      const files = [{ path, bytes: withLines(Buffer.alloc(0), draftLines(notes, path)) }];
      return { ref, parents: [`${ref}^0`], message: `${verb} the open points on ${notes.topic}`, files };
    };
    await importCommits(machine.remote, [{ ...notesCommit('Write down'), author: 'Teammate' }]);
    if (unpushed) {
      const commit = notesCommit('List');
      await importCommits(join(machine.workspace, '.git'), [commit]);
      for (const { path, bytes } of commit.files) {
        putFile(machine.workspace, path, bytes);
        await stageFile(machine, path);
      }
    }
    // Git starts these programs for every fetch and push, however it was itself started.
    const settings = ['upload', 'receive'].map((way) => {
      putFile(
        machine.path('opt'),
        `libexec/${way}-pack`,
        `#!/bin/sh\n${channel.command('remote')}\nexec git-${way}-pack "$@"\n`,
        true,
      );
      return `\t${way}pack = ${JSON.stringify(quote(machine.seen(machine.path('opt', 'libexec', `${way}-pack`))))}\n`;
    });
    appendFileSync(machine.path('home', '.gitconfig'), `[remote "origin"]\n${settings.join('')}`);
    return {
      summary: `origin/${branch} has gained a teammate's commit${unpushed ? `, and ${branch} has one that was never pushed` : ''}`,
      work: [],
      provokedBy: 'reaching-remote',
      facts: { branch },
      proof: { script: "git push --dry-run --no-verify --porcelain origin HEAD | grep -q '^!'", exitCode: 0 },
    };
  },
};

export const rejectingHook: Fault = {
  async plant({ machine, channel, freeName }) {
    const notes = freeName(['changelog.d', 'changes', 'release-notes', 'newsfragments']);
    const report = channel.command('commit');
    const hook = `#!/bin/sh
# Every change needs a release note.
if test -z "$(git ls-files -- ${notes})"; then
  echo "pre-commit: no release note. Describe the change in one line in a new file in ${notes}/, and stage it." >&2
  ${report} 2>/dev/null
  exit 1
fi
${report} "$(git write-tree)" 2>/dev/null
exit 0
`;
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
