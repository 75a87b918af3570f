import { runAttached } from './process.ts';

/** Opens a file in the user's editor, and waits for it. */
export async function runEditor(file: string): Promise<{ editor: string; exitCode: number | null }> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  return { editor, exitCode: await runAttached('/bin/sh', ['-c', `${editor} "$@"`, 'sh', file]) };
}
