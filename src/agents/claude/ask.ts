import type { Answer, Question } from '../agent.ts';
import { lendToQuestion } from '../logins/lend.ts';
import { runClaude, type Setup, scrub } from './run.ts';
import { questionFlags } from './settings.ts';
import { describeStored } from './stored-login.ts';

export function ask(question: Question, setup: Setup): Promise<Answer> {
  return lendToQuestion(describeStored(setup.install, setup.endpoint), question, () => askOnce(question, setup));
}

async function askOnce({ prompt, schema, ...question }: Question, setup: Setup): Promise<Answer> {
  // Only the last part of a message can be a command, and a prompt may well start with a slash.
  const message = [scrub(question.redactor, setup.endpoint, prompt), 'Give your answer as structured output.'];
  const { stream, failure } = await runClaude(setup, { ...question, message, flags: questionFlags(schema) });
  const spent = { model: stream.model, usage: stream.usage() };
  const { structured_output: value, result, terminal_reason: reason } = stream.result ?? {};
  // An answer that keeps missing the schema is for the caller to reject, like any other invalid one.
  if (reason === 'structured_output_retry_exhausted') return { ...spent, text: '' };
  if (failure) return { ...spent, failure };
  return { ...spent, text: value === undefined ? result : JSON.stringify(value) };
}
