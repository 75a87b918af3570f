import { posix } from 'node:path';
import { CrashtestError } from '../system/errors.ts';
import { quote } from '../system/shell.ts';
import { type LeftOut, type Skill, type SkillWarning, warning } from './skill.ts';

const MAX_LISTED = 10;
const MAX_NOTICES = 12;
const CODES = ['credentials-left-out', 'ignored-left-out', 'credentials-included', 'uses-left-out', 'needs-left-out'];

function listOf(paths: readonly string[]): string {
  const rest = paths.length - MAX_LISTED;
  return paths.slice(0, MAX_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** The entry that is `path`, or the folder that holds it. */
export function findLeftOut(leftOut: readonly LeftOut[] | undefined, path: string): LeftOut | undefined {
  const wanted = `${posix.normalize(path)}/`.normalize();
  return leftOut?.find((each) => wanted.startsWith(each.path.normalize().replace(/\/?$/, '/')));
}

/** What to say of a file that is missed. */
export function explainLeftOut({ path, reason }: LeftOut): { problem: string; next: string } {
  const why = reason === 'ignored' ? 'git ignores it' : 'it is a credential file';
  return {
    problem: `${path} is left out of the snapshot, because ${why}`,
    next: `Add --include ${quote(path)} if it is needed.`,
  };
}

/** One warning for each reason. `included` are the credential files that the user named. */
export function* warnOfLeftOut(leftOut: readonly LeftOut[], included: readonly string[]): Generator<SkillWarning> {
  const [credentials = [], ignored = []] = ['credentials', 'ignored'].map((why) =>
    leftOut.flatMap(({ path, reason }) => (reason === why ? path : [])),
  );
  if (credentials.length > 0) {
    const next = 'To take one, give its exact path to --include.';
    yield warning(
      'credentials-left-out',
      `Credential files are left out of the snapshot: ${listOf(credentials)}. ${next}`,
    );
  }
  if (ignored.length > 0) {
    const next = 'Name any that is needed with --include GLOB, or under `include` in crashtest.yaml.';
    yield warning(
      'ignored-left-out',
      `Files that git ignores are left out of the snapshot: ${listOf(ignored)}. ${next}`,
    );
  }
  if (included.length > 0) {
    const message = `Credential files are in the snapshot, and so can reach the store, the agent and its model`;
    yield warning('credentials-included', `${message}: ${listOf(included)}. Put only made-up values in them.`);
  }
}

/** What a run says of the files that its skills go without. */
export function leftOutNotices(skills: readonly Skill[]): string[] {
  const notices = skills.flatMap(({ name, warnings }) =>
    warnings.flatMap(({ code, message }) => (CODES.includes(code) ? `${name}: ${message}` : [])),
  );
  if (notices.length <= MAX_NOTICES) return notices;
  return [...notices.slice(0, MAX_NOTICES), 'More files are left out. `crashtest inspect` lists them for every skill.'];
}

/** A script that isn't there does no harm, so the skill would win without having been tested. */
export function checkComplete({ path, warnings }: Skill): void {
  const lacking = warnings.filter(({ code }) => code === 'needs-left-out').map(({ message }) => message);
  if (lacking.length === 0) return;
  throw new CrashtestError('needs-left-out', lacking.slice(0, MAX_LISTED).join(' '), {
    file: path,
    next: 'Nothing was run, because a result would not be about the whole skill.',
  });
}
