import { visible } from '../../reports/harmless.ts';
import type { Dimensions } from '../../screening/record.ts';
import type { AskPerson } from '../../screening/screen/accept.ts';
import { CrashtestError } from '../../system/errors.ts';
import { ask, canAsk } from './confirm.ts';

/** No flag or pipe can answer in a person's place. */
export function personAtTerminal(): AskPerson {
  if (!canAsk()) {
    throw new CrashtestError('needs-person', 'Manual acceptance is never automated.', {
      next: 'Run it yourself, in a terminal.',
    });
  }
  const say = (text: string): void => void process.stderr.write(`${visible(text)}\n\n`);
  return async ({ id, prompt, evaluator_private: held }, platform) => {
    const agent = platform === 'command' ? 'your agent' : platform;
    say(`\n${id}: open a new terminal, start ${agent} in an empty folder, and give it only this:`);
    say(prompt);
    await requireAnswer('Press Enter once it has answered.');
    say(`\nRubric: ${held.rubric}\nExpected: ${held.expected_answer}`);
    const dimensions: Dimensions = {};
    for (const { id: name, criterion } of held.pass_criteria) {
      let answer = '';
      while (answer !== 'pass' && answer !== 'fail') answer = await requireAnswer(`${visible(criterion)} [pass/fail]`);
      dimensions[name] = answer;
    }
    return dimensions;
  };
}

async function requireAnswer(question: string): Promise<string> {
  const answer = await ask(question);
  if (answer !== undefined) return answer.trim().toLowerCase();
  throw new CrashtestError('cancelled', 'Nothing was recorded.', { next: 'Run the command again when you are ready.' });
}
