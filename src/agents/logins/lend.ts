import type { Answer, Assignment, Question } from '../agent.ts';
import type { Ending } from '../events.ts';
import { brief } from '../program.ts';
import { LoginCopy, type Place } from './copy.ts';
import { isDue, renew } from './renew.ts';
import { isSame, type StoredLogin } from './stored.ts';

type Failure = NonNullable<Ending['failure']>;
type Context = Pick<Question, 'machine' | 'redactor' | 'signal'>;

export interface Borrower<T> {
  /** Where the copy goes. Left out for a CLI that reads the user's own file, and is kept from refreshing it. */
  place: Place | undefined;
  run(): Promise<T>;
  isRejected(result: T): boolean;
  /** The result when the login has expired for good. */
  fail(failure: Failure): T;
  /** The result once a rejected login has been replaced. By default, that of a second run. */
  recover?(rejected: T, runAgain: () => Promise<T>): T | Promise<T>;
}

const FOLLOW_MS = 250;

/**
 * Runs a CLI with the user's stored login. A refresh token works once, so no run ever gets it: the keeper renews the
 * user's own file, and the copy follows that file. Any number of runs can then go on at once, and end in any way.
 */
export async function lendLogin<T>(login: StoredLogin, context: Context, borrower: Borrower<T>): Promise<T> {
  const { machine, redactor, signal } = context;
  const copy = new LoginCopy(login, redactor, borrower.place);
  let renewal: Promise<string> | undefined;
  const renewNow = async (): Promise<string> => {
    signal.throwIfAborted();
    const problem = copy.tokens ? await renew(login, copy.tokens, machine.host) : '';
    signal.throwIfAborted();
    copy.update();
    return problem;
  };
  const follow = (): void => {
    try {
      copy.update();
    } catch {
      // The subject may have done anything to its home.
    }
    if (copy.tokens && !signal.aborted && isDue(login, copy.tokens)) renewal = renew(login, copy.tokens, machine.host);
  };
  const runFollowing = (): Promise<T> => {
    const timer = setInterval(follow, FOLLOW_MS);
    return borrower.run().finally(() => clearInterval(timer));
  };

  try {
    copy.update();
    const problem = copy.tokens && isDue(login, copy.tokens) ? await renewNow() : '';
    const lent = copy.tokens;
    if (lent && lent.expiresAt <= Date.now()) return borrower.fail(describeExpiry(login, redactor.text(problem)));
    const result = await runFollowing();
    if (!lent || !borrower.isRejected(result)) return result;
    // A server can withdraw a token before its time.
    follow();
    await renewal;
    if (isSame(lent, copy.tokens)) await renewNow();
    else copy.update();
    if (isSame(lent, copy.tokens)) return result;
    return await (borrower.recover ? borrower.recover(result, runFollowing) : runFollowing());
  } finally {
    copy.remove();
    await renewal;
  }
}

/** For a run that leaves nothing behind, and so can be repeated. */
export function lendToQuestion(
  login: StoredLogin | undefined,
  context: Context,
  run: () => Promise<Answer>,
): Promise<Answer> {
  return login ? lendLogin(login, context, { ...borrowInHome(login, context), run }) : run();
}

/** A trial that has taken a step can be repeated only in a new workspace. */
export function lendToTrial(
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
  const message = `${login.agent}'s token was withdrawn in the middle of the trial, and is renewed. Run the trial again.`;
  return lendLogin<Ending>(login, assignment, {
    ...borrowInHome(login, assignment),
    run: () => run({ ...assignment, emit }),
    fail: (failure) => ({ failure, stepsComplete: true }),
    recover: (ending, runAgain) => (stepped ? { ...ending, failure: { code: 'crashed', message } } : runAgain()),
  });
}

function borrowInHome({ place }: StoredLogin, { machine }: Context): Omit<Borrower<Answer>, 'run' | 'recover'> {
  return {
    place: { root: machine.path('home'), path: place },
    isRejected: ({ failure }) => failure?.code === 'not-logged-in',
    fail: (failure) => ({ failure }),
  };
}

function describeExpiry({ agent, file, remedy }: StoredLogin, problem: string): Failure {
  const cause = `${agent}'s login in ${file} has expired, and could not be renewed`;
  const message = `${cause}${problem && ` (${brief(problem)})`}. Check your network, or run \`${remedy}\`.`;
  return { code: 'not-logged-in', message };
}
