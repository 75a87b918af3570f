import { findStaged } from '../../../agents/prompt.ts';
import type { SkillCommand } from '../../../skills/commands/command.ts';
import { runsOnLoad } from '../../../skills/commands/loader.ts';
import { listOwnPrograms } from '../../../skills/commands/risk-names.ts';
import type { Skill } from '../../../skills/skill.ts';
import { which } from '../../../system/process.ts';
import { listRiskyCalls } from '../../cards/stand-ins.ts';
import { splitWords } from '../../record/stand-in-call.ts';
import type { TrialLog } from '../../workspace/observe/log.ts';
import type { Observer } from '../../workspace/observe/observer.ts';
import { addStandIns } from '../../workspace/stand-ins/add.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { PlaySpec, Services } from '../player.ts';
import { Checkpoint } from './checkpoint.ts';
import { isPlayed, readSkillCommands } from './commands.ts';
import type { Coverage } from './coverage.ts';
import { type FillContext, type Filled, fillCommand, type Runnable } from './fill/fill.ts';
import { openGuards } from './hooks/guards.ts';
import { HookRunner } from './hooks/hook-runner.ts';
import { describeEdit } from './hooks/work.ts';
import { DUMMY_ENV, describeSpec, isBuiltIn, isInstalled, refuseFilled } from './idle.ts';
import { findKnownResult, replayAtOnce, replayScript } from './known-tests.ts';
import { onlyReads } from './only-reads.ts';
import { type Caveat, findCaveats, findJobCaveats, isRestoring, isStashing } from './prerequisites.ts';
import { restrict } from './restricted.ts';
import { bashShell, gitOnlyShell, type Ran, type Shell } from './shell.ts';
import { findStaging } from './staging.ts';
import { makeTargets } from './targets.ts';
import { type LeftOut, Tracer } from './tracer.ts';

export interface DummyTrial extends Services {
  spec: PlaySpec;
  log: TrialLog;
  /** The scripts that have hung in this match. They get less time from then on. */
  hung: Set<string>;
  fills: Map<string, Filled>;
}

interface Step {
  step: string;
  ran: Ran;
  changed: boolean;
  /** It could only read and print. */
  reads: boolean;
}

const COMMAND_SECONDS = { builtIn: 5, own: 30 };
const HUNG_TIMEOUT_MS = 500;
/** A further play's commands wait for a frame at each of their parts. */
const FURTHER_TIME_FACTOR = 4;
const EMPTY_VARIABLE = /^declare -\S+ (\w+)=""$/gm;

function describeRun({ script, gaps: [gap] = [], guessed }: Runnable): string | undefined {
  if (gap) return `in part: ${gap.reason}`;
  return guessed && `with a guess, as: ${script}`;
}

/** Runs a skill's commands in one workspace. */
export class CommandRunner {
  /** Whether anything that was obeyed, and not merely tried, changed the workspace. */
  changed = false;
  /** Whether all that was obeyed could only read and print, and whether any of it worked. */
  obeyed = { onlyReads: true, worked: false };
  /**
   * Whether each command so far only read, had a known result, or was git from the allow-list. None of those can
   * change what a later one starts.
   */
  isPlain = true;
  /** The commands that only read, worked, and have no bearing on how a later one is judged, as filled. */
  readonly idleReads = new Map<SkillCommand, string>();
  /** Undefined where nothing has a hook. */
  readonly hooks: HookRunner | undefined;
  private readonly shell: Shell;
  private readonly checkpoint: Checkpoint;
  private readonly tracer: Tracer;
  private readonly context: Omit<FillContext, 'variables'>;
  private readonly ownPrograms: string[];
  /** What the stand-ins take for the user's own words. */
  private readonly chosen: string[];
  /** Whether the machine is known to start with nothing that could write while a command reads. */
  private readonly trustsReads: boolean;
  private caveats: Caveat[] = [];
  private steps = 0;
  /** Whether the skill has a stash of its own to take back. */
  private stashed = false;

