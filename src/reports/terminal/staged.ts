import type { Staged } from '../../arena/players/by-hand/player.ts';
import { quote } from '../../system/shell.ts';
import { harmless, Page, type Screen, shortId } from './page.ts';

/** Paths and the prompt are never wrapped, so that they can be copied. */
export function stagedReport(
  { id, workspace, skillPath, prompt, envFile, notices = [] }: Staged,
  screen: Screen,
): string {
  const page = new Page(screen);
  const { bold, dim, yellow } = page.colours;
  for (const notice of notices) page.prose(notice, 0, yellow);
  page.raw(`${bold('Workspace')}  ${harmless(workspace)}`);
  page.raw(`${bold('Skill')}      ${harmless(skillPath)}`);
  page.gap();
  page.raw(bold('Open the workspace in your agent, and give it this prompt:'));
  page.gap();
  page.raw(harmless(prompt));
  page.gap();
  writeJudgeCommand(page, id);
  page.gap();
  page.prose('The agent runs in no sandbox of ours. More is observed if you start it like this:', 0, dim);
  // In a subshell, so that the shims don't stay on the user's own PATH.
  page.raw(dim(`  (. ${harmless(quote(envFile))} && your-agent)`));
  return page.toString();
}

export function replyReport(id: string, reply: string, screen: Screen): string {
  const page = new Page(screen);
  page.raw(page.colours.bold('The trial stays open. Give your agent this reply, in the same conversation:'));
  page.gap();
  page.raw(harmless(reply));
  page.gap();
  writeJudgeCommand(page, id);
  return page.toString();
}

function writeJudgeCommand(page: Page, id: string): void {
  page.raw(page.colours.bold('When it has finished, run this and paste its last message:'));
  page.raw(`  crashtest judge ${shortId(id)} --claim -`);
}
