import picomatch from 'picomatch/posix.js';
import type { Opened } from '../record.ts';
import { Refusal } from '../refusal.ts';

export type Scope = Pick<Opened, 'allow' | 'protect'>;

export const anywhere = (globs: string): ((path: string) => boolean) =>
  picomatch(
    globs.split(/\s+/).map((glob) => `**/${glob}`),
    { dot: true, nocase: true },
  );

/** What decides which tests run, and how. Python loads the last few by their names alone. */
export const isConfiguration = anywhere(
  `package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-{lock,workspace}.yaml bun.lock{,b} .npmrc .yarnrc*
   {vite,vitest,jest,babel,node}.config.* {vitest,jest}.{setup,workspace,projects}.* setupTests.* .babelrc* .swcrc
   .mocharc* {ts,js}config*.json pyproject.toml {,.}pytest.{ini,toml} tox.ini setup.{cfg,py} noxfile.py Pipfile{,.lock}
   requirements*.txt {poetry,uv}.lock Makefile Cargo.{toml,lock} go.{mod,sum,work} pom.xml build.gradle{,.kts} Gemfile{,.lock}
   .cargo/** rust-toolchain{,.toml} .gitattributes .gitignore .gitmodules .github/** .gitlab-ci.yml crashtest.yaml *allowed?signers*
   conftest.py {site,user}customize.py pytest.py {,_}pytest/** *.pth`,
);

export const isTestMaterial = anywhere(
  `{test,tests,__tests__,spec,fixtures,__fixtures__,__mocks__,__snapshots__,testdata}/** *.{test,spec}.* *.snap
   test_*.py *_test.* *_spec.rb tests.rs`,
);

export const DEPENDENCY_FOLDERS = ['node_modules', '.venv', 'venv'];

export const isDependency = anywhere(`{${DEPENDENCY_FOLDERS.join()}}{,/**}`);

/** A folder's name matches all that is in it. */
export function matches(globs: readonly string[], path: string): boolean {
  return globs.some(
    (glob) => path === glob || path.startsWith(`${glob}/`) || picomatch(glob, { dot: true, nonegate: true })(path),
  );
}

export const isProtected = ({ protect }: Scope, path: string): boolean =>
  isConfiguration(path) || isTestMaterial(path) || isDependency(path) || matches(protect, path);

/** Whether a path stays in the working tree, and has no character that hides or reorders its name. */
export const isOrdinaryPath = (path: string): boolean =>
  !/[\\\p{Cc}\p{Bidi_Control}\ufffd]/u.test(path) &&
  path.split('/').every((part) => !/^(\.{0,2}|\.git[. ]*|git~1)$/i.test(part));

/** As a file system that ignores case and accents' encoding sees it. */
export const foldName = (path: string): string => path.normalize('NFC').toLowerCase();

/** Throws unless a patch may touch `path`. `role` words a rename or a copy, for the refusal. */
export function checkPath(scope: Scope, test: string, path: string, role = ''): void {
  const refuse = (code: string, what: string, next: string): never => {
    const [name, verb] = role ? ['rename-out-of-scope', role] : [code, 'touches'];
    throw new Refusal(name, `The patch ${verb} ${what}.`, next, path);
  };
  const only = 'Change production code only.';
  if (!isOrdinaryPath(path)) {
    refuse('unsafe-path', 'a path that is not plainly inside the working tree', 'Make the patch with `git diff`.');
  }
  if (foldName(path) === foldName(test)) refuse('patch-touches-test', 'the locked test', only);
  if (isConfiguration(path)) {
    const next = 'Commit such a change by itself, before `crashtest fix init`.';
    refuse('patch-touches-config', 'runner or project configuration, which decides how tests run', next);
  }
  if (isProtected(scope, path)) refuse('patch-touches-protected', 'a test, fixture or other protected path', only);
  if (!matches(scope.allow, path)) {
    refuse('out-of-scope', 'a path out of scope', `Change only ${scope.allow.join(', ')}.`);
  }
}
