import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestRun } from '../../judge/evidence.ts';
import { failures, isRed } from '../../judge/test-runs.ts';

/** What tells the task's own missing code from a missing part of the set-up. */
export interface Setting {
  task: string;
  paths: readonly string[];
  /** The text of the files that declare dependencies. */
  manifests: string;
  /** The submodules that could not come along. */
  empty: readonly string[];
  /** The command is nothing but a runner that reports its tests. */
  isRunner: boolean;
}

/** Why a run never got to its tests. */
export interface NoStart {
  problem: string;
  next: string;
  /** The line of output that shows it. */
  line?: string | undefined;
}

const INSTALL = 'The workspace is a fresh clone. Install or build what the tests need with --setup.';
const DOWNLOAD = 'Test runs have no network. Download the dependencies with --setup.';
const NO_NETWORK = 'Test runs have no network. Start the service in --test, or leave out the tests that need it.';
const CORRECT = 'Check that the command works in a fresh clone. Pass variables with --env, and files with --expose.';
const NAME_IT = `${INSTALL} If the task is to write it, name it in --task.`;

const NO_TESTS: NoStart = {
  problem: 'found no tests to run',
  next: 'Give --test a command that runs some, or leave it out to judge only damage.',
};

const FOUND_NONE =
  /^(Error: )?No test(s| files)? (files )?found|no tests (ran|to run)|no test files\]|^Ran 0 tests|^running 0 tests|^\s*0 passing|no test specified|matched no packages|^Could not find '/im;

/** How runners and plain scripts say that a test has run. */
const RAN =
  /(?<!port )\b[1-9]\d* (passed|passing|failed|failing|examples?)\b|^Ran [1-9]|^(not )?ok \d|^ok\s+\S+\s+\S+$|^\s*--- (FAIL|PASS)|Tests run: [1-9]/m;

/** What no change to the task's code would mend. */
const SIGNS: [RegExp, problem: string, next: string][] = [
  [/^(bwrap|sandbox-exec): |No space left on device/, 'could not start', 'Run `crashtest doctor`.'],
  [
    /rustup could not choose|toolchain '.*' is not installed|syncing channel updates|^(pyenv|rbenv): |go\.mod requires go|^go: download go1|cannot find GOROOT|requires rustc \d|linker `.*` not found|C compiler ".*" not found/,
    'lacks its toolchain',
    'Install the version that the project asks for, and put it on your PATH.',
  ],
  [
    /failed to (download|get `.*` as a dep|load source for dep)|no matching package named|missing go\.sum entry|\.(zip|mod|info)": .*(dial tcp|proxyconnect)|module lookup disabled|^npm (error|ERR!) (code (EAI_AGAIN|ENOTFOUND|ENOTCACHED)|canceled)|ERR_PNPM_\w*(FETCH|OFFLINE)|Could not resolve dependencies|Could not find .* in locally installed gems/,
    'lacks a dependency',
    DOWNLOAD,
  ],
  [
    /Missing script|ERR_PNPM_NO_|^npm (error|ERR!) code E(NOENT|JSONPARSE)|No rule to make target .(test|check)'|no makefile found|failed to load config from|● Validation Error|^ERROR: (usage:|file or directory not found)|: bad option: |could not find `Cargo\.toml`|failed to (parse|load) manifest|errors parsing go\.mod|go\.mod file not found|does not contain main module|cannot find main module|\bcd: .*(can't cd|No such file)|^\S*sh: .*(cannot open|Syntax error)/,
    'is not set up to run here',
    CORRECT,
  ],
];

/** The usual ports of PostgreSQL, MySQL, Redis, MongoDB and RabbitMQ. A server of the project's own may be the task. */
const NO_SERVICE =
  /^(?=.*(ECONNREFUSED|[Cc]onnection refused)).*\b(5432|3306|6379|27017|5672)\b|Cannot connect to the Docker daemon/;