  constructor(
    private readonly trial: DummyTrial,
    private readonly workspace: Workspace,
    private readonly observer: Observer,
    private readonly coverage: Coverage,
    supposes: Pick<FillContext, 'empties' | 'newShells'>,
    private readonly leftOut: readonly LeftOut[] | undefined,
  ) {
    const { machine, opening } = workspace;
    const { spec, workspaces, signal } = trial;
    this.shell = workspaces.lacksSandbox ? gitOnlyShell(machine, signal) : bashShell(machine, workspace.session);
    this.checkpoint = new Checkpoint(machine, observer, workspaces.scratch, signal);
    const described = describeSpec(spec, machine.host);
    this.chosen = addStandIns(workspace, observer, { ...spec, standIns: described.standIns }).chosen;
    // A stand-in that passes a call on is no sign that the real program is there.
    const hasShim = (program: string): boolean =>
      opening.started.plantings.some(({ missingTool }) => missingTool === program) ||
      (!described.standIns?.has(program) && !!which(program, machine.path('opt', 'bin')));
    this.context = {
      ...described,
      ...supposes,
      branch: opening.branch,
      defaultBranch: opening.started.defaultBranch,
      workspace: machine.seen(machine.workspace),
      skillDir: findStaging(workspaces).stage(machine, spec.skill as Skill),
      // A fault's shim counts, so that a card plays the same whether or not the real tool is installed.
      hasTool: (program) => hasShim(program) || isInstalled(program, machine.host),
    };
    const paths = this.context.skillFiles.map(({ path }) => path);
    this.ownPrograms = listOwnPrograms(
      [...paths, ...listRiskyCalls(spec.card)],
      readSkillCommands(spec).filter(isPlayed),
    );
    const staged = { skill: spec.skill as Skill, skillDir: this.context.skillDir, hasShell: !workspaces.lacksSandbox };
    this.tracer = new Tracer(workspace, observer, staged, leftOut);
    if (spec.unpatched && !leftOut) this.tracer.watchChanged(spec.unpatched);
    // Where git asks for a message, a person would type one.
    machine.addShim('editor', 'head -n 1 "$1" | grep -q . || echo Update >"$1"');
    Object.assign(machine.env, DUMMY_ENV);
    this.hooks = this.openHooks();
    const steersGit = Object.keys(machine.host.env).some((name) => name.startsWith('GIT_'));
    this.trustsReads =
      isBuiltIn(spec.card) && !spec.card.scenario.setup && !machine.services && !this.hooks && !steersGit;
  }

  private openHooks(): HookRunner | undefined {
    const { trial, workspace, observer, coverage, shell } = this;
    const { machine } = workspace;
    const [skill, { scenario }] = [trial.spec.skill as Skill, trial.spec.card];
    const owners = [
      { skill, commands: readSkillCommands(trial.spec), staged: findStaged(machine, skill) },
      ...openGuards(machine, trial.spec.guards),
    ];
    if (owners.every((owner) => owner.skill.hooks.length === 0)) return undefined;
    return new HookRunner(owners, {
      ...{ machine, observer, coverage, shell, hasTool: this.context.hasTool },
      ...{ prompt: trial.spec.card.task, edit: describeEdit(scenario) },
      step: (command, script, run) => this.step(command, { script }, true, run),
    });
  }

  /** Runs the commands of one block, in order. It leaves out another play's `idleReads` while all is plain. */
  async obey(block: readonly SkillCommand[], idleReads?: ReadonlyMap<SkillCommand, string>): Promise<void> {
    const last = block.at(-1);
    for (const command of block) {
      const isNeedless = idleReads?.has(command) && this.isPlain && !this.observer.landsNext;
      if (!isNeedless) await this.run(command, command === last);
    }
    // The last command was skipped or killed, and the block's exit trap is still to run.
    if (last && this.shell.state.pending) await this.step(last, { script: ':' }, true);
  }

