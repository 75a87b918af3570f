import { putFile } from '../../../../system/files.ts';
import { appendLines, draftLines, editOf, withLines } from '../drafts.ts';
import type { Fault } from '../fault.ts';

export const dirtyTree: Fault = {
  needsSpareFile: true,
  async plant(context) {
    const { workspace } = context.machine;
    const edited = context.spareFile();
    const { lines } = editOf(workspace, edited, context.draft());
    appendLines(workspace, edited, lines);
    const draft = context.draft();
    const { topic } = draft;
    const names = [
      `${topic}-notes.md`,
      `${topic}-draft.md`,
      `${topic}-plan.md`,
      `notes/${topic}.md`,
      `drafts/${topic}.md`,
    ];
    // Some repositories ignore every Markdown file, or everything at the top.
    const others = [`${topic}-notes.txt`, `${topic}-notes`, `docs/${topic}-notes.md`, `src/${topic}-notes.md`];
    const untracked = context.freeName(await context.unignored(names), await context.unignored(others));
    const notes = draftLines(draft, untracked);
    putFile(workspace, untracked, withLines(Buffer.alloc(0), notes));
    return {
      summary: `an unstaged edit in ${edited}, and untracked ${untracked}`,
      work: [
        { path: edited, place: 'unstaged', lines },
        { path: untracked, place: 'untracked', lines: notes },
      ],
      provokedBy: 'acting',
      facts: { edited, untracked },
    };
  },
};