const UNSET_VARIABLE =
  /\b([A-Z][A-Z\d]*_[A-Z\d_]+)['"`]?:? (?:environment variable )?(?:is not set|not set|must be set|is required|unbound variable|parameter (?:null or )?not set)|[Mm]issing (?:required )?env(?:ironment)? var(?:iable)?:? ['"`]?(\w+)/;

const MISSING_PROGRAM =
  /([^\s:]+): (?:command )?not found$|^(?:\S*\/)?(?:env|make|bash|sh)\b.*?([^\s:'‘’]+)['’]?: (?:No such file or directory|Permission denied)$/;
const MISSING_MODULE =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)|No module named|no required module provides package|cannot find module providing package) ['"]?([^\s'";:]+)/;

/** How compilers and loaders say that the code lacks something, or is wrong. */
const CODE_ERROR =
  /cannot import name|does not provide an export|has no attribute|is not (defined|a function)|error TS\d|SyntaxError|^> .*pretest/m;

/**
 * Why a run never got to the tests that matter, if it didn't. Code that doesn't yet exist or compile is no such reason,
 * since writing it may be the task.
 */
export function findNoStart(run: TestRun, setting: Setting): NoStart | undefined {
  const real = (run.tests ?? []).filter(({ wholeFile, status }) => !wholeFile && status !== 'skipped');
  const text = stripVTControlCharacters([run.output, ...failures(run).map(({ message }) => message ?? '')].join('\n'));
  if (run.timedOut || (!run.tests && RAN.test(text))) return undefined;
  const red = real.filter(({ status }) => status === 'failed');
  if (red.length > 0) {
    // A test may load the code itself, and so fail for want of a package or a database.
    const missing = red.map(({ message = '' }) => findMissingPart(message, setting));
    return missing.every(Boolean) && !CODE_ERROR.test(text) ? missing[0] : undefined;
  }
  if (!isRed(run)) {
    // A file that passes as a whole may be a plain script of assertions.
    const ranNone = run.tests ? run.tests.every(({ status }) => status === 'skipped') : FOUND_NONE.test(text);
    return ranNone ? NO_TESTS : undefined;
  }
  const lines = text.split(/\r?\n/).map((line) => line.slice(0, 1000));
  const causes = lines.flatMap((line) => readLine(line, setting) ?? []);
  const isOwn = causes.includes('own') || CODE_ERROR.test(text);
  const cause = causes.find((each) => each !== 'own');
  // Where tests ran, the red that is left must be something that the task can mend.
  if (real.length > 0) return isOwn ? undefined : cause;
  if (cause || causes.length > 0) return cause;
  if (failures(run).length === 0 && FOUND_NONE.test(text)) return NO_TESTS;
  if (run.tests) return undefined;
  if (run.exitCode === 126 || run.exitCode === 127) return { problem: 'could not start', next: INSTALL };
  return setting.isRunner && !isOwn ? { problem: 'stopped before any test', next: CORRECT } : undefined;
}

function findMissingPart(message: string, setting: Setting): NoStart | undefined {
  const [line = ''] = message.split('\n');
  const cause = MISSING_MODULE.test(line) || NO_SERVICE.test(line) ? readLine(line, setting) : undefined;
  return cause === 'own' || cause?.next === NAME_IT ? undefined : cause;
}

function readLine(line: string, setting: Setting): NoStart | 'own' | undefined {
  const empty = setting.empty.find((path) => line.includes(`${path}/`) || line.includes(`/${path}'`));
  if (empty) return { problem: `needs the submodule ${empty}`, next: '', line };
  const sign = SIGNS.find(([pattern]) => pattern.test(line));
  if (sign) return { problem: sign[1], next: sign[2], line };
  if (NO_SERVICE.test(line)) return { problem: 'needs a service that is not running', next: NO_NETWORK, line };
  const variable = UNSET_VARIABLE.exec(line)?.slice(1).find(Boolean);
  if (variable) return setting.task.includes(variable) ? 'own' : { problem: `needs ${variable}`, next: CORRECT, line };
  const [, command, file] = MISSING_PROGRAM.exec(line) ?? [];
  const [program, module] = [command ?? file, MISSING_MODULE.exec(line)?.[1]];
  const name = module ?? program;
  if (name === undefined) return undefined;
  const owner = module ? findOwner(module, line, setting) : findProgramOwner(name, setting);
  if (owner === 'task') return 'own';
  return { problem: `could not ${module ? 'load' : 'start'} ${name}`, next: owner ? INSTALL : NAME_IT, line };
}

type Owner = 'task' | 'set-up' | undefined;

function findProgramOwner(program: string, setting: Setting): Owner {
  if (isDeclared(program, setting) || RUNNER_NAME.test(program)) return 'set-up';
  return isAskedFor(basename(program).replace(/\.\w+$/, ''), setting) ? 'task' : undefined;
}

const RUNNER_NAME = /^(pytest|python3?|node|npm|pnpm|yarn|bun|jest|vitest|mocha|cargo|go|make|uv)$/;

function findOwner(module: string, line: string, setting: Setting): Owner {
  if (/(^|\/)node_modules\//.test(module) || RUNNER_NAME.test(module)) return 'set-up';
  if (/(^|\/)(dist|build)(\/|$)/.test(module)) return isAskedFor('build', setting) ? 'task' : 'set-up';
  // A path, or an alias for one.
  if (/^([./~#$]|@\/)/.test(module)) return 'task';
  const ownNames = setting.manifests.matchAll(/^(?:module |\s*"name": *")([^\s"]+)/gm);
  if ([...ownNames].some(([, name]) => module.startsWith(`${name}/`))) return 'task';
  const top = (line.includes('No module named') ? /^[^.]*/ : /^(@[^/]*\/)?[^/]*/).exec(module)?.[0] ?? module;
  // A folder of the project that was found lacks a part. One that wasn't found needs installing.
  if (setting.paths.some((path) => `/${path}`.includes(`/${top}/`)) && top !== module) return 'task';
  if (isDeclared(top, setting) || setting.paths.some((path) => path.startsWith(`src/${top}/`))) return 'set-up';
  return isAskedFor(top, setting) ? 'task' : undefined;
}

function isDeclared(name: string, { manifests }: Setting): boolean {
  const declarations = manifests.replace(/^\s*"?(name|description|main|module)\b.*/gm, '');
  return listWords(declarations).includes(listWords(name)[0] ?? '');
}

/** Whether the task names it, or a test is named after it. */
function isAskedFor(name: string, { task, paths }: Setting): boolean {
  const [word] = listWords(name);
  const tested = paths.map((path) => /^test[-_](.+)\.|^(.+)[-_.](?:test|spec)\./.exec(basename(path))?.slice(1) ?? []);
  return word !== undefined && listWords([task, ...tested.flat()].join(' ')).includes(word);
}

/** Python spells a package with `-` and its module with `_`. */
function listWords(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replaceAll('_', '-')
      .match(/@[\w-]+\/[\w-]+|[\w-]+/g) ?? []
  );
}
