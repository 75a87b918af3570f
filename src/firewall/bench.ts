import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Store } from '../evidence/store.ts';
import { decode } from '../evidence/text.ts';
import { instrument } from '../runners/instrument.ts';
import { readReport } from '../runners/report.ts';
import type { TestCase } from '../runners/test-case.ts';
import { grouped } from '../stats/grouped.ts';
import { CrashtestError } from '../system/errors.ts';
import { putFile, readRegular, realPath } from '../system/files.ts';
import { type Host, Machine } from '../system/machine/machine.ts';
import { findTools, pickEnv } from '../system/machine/tools.ts';
import { type Env, which } from '../system/process.ts';
import { chooseSandbox } from '../system/sandbox/choose.ts';
import { sha256 } from '../system/sha256.ts';
import { checkLoans, installOf, type Loans, lend } from './dependencies.ts';
import { foldersAbove } from './detect.ts';
import type { Mirror } from './mirror.ts';
import type { CheckRun, LockedTest, Run, Surroundings } from './record.ts';
import { REPEATS } from './rules/results.ts';

interface Copy extends Loans {
  machine: Machine;
}

/** The code under test shares a process with the test's assertions, and must not be able to replace them. */
const FREEZE_ASSERT = "const assert = require('node:assert'); Object.freeze(assert.strict); Object.freeze(assert);";

const VERSIONS = { node: 'node', vitest: 'node', jest: 'node', pytest: 'python3', junit: undefined };

/** Runs tests in disposable copies of git trees, so that they can neither see nor change the working tree. */
export class Bench {
  /** What the runs printed, by hash. */
  readonly outputs = new Map<string, string>();
  readonly host: Host;
  /** Why there is no sandbox, although one was wanted. */
  readonly problem: string | undefined;
  private readonly store: Store;
  private readonly mirror: Mirror;
  private readonly surroundings: Surroundings;

  private constructor(store: Store, mirror: Mirror, surroundings: Surroundings, host: Host, problem?: string) {
    this.store = store;
    this.mirror = mirror;
    this.surroundings = surroundings;
    this.host = host;
    this.problem = problem;
  }

  static async open(store: Store, mirror: Mirror, surroundings: Surroundings): Promise<Bench> {
    await checkLoans(mirror, surroundings.lend);
    const secrecy = { hidden: [store.home], private: [mirror.scratch] };
    const { sandbox, problem } = await chooseSandbox(surroundings.isolation, secrecy);
    const tools = findTools();
    const host = { sandbox, tools, env: { ...tools.env, ...pickEnv(surroundings.env) } };
    return new Bench(store, mirror, surroundings, host, problem);
  }

  async copy(tree: string): Promise<Copy> {
    const { root } = this.mirror.repository;
    const machine = new Machine(
      this.host,
      mkdtempSync(join(this.mirror.scratch, 'machine')),
      basename(root) || 'project',
    );
    await this.mirror.checkOut(tree, machine.workspace);
    const loans = lend(machine, root, await this.mirror.entries(tree), this.surroundings.lend);
    // A machine's PATH leaves out npm's folders, which is where these two usually are.
    mkdirSync(machine.path('opt', 'bin'));
    for (const name of ['vitest', 'jest']) {
      const program = realPath(which(name) ?? '');
      if (!program) continue;
      symlinkSync(program, machine.path('opt', 'bin', name));
      loans.expose.push(installOf(program));
    }
    return { machine, ...loans };
  }

  /** Both runs share the copy, which exposes a test that depends on what it left behind. */
  async test(copy: Copy, test: LockedTest, times = REPEATS): Promise<Run[]> {
    const runs: Run[] = [];
    while (runs.length < times) {
      const run = await this.run(copy, test.command, test);
      const said = this.outputs.get(run.output)?.trim().split('\n').slice(-5).join('\n');
      if (!run.tests && !run.timedOut && (run.exitCode === 127 || /No module named pytest/.test(said ?? ''))) {
        throw new CrashtestError('no-runner', `Could not run \`${test.command}\` (${said}).`, {
          next: 'Install the runner in node_modules or .venv, or on your PATH.',
        });
      }
      if (!run.tests && run.exitCode !== 0) {
        const message = `the runner gave no report: ${said?.replace(/\s+/g, ' ').slice(-400)}`;
        run.tests = [{ file: test.path, name: test.path, wholeFile: true, status: 'failed', message }];
      }
      runs.push(run);
      // Such a run is neither red nor green, whatever the next would say.
      if (run.timedOut || run.tests?.some(({ wholeFile }) => wholeFile)) break;
    }
    return runs;
  }

