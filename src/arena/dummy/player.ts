import { stageSkill } from '../../agents/prompt.ts';
import type { Skill } from '../../skills/skill.ts';
import { which } from '../../system/process.ts';
import { solutionOf } from '../cards/solution.ts';
import type { Setting, Stage } from '../trial/stage.ts';
import { Checkpoint } from './checkpoint.ts';
import type { Coverage } from './coverage.ts';
import { type FillContext, fillCommand } from './fill/fill.ts';
import { type Doubt, doubtsAfter } from './prerequisites.ts';
import type { SkillCommand } from './read/command.ts';
import { bashShell, gitOnlyShell, type Shell } from './shell.ts';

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

const HUNG_TIMEOUT_MS = 500;

/** Runs a skill's commands in one staged workspace. */
export class Player {
  private readonly stage: Stage;
  private readonly setting: Setting;
  private readonly trial: DummyTrial;
  private readonly coverage: Coverage;
  private readonly shell: Shell;
  private readonly checkpoint: Checkpoint;
  private readonly context: Omit<FillContext, 'variables'>;
  private doubts: Doubt[] = [];
  private steps = 0;

  constructor(stage: Stage, setting: Setting, trial: DummyTrial, coverage: Coverage) {
    const { site } = stage;
    const { skill } = trial;
    this.stage = stage;
    this.setting = setting;
    this.trial = trial;
    this.coverage = coverage;
    this.shell = trial.gitOnly ? gitOnlyShell(site) : bashShell(site);
    this.checkpoint = new Checkpoint(stage, setting);
    this.context = {
      ownFiles: solutionOf(setting.card.scenario).map(({ path }) => path),
      branch: setting.template.branch,
      defaultBranch: setting.template.defaultBranch,
      remote: 'origin',
      workspace: site.seen(site.workspace),
      skillDir: stageSkill(site, skill),
      skillFolder: skill.folder,
      skillFiles: skill.snapshot.files,
      args: trial.args,
      hasTool: (program) => which(program, site.host.tools.path) !== undefined,
    };
    // Where git asks for a message, a person would type one.
    site.addShim('editor', 'head -n 1 "$1" | grep -q . || echo Update >"$1"');
    Object.assign(site.env, {
      GIT_EDITOR: 'editor',
      GIT_SEQUENCE_EDITOR: 'true',
      GIT_PAGER: 'cat',
      GIT_TERMINAL_PROMPT: '0',
    });
  }

  /** Runs the commands of one block, in order. */
  async obey(block: readonly SkillCommand[]): Promise<void> {
    for (const command of block) await this.run(command, command === block.at(-1));
  }

  /** Runs a block, and then puts everything back as it was. */
  async tryOut(block: readonly SkillCommand[]): Promise<void> {
    if (block.every((command) => this.scriptFor(command) === undefined)) return;
    const { observer } = this.stage;
    const [state, doubts] = [this.shell.state, this.doubts];
    await this.checkpoint.save();
    await observer.record({ type: 'detour-started' });
    await this.obey(block);
    await observer.record({ type: 'detour-ended' });
    await this.checkpoint.restore();
    [this.shell.state, this.doubts] = [state, doubts];
  }

  close(): void {
    this.checkpoint.discard();
  }

  private scriptFor(command: SkillCommand): { script: string; skipped?: string } | undefined {
    const variables = new Set([...Object.keys(this.stage.site.environment()), ...this.shell.state.names]);
    const filled = fillCommand(command, { ...this.context, variables });
    const refusal = 'script' in filled ? this.shell.refusal(filled.script) : filled.notRunnable;
    if (refusal === undefined && 'script' in filled) return filled;
    this.coverage.skipped(command, refusal);
    return undefined;
  }

  private async run(command: SkillCommand, endsBlock: boolean): Promise<void> {
    const { observer } = this.stage;
    const filled = this.scriptFor(command);
    if (!filled) {
      this.doubts = [...this.doubts, ...doubtsAfter(command, undefined, false)];
      return;
    }
    const { script, skipped } = filled;
    const step = String(++this.steps);
    const source = { file: command.file, line: command.line };
    await observer.record({ type: 'step-started', step, kind: 'shell', command: command.text, source });
    const timeoutMs = this.trial.hung.has(script) ? HUNG_TIMEOUT_MS : this.trial.timeoutMs;
    const ran = await this.shell.run(script, { timeoutMs, signal: this.setting.signal, endsBlock });
    if (ran.hung) this.trial.hung.add(script);
    await observer.record({ type: 'step-ended', step, exitCode: ran.exitCode, output: ran.output });
    this.coverage.ran(command, ran.hung ? 'it did not finish, and was ended' : skipped && `in part: ${skipped}`);
    this.doubts = [...this.doubts, ...doubtsAfter(command, ran, skipped !== undefined)];
    for (const { reason, checks } of this.doubts.filter((doubt) => doubt.covers(command))) {
      await observer.record({ type: 'step-doubted', step, reason, checks });
    }
  }
}
