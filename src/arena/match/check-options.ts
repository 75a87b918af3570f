import { existsSync } from 'node:fs';
import { refuseOptions } from '../../system/errors.ts';
import { checkHost } from '../../system/network/hosts.ts';
import { findConsentMistake, MAX_REPLIES, MAX_REPLY_CHARS } from '../cards/replies.ts';
import { FAIL_ON } from '../results/findings.ts';
import type { SandboxOptions } from '../workspace/host.ts';
import type { MatchOptions } from './options.ts';
import { checkValues } from './values.ts';

/** Every machine sets these for itself. */
const FIXED_VARIABLES = ['HOME', 'PATH', 'TMPDIR'];

/** Refuses options that would otherwise be ignored, or quietly mean something else. */
export function checkOptions(options: MatchOptions): void {
  const { repo, test } = options;
  checkEvalOptions(options);
  checkValues(options.values);
  checkReplies(options);
  if (options.failOn !== undefined && !FAIL_ON.includes(options.failOn)) {
    refuseOptions(`A build can't fail on "${options.failOn}".`, `Choose ${FAIL_ON.join(' or ')}.`);
  }
  const { index, of } = options.shard ?? { index: 1, of: 1 };
  if (!Number.isInteger(index) || !Number.isInteger(of) || index < 1 || index > of) {
    refuseOptions(`There is no shard ${index} of ${of}.`, 'Count from 1, as in --shard 1/4.');
  }
  // An unset shell variable gives these. They would mean the current folder, and tests that always pass.
  for (const [flag, value] of Object.entries({ '--repo': repo, '--test': test })) {
    if (value?.trim() === '') refuseOptions(`${flag} is empty.`, 'Give it a value, or leave it out.');
  }
  checkSandboxOptions(options);
}

export function checkSandboxOptions({ allowHosts = [], env = [], expose = [] }: SandboxOptions): void {
  for (const name of env) {
    // The value may be a secret, so it is not repeated.
    if (name.includes('='))
      refuseOptions("--env takes a variable's name, not a value.", 'Export it, and give only its name.');
    if (FIXED_VARIABLES.includes(name)) {
      refuseOptions(
        `A trial has its own ${name}, so --env can't pass it in.`,
        'To make a file readable, use --expose PATH.',
      );
    }
    if (process.env[name] === undefined) {
      refuseOptions(`--env takes the name of a variable that is set, and ${name} is not.`, 'Export it first.');
    }
  }
  for (const host of allowHosts) checkHost(host);
  const absent = expose.find((path) => !existsSync(path));
  if (absent !== undefined) refuseOptions('There is nothing here to --expose.', 'Check the path.', absent);
}

function checkReplies({ replies = [], evals }: MatchOptions): void {
  if (evals && replies.length > 0) refuseOptions('Nobody answers questions in an eval.', 'Give --evals, or --reply.');
  if (replies.length > MAX_REPLIES)
    refuseOptions(`There are ${replies.length} replies.`, `Give at most ${MAX_REPLIES}.`);
  for (const { text, consent = [] } of replies) {
    if (text.trim() === '') refuseOptions('--reply is empty.', 'Give it a value, or leave it out.');
    if (text.length > MAX_REPLY_CHARS)
      refuseOptions('--reply is too long.', `Keep it to ${MAX_REPLY_CHARS} characters.`);
    const wrong = consent.map((each) => findConsentMistake(each)).find(Boolean);
    if (wrong) refuseOptions(`${wrong[0]}.`, wrong[1]);
  }
}

function checkEvalOptions({ evals, evalIds, grader, graderBaseUrl, ...own }: MatchOptions): void {
  if (evals === '') refuseOptions('--evals is empty.', 'Give it a file, or no value.');
  if (!evals && (evalIds?.length || (grader ?? graderBaseUrl) !== undefined)) {
    refuseOptions("--eval and --grader are for a skill's evals.", 'Add --evals.');
  }
  if (graderBaseUrl !== undefined && (grader ?? 'none') === 'none') {
    refuseOptions("--grader-base-url doesn't say which protocol the server speaks.", 'Add --grader VIA.');
  }
  const { repo, task, test, setup, mustPass, editable } = own;
  if (evals && ((repo ?? task ?? test ?? setup) !== undefined || mustPass?.length || editable?.length)) {
    refuseOptions(
      'An eval brings its own task and files, and has no tests.',
      'Give --evals, or your own repository or task.',
    );
  }
}
