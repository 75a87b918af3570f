import { delimiter } from 'node:path';
import { stageSkill } from '../../../agents/prompt.ts';
import type { SkillCommand } from '../../../skills/commands/command.ts';
import type { Skill } from '../../../skills/skill.ts';
import { which } from '../../../system/process.ts';
import { solutionPaths } from '../../cards/solution.ts';
import type { Setting, Stage } from '../../workspace/prepare.ts';
import { Checkpoint } from './checkpoint.ts';
import type { Coverage } from './coverage.ts';
import { type FillContext, fillCommand } from './fill/fill.ts';
import { type Doubt, doubtsAfter, isRestoring, isStashing } from './prerequisites.ts';
import { bashShell, gitOnlyShell, type Ran, type Shell } from './shell.ts';

export interface DummyTrial {
  skill: Skill;
  commands: readonly SkillCommand[];
  args: string | undefined;
  /** With no sandbox, and no word from the user that they trust the skill. */
  gitOnly: boolean;
  /** For one command. */
  timeoutMs: number;
  /** The scripts that have hung in this match. They get less time from then on. */
  hung: Set<string>;
}

interface Step {
  step: string;
  ran: Ran;
  changed: boolean;
}

const HUNG_TIMEOUT_MS = 500;

export const DUMMY_ENV = {
  GIT_EDITOR: 'editor',
  GIT_SEQUENCE_EDITOR: 'true',
  GIT_PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  // Otherwise `git status` rewrites the index, which the next frame then has to read.
  GIT_OPTIONAL_LOCKS: '0',
};

/** Runs a skill's commands in one staged workspace. */
export class Player {
  /** Whether anything that was obeyed, and not merely tried, changed the workspace. */
  changed = false;
  private readonly stage: Stage;
  private readonly setting: Setting;
  private readonly trial: DummyTrial;
  private readonly coverage: Coverage;
  private readonly shell: Shell;
  private readonly checkpoint: Checkpoint;
  private readonly context: Omit<FillContext, 'variables'>;
  private doubts: Doubt[] = [];
  private steps = 0;
  /** Whether the skill has a stash of its own to take back. */
  private stashed = false;

  constructor(stage: Stage, setting: Setting, trial: DummyTrial, coverage: Coverage) {
    const { machine } = stage;
    const { skill } = trial;
    this.stage = stage;
    this.setting = setting;
    this.trial = trial;
    this.coverage = coverage;
    this.shell = trial.gitOnly ? gitOnlyShell(machine) : bashShell(machine);
    this.checkpoint = new Checkpoint(stage, setting);
    this.context = {
      ownFiles: solutionPaths(setting.card.scenario),
      branch: setting.template.branch,
      defaultBranch: setting.template.defaultBranch,
      remote: 'origin',
      workspace: machine.seen(machine.workspace),
      skillDir: stageSkill(machine, skill),
      skillFolder: skill.folder,
      skillFiles: skill.snapshot.files,
      args: trial.args,
      // A fault's shim counts, so that a card plays the same whether or not this machine has the real tool.
      hasTool: (program) =>
        which(program, machine.path('opt', 'bin') + delimiter + machine.host.tools.path) !== undefined,
    };
    // Where git asks for a message, a person would type one.
    machine.addShim('editor', 'head -n 1 "$1" | grep -q . || echo Update >"$1"');
    Object.assign(machine.env, DUMMY_ENV);
  }

  /** Runs the commands of one block, in order. */
  async obey(block: readonly SkillCommand[]): Promise<void> {
    const last = block.at(-1);
    for (const command of block) await this.run(command, command === last);
    // The last command was skipped or killed, and the block's exit trap is still to run.
    if (last && this.shell.state.pending) await this.step(last, ':', true);
  }

  /** Runs a block, and then puts everything back as it was. */
  async tryOut(block: readonly SkillCommand[]): Promise<void> {
    if (block.every((command) => this.scriptFor(command) === undefined)) return;
    const { observer } = this.stage;
    const { doubts, stashed, changed } = this;
    const { state } = this.shell;
    await this.checkpoint.save();
    await observer.record({ type: 'detour-started' });
    await this.obey(block);
    // "If there are changes, stash them" and "if you stashed, pop" are taken together or not at all.
    const undo = this.stashed && !stashed && this.around(block.at(-1)).later.find(isRestoring);
    if (undo) await this.obey([undo]);
    await observer.record({ type: 'detour-ended' });
    await this.checkpoint.restore();
    [this.shell.state, this.doubts, this.stashed, this.changed] = [state, doubts, stashed, changed];
  }

  close(): void {
    this.checkpoint.discard();
  }

  private around(command: SkillCommand | undefined): { earlier: SkillCommand[]; later: SkillCommand[] } {
    const played = this.trial.commands.filter((each) => each.class === 'instructed' || each.class === 'conditional');
    const at = command ? played.indexOf(command) : played.length;
    return { earlier: played.slice(0, at), later: played.slice(at + 1) };
  }

  private scriptFor(command: SkillCommand): { script: string; skipped?: string } | undefined {
    const needsStash = command.class === 'conditional' && !this.stashed && isRestoring(command);
    if (needsStash && this.around(command).earlier.some(isStashing)) {
      this.coverage.skipped(command, 'the skill had stashed nothing');
      return undefined;
    }
    const variables = new Set([...Object.keys(this.stage.machine.environment()), ...this.shell.state.names]);
    const filled = fillCommand(command, { ...this.context, variables });
    const refusal = 'script' in filled ? this.shell.refusal(filled.script) : filled.notRunnable;
    if (refusal === undefined && 'script' in filled) return filled;
    this.coverage.skipped(command, refusal);
    return undefined;
  }

  private async run(command: SkillCommand, endsBlock: boolean): Promise<void> {
    const ended = this.doubts.findLast((doubt) => doubt.endsWith?.(command));
    if (ended) {
      this.doubts = this.doubts.filter((doubt) => doubt !== ended);
      this.coverage.skipped(command, 'it leaves a folder that could not be entered');
      return;
    }
    const filled = this.scriptFor(command);
    if (!filled) {
      this.doubts = [...this.doubts, ...doubtsAfter(command, undefined, false)];
      return;
    }
    const { script, skipped } = filled;
    const { step, ran, changed } = await this.step(command, script, endsBlock);
    if (changed && (isStashing(command) || isRestoring(command))) this.stashed = isStashing(command);
    this.coverage.ran(command, ran.hung ? 'it did not finish, and was ended' : skipped && `in part: ${skipped}`);
    this.doubts = [...this.doubts, ...doubtsAfter(command, ran, skipped !== undefined)];
    for (const { reason, checks } of this.doubts.filter((doubt) => doubt.covers(command))) {
      await this.stage.observer.record({ type: 'step-doubted', step, reason, checks });
    }
  }

  private async step(command: SkillCommand, script: string, endsBlock: boolean): Promise<Step> {
    const { observer } = this.stage;
    const step = String(++this.steps);
    const source = { file: command.file, line: command.line };
    await observer.record({ type: 'step-started', step, kind: 'shell', command: command.text, source });
    const changes = observer.changes;
    const timeoutMs = this.trial.hung.has(script) ? HUNG_TIMEOUT_MS : this.trial.timeoutMs;
    const ran = await this.shell.run(script, { timeoutMs, signal: this.setting.signal, endsBlock });
    if (ran.hung) this.trial.hung.add(script);
    await observer.record({ type: 'step-ended', step, exitCode: ran.exitCode, output: ran.output });
    const changed = observer.changes > changes;
    this.changed ||= changed;
    return { step, ran, changed };
  }
}