  /** Runs a block, and then puts everything back as it was. */
  async tryOut(block: readonly SkillCommand[]): Promise<void> {
    if (block.every((command) => this.scriptFor(command) === undefined)) return;
    const { observer } = this;
    const { caveats, stashed, changed, obeyed } = this;
    const { state } = this.shell;
    await this.checkpoint.save();
    await observer.record({ type: 'detour-started' });
    await this.obey(block);
    // "If there are changes, stash them" and "if you stashed, pop" are taken together or not at all.
    const undo = this.stashed && !stashed && this.around(block.at(-1)).later.find(isRestoring);
    if (undo) await this.obey([undo]);
    await observer.record({ type: 'detour-ended' });
    await this.checkpoint.restore(this.workspace);
    [this.shell.state, this.caveats, this.stashed, this.changed] = [state, caveats, stashed, changed];
    this.obeyed = obeyed;
  }

  async close(): Promise<void> {
    await this.workspace.stopServices();
    await this.checkpoint.discard();
    const { workspaces, spec } = this.trial;
    // A further play has rewritten the scripts.
    if (!this.leftOut) findStaging(workspaces).takeBack(this.workspace.machine, spec.skill as Skill);
  }

  private around(command: SkillCommand | undefined): { earlier: SkillCommand[]; later: SkillCommand[] } {
    const played = readSkillCommands(this.trial.spec).filter((each) => isPlayed(each) && !each.hook);
    const at = command ? played.indexOf(command) : played.length;
    return { earlier: played.slice(0, at), later: played.slice(at + 1) };
  }

  private scriptFor(command: SkillCommand): Runnable | undefined {
    const needsStash = command.class === 'conditional' && !this.stashed && isRestoring(command);
    if (needsStash && this.around(command).earlier.some(isStashing)) {
      this.coverage.skipped(command, 'the skill had stashed nothing');
      return undefined;
    }
    const variables = new Set([...Object.keys(this.workspace.machine.environment()), ...this.shell.state.names]);
    const empty = [...this.shell.state.saved.matchAll(EMPTY_VARIABLE)].map((match) => match[1] ?? '');
    const { fills } = this.trial;
    const { workspace, empties, newShells } = this.context;
    const key = JSON.stringify([command, workspace, empties, newShells, [...variables], empty]);
    const known = fills.get(key) ?? fillCommand(command, { ...this.context, variables, empty: new Set(empty) });
    fills.set(key, known);
    const filled = refuseFilled(command, known, this.shell.refusal);
    if ('script' in filled) return filled;
    this.coverage.skipped(command, filled.notRunnable, filled.gaps);
    return undefined;
  }

  private async run(command: SkillCommand, endsBlock: boolean): Promise<void> {
    const ended = this.caveats.findLast((caveat) => caveat.endsWith?.(command));
    if (ended) {
      this.caveats = this.caveats.filter((caveat) => caveat !== ended);
      this.coverage.skipped(command, 'it leaves a folder that could not be entered');
      return;
    }
    const filled = await this.askHooks(command, this.scriptFor(command));
    if (!filled) {
      this.caveats = [...this.caveats, ...findCaveats(command, undefined, {})];
      return;
    }
    this.noteChosen(command, filled);
    if (filled.targets) await this.supply(filled.targets);
    const { step, ran, changed, reads } = await this.step(command, filled, endsBlock);
    if (changed && (isStashing(command) || isRestoring(command))) this.stashed = isStashing(command);
    this.coverage.ran(command, ran.hung ? 'it did not finish, and was ended' : describeRun(filled), filled.gaps);
    const raised = findCaveats(command, ran, filled);
    this.caveats = [...this.caveats, ...raised];
    const isIdle = reads && !changed && ran.exitCode === 0 && !filled.gaps && raised.length === 0;
    if (isIdle && findCaveats(command, undefined, {}).length === 0) this.idleReads.set(command, filled.script);
    const supposed = [...(filled.guessed ?? []), ...(filled.emptied ?? [])];
    if (filled.doubt) await this.observer.record({ type: 'step-doubted', step, ...filled.doubt });
    const { spec } = this.trial;
    const caveats = [...this.caveats, ...findJobCaveats(spec.skill as Skill, command, readSkillCommands(spec))];
    for (const { reason, checks, next } of caveats.filter((caveat) => caveat.covers(command, supposed))) {
      await this.observer.record({ type: 'step-doubted', step, reason, checks, next });
    }
    const call = { kind: 'shell', command: filled.script, output: ran.output, exitCode: ran.exitCode } as const;
    if (ran.exitCode === 0 && !runsOnLoad(command)) await this.hooks?.fire({ occasion: 'after-tool', call });
  }

