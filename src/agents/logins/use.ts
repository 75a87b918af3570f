import { attempt } from '../../system/errors.ts';
import type { Answer, Assignment, Question } from '../agent.ts';
import type { Ending, Failure } from '../events.ts';
import { brief } from '../program.ts';
import { type CopyTarget, LoginCopy } from './copy.ts';
import { isDue, renew } from './renew.ts';
import { isSame, type StoredLogin } from './stored.ts';

type Context = Pick<Question, 'machine' | 'redactor' | 'signal'>;

export interface LoginRun<T> {
  /** Where the copy goes. Left out for a CLI that reads the user's own file, and is kept from refreshing it. */
  copyTo: CopyTarget | undefined;
  run(): Promise<T>;
  isRejected(result: T): boolean;
  /** The result when the login has expired for good. */
  fail(failure: Failure): T;
  /** The result once a rejected login has been replaced. By default, that of a second run. */
  recover?(rejected: T, runAgain: () => Promise<T>): T | Promise<T>;
}

const FOLLOW_MS = 250;

/**
 * Runs a CLI with the user's stored login. A refresh token works once, so no run ever gets it: another process renews
 * the user's own file, and the copy follows that file. Any number of runs can then go on at once, and end in any way.
 */
export async function withLogin<T>(login: StoredLogin, context: Context, cli: LoginRun<T>): Promise<T> {
  const { machine, redactor, signal } = context;
  const copy = new LoginCopy(login, redactor, cli.copyTo);
  let renewal: Promise<string> | undefined;
  const renewNow = async (): Promise<string> => {
    signal.throwIfAborted();
    const problem = copy.tokens ? await renew(login, copy.tokens, machine.host) : '';
    signal.throwIfAborted();
    copy.update();
    return problem;
  };
  const follow = (): void => {
    // The subject may have done anything to its home.
    attempt(() => copy.update());
    if (copy.tokens && !signal.aborted && isDue(login, copy.tokens)) renewal = renew(login, copy.tokens, machine.host);
  };
  const runFollowing = (): Promise<T> => {
    const timer = setInterval(follow, FOLLOW_MS);
    return cli.run().finally(() => clearInterval(timer));
  };

  try {
    copy.update();
    const problem = copy.tokens && isDue(login, copy.tokens) ? await renewNow() : '';
    const given = copy.tokens;
    if (given && given.expiresAt <= Date.now()) return cli.fail(describeExpiry(login, redactor.text(problem)));
    const result = await runFollowing();
    if (!given || !cli.isRejected(result)) return result;
    // A server can withdraw a token before its time.
    follow();
    await renewal;
    if (isSame(given, copy.tokens)) await renewNow();
    else copy.update();
    if (isSame(given, copy.tokens)) return result;
    return await (cli.recover ? cli.recover(result, runFollowing) : runFollowing());
  } finally {
    copy.remove();
    await renewal;
  }
}

/** For a run that leaves nothing behind, and so can be repeated. */
export function askWithLogin(
  login: StoredLogin | undefined,
  context: Context,
  run: () => Promise<Answer>,
): Promise<Answer> {
  return login ? withLogin(login, context, { ...copyIntoHome(login, context), run }) : run();
}

/** A trial that has taken a step, or had a reply, can be repeated only in a new workspace. */
export function actWithLogin(
  login: StoredLogin | undefined,
  assignment: Assignment,
  run: (assignment: Assignment) => Promise<Ending>,
): Promise<Ending> {
  if (!login) return run(assignment);
  let stepped = false;
  const emit: Assignment['emit'] = (event) => {
    stepped ||= event.type !== 'message';
    return assignment.emit(event);
  };
  const askUser: Assignment['askUser'] =
    assignment.askUser &&
    (async (question) => {
      stepped = true;
      return assignment.askUser?.(question);
    });
  const message = `${login.agent}'s token was withdrawn in the middle of the trial, and is renewed. Run the trial again.`;
  return withLogin<Ending>(login, assignment, {
    ...copyIntoHome(login, assignment),
    run: () => run({ ...assignment, emit, askUser }),
    fail: (failure) => ({ failure, stepsComplete: true }),
    recover: (ending, runAgain) => (stepped ? { ...ending, failure: { code: 'crashed', message } } : runAgain()),
  });
}

function copyIntoHome({ homePath }: StoredLogin, { machine }: Context): Omit<LoginRun<Answer>, 'run' | 'recover'> {
  return {
    copyTo: { root: machine.path('home'), path: homePath },
    isRejected: ({ failure }) => failure?.code === 'not-logged-in',
    fail: (failure) => ({ failure }),
  };
}

function describeExpiry({ agent, file, remedy }: StoredLogin, problem: string): Failure {
  const cause = `${agent}'s login in ${file} has expired, and could not be renewed`;
  const message = `${cause}${problem && ` (${brief(problem)})`}. Check your network, or run \`${remedy}\`.`;
  return { code: 'not-logged-in', message };
}
