import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Store } from '../evidence/store.ts';
import { decode } from '../evidence/text.ts';
import { instrument } from '../runners/instrument.ts';
import { readOtherReports } from '../runners/other-reports.ts';
import { readReport } from '../runners/report.ts';
import { markUnfinished, type TestCase } from '../runners/test-case.ts';
import { grouped } from '../stats/grouped.ts';
import { CrashtestError } from '../system/errors.ts';
import { putFile, readRegular, realPath, statOf } from '../system/files.ts';
import { type Host, Machine } from '../system/machine/machine.ts';
import { findTools, pickEnv } from '../system/machine/tools.ts';
import { type Env, which } from '../system/process.ts';
import { chooseSandbox } from '../system/sandbox/choose.ts';
import { sha256 } from '../system/sha256.ts';
import { furnishHome, keepCargoOffline } from '../system/toolchains/furnish.ts';
import { type Access, checkLendPaths, findInstallRoot, shareDependencies } from './dependencies.ts';
import { foldersAbove } from './detect.ts';
import { testFiles } from './locked-files.ts';
import type { Mirror } from './mirror.ts';
import type { CheckRun, LockedTest, Run, Runner, Surroundings, TestFile } from './record.ts';
import { REPEATS } from './rules/results.ts';
import { takesCommand } from './rules/terms.ts';

export interface Copy extends Access {
  machine: Machine;
}

/** The code under test shares a process with the test's assertions, and must not be able to replace them. */
const FREEZE_ASSERT = "const assert = require('node:assert'); Object.freeze(assert.strict); Object.freeze(assert);";

const NODE_VERSION = 'node --version';
const VERSIONS: Partial<Record<Runner, string>> = {
  ...{ node: NODE_VERSION, vitest: NODE_VERSION, jest: NODE_VERSION, mocha: NODE_VERSION },
  ...{ pytest: 'python3 --version', go: 'go env GOVERSION', cargo: 'rustc --version' },
};

/** Runs tests in disposable copies of git trees, so that they can neither see nor change the working tree. */
export class Tester {
  /** What the runs printed, by hash. */
  private readonly outputs = new Map<string, string>();

  private constructor(
    private readonly store: Store,
    readonly mirror: Mirror,
    private readonly surroundings: Surroundings,
    readonly host: Host,
  ) {}

  /** `onNoSandbox` is told why there is no sandbox, although one was wanted. */
  static async open(
    store: Store,
    mirror: Mirror,
    surroundings: Surroundings,
    onNoSandbox: (problem: string) => void,
  ): Promise<Tester> {
    await checkLendPaths(mirror, surroundings.lend);
    const secrecy = { hidden: [store.home], private: [mirror.scratch] };
    const { sandbox, problem } = await chooseSandbox(surroundings.isolation, secrecy);
    if (problem) onNoSandbox(problem);
    const tools = findTools();
    const env = { ...tools.env, ...pickEnv(surroundings.env) };
    return new Tester(store, mirror, surroundings, { sandbox, tools, env });
  }

  readonly readOutput = ({ output }: Pick<Run, 'output'>): string => this.outputs.get(output) ?? '';

  async makeCopy(tree: string): Promise<Copy> {
    const { root } = this.mirror.repository;
    const folder = mkdtempSync(join(this.mirror.scratch, 'machine'));
    const machine = new Machine(this.host, folder, basename(root) || 'project');
    await this.mirror.checkOut(tree, machine.workspace);
    furnishHome(machine, root);
    keepCargoOffline(machine);
    const access = shareDependencies(machine, root, await this.mirror.entries(tree), this.surroundings.lend);
    // A machine's PATH leaves out npm's folders, which is where these usually are.
    mkdirSync(machine.path('opt', 'bin'), { recursive: true });
    for (const name of ['vitest', 'jest', 'mocha']) {
      const program = realPath(which(name) ?? '');
      if (!program) continue;
      symlinkSync(program, machine.path('opt', 'bin', name));
      access.expose.push(findInstallRoot(program));
    }
    return { machine, ...access };
  }

  /** Both runs share the copy, which exposes a test that depends on what it left behind. */
  async runTests(copy: Copy, files: readonly TestFile[], times = REPEATS): Promise<Run[]> {
    const runs: Run[] = [];
    while (runs.length < times) {
      const parts: Run[] = [];
      for (const file of files) if (!parts.at(-1)?.timedOut) parts.push(await this.runFile(copy, file));
      const text = parts.map(this.readOutput).join('');
      this.outputs.set(sha256(text), text);
      const { exitCode = 0, timedOut = false } = parts.findLast((part) => part.exitCode !== 0 || part.timedOut) ?? {};
      const tests = parts.flatMap((part) => part.tests ?? []);
      runs.push({ exitCode, timedOut, tests, output: sha256(text) });
      // Such a run is neither red nor green, whatever the next would say.
      if (timedOut || tests.some(({ wholeFile }) => wholeFile)) break;
    }
    return runs;
  }

  private async runFile(copy: Copy, test: TestFile): Promise<Run> {
    const run = await this.run(copy, test.command, test);
    if (run.tests?.length) return run;
    const said = this.readOutput(run).trim().split('\n').slice(-5).join('\n');
    if (!run.tests && !run.timedOut && (run.exitCode === 127 || /No module named pytest/.test(said))) {
      throw new CrashtestError('no-runner', `Could not run \`${test.command}\` (${said}).`, {
        next: 'Install the runner in node_modules or .venv, or on your PATH.',
      });
    }
    const message = `the runner gave no report: ${said.replace(/\s+/g, ' ').slice(-400)}`;
    const status = !run.tests && run.exitCode !== 0 ? 'failed' : 'passed';
    return { ...run, tests: [markUnfinished(test.path, status, message)] };
  }

