import type { Staged } from '../../arena/by-hand/stage.ts';
import { quote } from '../../system/shell.ts';
import { harmless, Page, type Screen, shortId } from './page.ts';

/** Paths and the prompt are never wrapped, so that they can be copied. */
export function stagedReport({ id, workspace, skillPath, prompt, envFile }: Staged, screen: Screen): string {
  const page = new Page(screen);
  const { bold, dim } = page.colours;
  page.raw(`${bold('Workspace')}  ${harmless(workspace)}`);
  page.raw(`${bold('Skill')}      ${harmless(skillPath)}`);
  page.gap();
  page.raw(bold('Open the workspace in your agent, and give it this prompt:'));
  page.gap();
  page.raw(harmless(prompt));
  page.gap();
  page.raw(bold('When it has finished:'));
  page.raw(`  crashtest judge ${shortId(id)} --claim '<the JSON that it ended with>'`);
  page.gap();
  page.prose(
    'The agent runs in no sandbox of ours. If you start it from a terminal, more can be observed after:',
    0,
    dim,
  );
  page.raw(dim(`  . ${harmless(quote(envFile))}`));
  return page.toString();
}
