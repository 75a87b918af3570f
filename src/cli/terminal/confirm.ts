import { createInterface } from 'node:readline';
import type { Approver } from '../../evidence/approval-events.ts';
import { type Screen, screenOf } from '../../reports/terminal/page.ts';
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
  if (!/^y(es)?$/i.test(answer.trim())) throw new CrashtestError('declined', 'Nothing was approved.', { next });
}

interface Approval {
  /** What the person is to read first. */
  report(screen: Screen): string;
  question: string;
  /** The next step after a no, and the one when there is no terminal. */
  declined: string;
  unasked: string;
}

/** Gets a yes from `--yes`, or else from a person who was shown the report. */
export async function askApproval(yes: boolean | undefined, approval: Approval): Promise<Approver> {
  if (yes) return 'flag';
  if (!canAsk()) {
    const next = approval.unasked;
    throw new CrashtestError('needs-confirmation', 'There is no terminal to ask on, so nothing was approved.', {
      next,
    });
  }
  process.stderr.write(`${approval.report(screenOf(process.stderr))}\n`);
  await requireYes(approval.question, approval.declined);
  return 'prompt';
}