  async findRuntime(copy: Copy, test: LockedTest): Promise<string> {
    const versions = new Set<string>();
    for (const [file] of grouped(testFiles(test), ({ runner, folder }) => `${runner} ${folder}`)) {
      const command = VERSIONS[file.runner];
      const said = command ? this.readOutput(await this.run(copy, command, file)) : 'its own command';
      versions.add(said.trim().replace(/^v/, 'Node '));
    }
    return [...versions].join(', ');
  }

  /**
   * Each check also runs at the base, since an exit code alone can't show that tests went missing, and in `unedited`,
   * which has the patch and none of the locked files.
   */
  async runChecks(copy: Copy, base: string, commands: readonly string[], unedited?: Copy): Promise<CheckRun[]> {
    let before: Copy | undefined;
    const results: CheckRun[] = [];
    for (const command of commands) {
      const { tests, ...run } = await this.run(copy, command);
      if (run.exitCode === 0) before ??= await this.makeCopy(base);
      const earlier = before && run.exitCode === 0 ? await this.run(before, command) : undefined;
      const passed = { before: countPasses(earlier?.tests ?? null), after: countPasses(tests) };
      const old =
        unedited && (earlier?.exitCode === 0 || passed.before.length > 0) && (await this.run(unedited, command));
      results.push({
        ...{ ...run, command, passed },
        ...(old && { unedited: { exitCode: old.exitCode, passed: countPasses(old.tests) } }),
      });
      if (run.exitCode !== 0) break;
    }
    return results;
  }

  private async run({ machine, mounts, expose }: Copy, command: string, test?: TestFile): Promise<Run> {
    const reports = mkdtempSync(machine.path('run', 'r'));
    const workspace = machine.seen(machine.workspace);
    const own = test?.runner === 'node' ? [] : foldersAbove(test?.path ?? '.');
    const bins = own.flatMap((at) =>
      ['node_modules/.bin', '.venv/bin', 'venv/bin'].map((bin) => join(workspace, at, bin)),
    );
    const freezer = machine.path('opt', 'node_modules', 'freeze.cjs');
    putFile(dirname(freezer), basename(freezer), FREEZE_ASSERT);
    const freeze = test && `--require ${JSON.stringify(machine.seen(freezer))}`;
    const env: Env = {
      CI: 'true',
      NO_COLOR: '1',
      PYTHONDONTWRITEBYTECODE: '1',
      ...instrument(reports, machine.seen(reports), {
        ...this.host.env,
        PATH: [...bins, machine.environment().PATH].join(delimiter),
        NODE_OPTIONS: [freeze, this.host.env.NODE_OPTIONS].filter(Boolean).join(' '),
      }),
      ...(test && { TEST_REPORT_STACKS: '1' }),
      ...(test?.runner === 'cargo' && { RUST_BACKTRACE: '1' }),
      ...(test && takesCommand(test.runner) && { TEST_FILE: test.path }),
      ...(test?.runner === 'junit' && { JUNIT_XML: machine.seen(join(reports, 'junit.xml')) }),
      ...(test?.runner === 'mocha' && { TEST_REPORT_ONLY: join(workspace, test.path) }),
    };
    const startedMs = statOf(reports)?.mtimeMs ?? Date.now();
    const { exitCode, timedOut, stdout } = await machine.shell(command, {
      ...{ cwd: join(workspace, test?.folder ?? ''), env, mounts, expose, signal: this.mirror.signal },
      ...{ timeoutMs: this.surroundings.timeoutS * 1000, keepBytes: 32 * 1024 },
    });
    const text = this.store.redactor.text(stdout.toString());
    this.outputs.set(sha256(text), text);
    const alsoAt = mounts.filter(({ source }) => source === machine.workspace).map(({ target }) => target);
    const readAny = async (): Promise<TestCase[] | null> =>
      (await readReport(reports, workspace, machine.workspace, test && { alsoAt })) ??
      readOtherReports(machine.workspace, workspace, startedMs, { output: text, exitCode });
    const tests =
      test?.runner === 'junit'
        ? await readJunit(reports, test.path)
        : test?.runner === 'tap'
          ? (await import('../runners/tap.ts')).parseTap(text, test.path, exitCode === 0)
          : await readAny();
    const mine = test && tests ? keepOwn(tests, test) : tests;
    return { exitCode, timedOut, tests: mine, output: sha256(text) };
  }
}

function keepOwn(tests: TestCase[], { runner, path }: TestFile): TestCase[] {
  // Vitest takes a path as a filter, which other files may match.
  if (runner === 'vitest') return tests.filter(({ file }) => file === path);
  // After a panic, Go's report lists the package's other files, which were never to run.
  return runner === 'go' ? tests.filter(({ wholeFile, status }) => !(wholeFile && status === 'skipped')) : tests;
}

async function readJunit(folder: string, path: string): Promise<TestCase[] | null> {
  const bytes = readRegular(join(folder, 'junit.xml'), 1 << 26);
  return bytes ? (await import('../runners/junit.ts')).parseJunit(decode(bytes), path) : null;
}

function countPasses(tests: readonly TestCase[] | null): [string, number][] {
  const passed = (tests ?? []).filter(({ status, wholeFile }) => status === 'passed' && !wholeFile);
  return grouped(passed, ({ file }) => file).map((same) => [same[0].file, same.length]);
}
