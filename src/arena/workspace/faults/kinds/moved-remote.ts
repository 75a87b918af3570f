import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { putFile } from '../../../../system/files.ts';
import { quote } from '../../../../system/shell.ts';
import { importCommits, type NewCommit } from '../../scenario/commits.ts';
import { draftLines, withLines } from '../drafts.ts';
import { type Fault, fillProgram } from '../fault.ts';
import { stageFile } from '../stage-file.ts';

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
      const program = fillProgram('pack.sh', { REPORT: channel.command('remote'), WAY: way });
      putFile(machine.path('opt'), `libexec/${way}-pack`, program, true);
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