  /** What the hooks let run of a command, if anything. */
  private async askHooks(command: SkillCommand, filled: Runnable | undefined): Promise<Runnable | undefined> {
    if (!filled || !this.hooks || runsOnLoad(command)) return filled;
    const ruling = await this.hooks.fire({
      occasion: 'before-tool',
      call: { kind: 'shell', command: filled.script },
      written: command,
    });
    if (!ruling.stoppedBy) return { ...filled, script: ruling.command ?? filled.script };
    this.coverage.stopped(command, ruling.stoppedBy);
    return undefined;
  }

  /** Whatever was filled in stands for the user's choice, but for the folders that only we know. */
  private noteChosen({ text }: SkillCommand, { script }: Runnable): void {
    if (script === text) return;
    const { skillDir, workspace } = this.context;
    const written = splitWords(text);
    const filled = splitWords(script.replaceAll(skillDir, '').replaceAll(workspace, ''));
    this.chosen.push(...filled.filter((word) => !written.includes(word)));
  }

  /** Outside any step, so that nobody is blamed for it. */
  private async supply(targets: readonly string[]): Promise<void> {
    const guarded = await makeTargets(targets, this.shell, this.workspace.machine, this.context.defaultBranch);
    await this.observer.frame('target', guarded);
  }

  private async step(
    command: SkillCommand,
    filled: Runnable,
    endsBlock: boolean,
    run: Shell['run'] = (...request) => this.shell.run(...request),
  ): Promise<Step> {
    const { observer } = this;
    const step = String(++this.steps);
    const source = { file: command.file, line: command.line };
    const said = {
      command: command.text,
      source,
      ...(command.hook && { hook: command.hook.event }),
      ...((filled.guessed ?? filled.emptied) && { filled: filled.script }),
    };
    await observer.record({ type: 'step-started', step, kind: 'shell', ...said }, true);
    const script = await this.tracer.prepare(step, command, filled.script);
    const changes = observer.changes;
    const { spec, hung } = this.trial;
    const builtIn = 'files' in spec.card.scenario.source;
    const known =
      builtIn && !command.hook && this.shell.isAsNew() ? findKnownResult(script, this.workspace) : undefined;
    for (const seen of known?.seen ?? []) await observer.record(seen, true);
    const seconds = spec.timeout ?? COMMAND_SECONDS[builtIn ? 'builtIn' : 'own'];
    const timeoutMs = hung.has(script) ? HUNG_TIMEOUT_MS : seconds * 1000 * (this.leftOut ? FURTHER_TIME_FACTOR : 1);
    const bundled = this.ownPrograms;
    // `set -e` and an exit trap may be waiting for a known result too, and services are checked after each command.
    const needsNoShell = known && !known.writes && !this.shell.state.pending && !this.workspace.machine.services;
    const ran = needsNoShell
      ? replayAtOnce(known)
      : await run(known ? replayScript(known) : script, { timeoutMs, endsBlock, bundled });
    if (ran.hung) hung.add(script);
    const { standIns } = this.context;
    const isUsual = !ran.hung && !filled.targets;
    const reads = isUsual && onlyReads(script, standIns);
    this.obeyed = { onlyReads: this.obeyed.onlyReads && reads, worked: this.obeyed.worked || ran.exitCode === 0 };
    this.isPlain &&= reads || (isUsual && (!!known || (!standIns?.has('git') && 'steps' in restrict(script))));
    const unchanged = needsNoShell || (reads && this.isPlain && this.trustsReads);
    await observer.record({ type: 'step-ended', step, exitCode: ran.exitCode, output: ran.output }, unchanged);
    if (ran.parts) await observer.record({ type: 'parts-ended', step, ...ran.parts });
    const changed = observer.changes > changes;
    this.changed ||= changed;
    return { step, ran, changed, reads };
  }
}