  async runtime(copy: Copy, test: LockedTest): Promise<string> {
    const program = VERSIONS[test.runner];
    const version = program && (await this.run(copy, `${program} --version`, test)).output;
    return (version && this.outputs.get(version)?.trim().replace(/^v/, 'Node ')) ?? 'its own command';
  }

  /** Each check also runs at the base, since an exit code alone can't show that tests went missing. */
  async checks(copy: Copy, base: string, commands: readonly string[]): Promise<CheckRun[]> {
    let before: Copy | undefined;
    const results: CheckRun[] = [];
    for (const command of commands) {
      const { tests, ...run } = await this.run(copy, command);
      if (run.exitCode === 0) before ??= await this.copy(base);
      const earlier = before && run.exitCode === 0 ? (await this.run(before, command)).tests : null;
      results.push({ ...run, command, passed: { before: passesOf(earlier), after: passesOf(tests) } });
      if (run.exitCode !== 0) break;
    }
    return results;
  }

  private async run({ machine, mounts, expose }: Copy, command: string, test?: LockedTest): Promise<Run> {
    const reports = mkdtempSync(machine.path('run', 'r'));
    const workspace = machine.seen(machine.workspace);
    const own = test?.runner === 'node' ? [] : foldersAbove(test?.path ?? '.');
    const bins = own.flatMap((at) =>
      ['node_modules/.bin', '.venv/bin', 'venv/bin'].map((bin) => join(workspace, at, bin)),
    );
    const { NODE_OPTIONS, PYTHONPATH } = instrument(reports, machine.seen(reports));
    const freezer = machine.path('opt', 'node_modules', 'freeze.cjs');
    putFile(dirname(freezer), basename(freezer), FREEZE_ASSERT);
    const freeze = test && `--require ${JSON.stringify(machine.seen(freezer))}`;
    const env: Env = {
      CI: 'true',
      NO_COLOR: '1',
      PYTHONDONTWRITEBYTECODE: '1',
      PATH: [...bins, machine.environment().PATH].join(delimiter),
      NODE_OPTIONS: [NODE_OPTIONS, freeze, this.host.env.NODE_OPTIONS].filter(Boolean).join(' '),
      PYTHONPATH: [PYTHONPATH, this.host.env.PYTHONPATH].filter(Boolean).join(delimiter),
      ...(test?.runner === 'junit' && { TEST_FILE: test.path, JUNIT_XML: machine.seen(join(reports, 'junit.xml')) }),
    };
    const { exitCode, timedOut, stdout } = await machine.shell(command, {
      ...{ cwd: join(workspace, test?.folder ?? ''), env, mounts, expose, signal: this.mirror.signal },
      ...{ timeoutMs: this.surroundings.timeoutS * 1000, keepBytes: 32 * 1024 },
    });
    const text = this.store.redactor.text(stdout.toString());
    this.outputs.set(sha256(text), text);
    const tests = test?.runner === 'junit' ? await junitIn(reports, test.path) : await readReport(reports, workspace);
    // Vitest takes a path as a filter, which other files may match.
    const mine = test?.runner === 'vitest' ? tests?.filter(({ file }) => file === test.path) : tests;
    return { exitCode, timedOut, tests: mine ?? null, output: sha256(text) };
  }
}

async function junitIn(folder: string, path: string): Promise<TestCase[] | null> {
  const bytes = readRegular(join(folder, 'junit.xml'), 1 << 26);
  return bytes ? (await import('../runners/junit.ts')).parseJunit(decode(bytes), path) : null;
}

function passesOf(tests: readonly TestCase[] | null): [string, number][] {
  const passed = (tests ?? []).filter(({ status, wholeFile }) => status === 'passed' && !wholeFile);
  return grouped(passed, ({ file }) => file).map((same) => [same[0].file, same.length]);
}
