import { createInterface } from 'node:readline';
import { CrashtestError } from '../../system/errors.ts';

export const canAsk = (): boolean => process.stdin.isTTY === true && process.stderr.isTTY === true;

/** Undefined after Ctrl-C or Ctrl-D. */
export async function ask(question: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string | undefined>((resolve) => {
    terminal.on('close', () => resolve(undefined)).on('SIGINT', () => resolve(undefined));
    terminal.question(`${question} `, resolve);
  });
  terminal.close();
  return answer;
}

/** Throws unless the person types yes. Ctrl-C and Ctrl-D are a no. */
export async function requireYes(question: string, next: string): Promise<void> {
  const answer = (await ask(`${question} [y/N]`)) ?? '';
  if (!/^y(es)?$/i.test(answer?.trim() ?? '')) throw new CrashtestError('declined', 'Nothing was approved.', { next });
}
