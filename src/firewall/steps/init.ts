import { basename, posix } from 'node:path';
import { reject } from '../../evidence/approvals.ts';
import { CrashtestError } from '../../system/errors.ts';
import { realPath } from '../../system/files.ts';
import { isInside } from '../../system/paths.ts';
import { checkLendPaths } from '../dependencies.ts';
import { hashOtherWork } from '../drift.ts';
import { Mirror } from '../mirror.ts';
import { FIX_FORMAT, type FixEvent, type Opened } from '../record.ts';
import { Refusal } from '../refusal.ts';
import { findRepository, queryGit } from '../repository.ts';
import { isOrdinaryPath, matches } from '../rules/scope.ts';
import { commitStep, type FixContext, isOpen, latestFix, runStep } from '../session.ts';

export type Terms = Pick<Opened, 'task' | 'allow' | 'protect' | 'checks' | 'surroundings'>;

/** Paths and globs start at the top of the repository, wherever the command was given. */
export function tidyPaths(flag: string, given: readonly string[]): string[] {
  return given.map((glob) => {
    const tidy = posix.normalize(glob).replace(/\/$/, '').replace(/^\.$/, '**');
    if (glob.trim() && !glob.startsWith('!') && isOrdinaryPath(tidy)) return tidy;
    throw new CrashtestError('bad-options', `${flag} "${glob}" is not a path or glob inside the repository.`, {
      next: "Give it from the top of the repository, such as 'src/**'. To leave something out, use --protect.",
    });
  });
}

export async function initFix(context: FixContext, terms: Terms): Promise<string> {
  const { store } = context;
  const scope = { allow: tidyPaths('--allow', terms.allow), protect: tidyPaths('--protect', terms.protect) };
  const surroundings = { ...terms.surroundings, lend: tidyPaths('--lend', terms.surroundings.lend) };
  if (terms.checks.some((check) => !check.trim() || store.redactor.text(check) !== check)) {
    throw new CrashtestError('bad-options', 'A --check is empty, or holds one of your secrets.', {
      next: 'Give a command, and pass any secret by name with --env.',
    });
  }
  if (surroundings.env.some((name) => !/^[A-Za-z_]\w*$/.test(name))) {
    throw new CrashtestError('bad-options', "--env takes a variable's name, without a value.", {
      next: 'Set the variable in the shell that runs `fix lock` and `fix verify`.',
    });
  }
  const repository = await findRepository(context.cwd);
  const { root, head: base } = repository;
  if (isInside(root, realPath(store.home) ?? store.home)) {
    throw new CrashtestError('store-in-repo', 'The store is inside this repository, where a fix could change it.', {
      file: store.home,
      next: 'Point CRASHTEST_HOME at a folder outside.',
    });
  }
  const checkNoneOpen = (): void => {
    const open = latestFix(store, repository);
    if (!open || !isOpen(open)) return;
    const next = 'See it with `crashtest fix status`, or end it with `crashtest fix abort`.';
    throw new Refusal('fix-open', `Fix ${open.id.slice(0, 8)} is still open in this repository.`, next);
  };
  checkNoneOpen();
  const staged =
    (await queryGit(root, 'diff-index', '--cached', '--name-only', '-z', base))?.split('\0').slice(0, -1) ?? [];
  const spared = await Mirror.with({ ...context, repository }, async (mirror) => {
    await checkLendPaths(mirror, surroundings.lend);
    const files = await mirror.entries(base);
    for (const glob of scope.allow.filter((each) => !files.some(({ path }) => matches([each], path)))) {
      context.onNotice?.(`--allow ${glob} matches no committed file. Globs start at the top of the repository.`);
    }
    return hashOtherWork(mirror, scope, staged);
  });
  return store.atOnce(() => {
    checkNoneOpen();
    const writer = store.create<FixEvent>('fix', titleOf(terms.task, root));
    writer.append({ type: 'fix-opened', format: FIX_FORMAT, root, base, ...terms, ...scope, surroundings, spared });
    writer.park();
    return writer.id;
  });
}

const titleOf = (task: string, root: string): string => task.trim().split('\n')[0]?.slice(0, 100) || basename(root);

/** Ends the open fix. The working tree stays as it is. */
export function abortFix(context: FixContext): Promise<string> {
  return runStep(
    context,
    'abort',
    ['initialised', 'locked', 'proposed', 'approved', 'applied'],
    async ({ store, fix }) =>
      commitStep(store, fix, () => {
        if (fix.patch?.decision === 'pending') reject(store, fix.patch.proposal, 'The fix was aborted.');
        return [{ type: 'fix-aborted' }];
      }),
  );
}
