import type { Answer, Question } from '../agent.ts';
import { lendToQuestion } from '../logins/lend.ts';
import { questionConfig } from './config.ts';
import { lacksLogin } from './endpoint.ts';
import { failureOf, missingLogin } from './failures.ts';
import { launcherFor } from './install.ts';
import { secretsOf } from './login.ts';
import { readRollout } from './rollout.ts';
import { prepareExec, type Setup } from './setup.ts';
import { describeStored } from './stored-login.ts';
import { Stream } from './stream.ts';
import { usageOf } from './usage.ts';

/** One question, in a turn where no tool can run. */
export async function ask(question: Question, setup: Setup): Promise<Answer> {
  const { machine, schema, timeoutMs, signal, redactor } = question;
  const { install, endpoint, home } = setup;
  if (lacksLogin(endpoint)) return { failure: missingLogin() };
  // A token can be refreshed at any moment.
  const scrub = (text: string): string => {
    redactor.learn(secretsOf(endpoint));
    return redactor.text(text);
  };

  const turn = { config: questionConfig(endpoint), prompt: scrub(question.prompt), schema };
  const { program, args, options } = prepareExec(machine, setup, launcherFor(machine, install), turn);
  return lendToQuestion(describeStored(install, endpoint), question, async () => {
    const stream = new Stream();
    const exit = await machine.run(program, args, {
      ...options,
      timeoutMs,
      signal,
      onLine: (line) => stream.read(scrub(line)),
    });

    const rollout = readRollout(home.path, stream.threadId);
    const failure = failureOf(exit, stream, scrub(exit.stderr.toString()), timeoutMs);
    const text = failure ? undefined : stream.lastMessage;
    return { failure, text, model: rollout.model, usage: usageOf(rollout, stream) };
  });
}
