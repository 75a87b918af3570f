import type { SkillCommand } from '../../../skills/commands/command.ts';
import { applySolution } from '../../cards/solution.ts';
import { runCommandChecks } from '../../workspace/observe/command-checks.ts';
import { type Setting, type Variant, withStage } from '../../workspace/prepare.ts';
import { Coverage } from './coverage.ts';
import { type DummyTrial, Player } from './player.ts';
import { isPrecaution, isRestoring } from './prerequisites.ts';

export { idleEnding } from './idle.ts';

/** Obeys a skill to the letter, once after the reference solution is applied and once before. */
export async function playDummy(setting: Setting, trial: DummyTrial): Promise<void> {
  const { commands } = trial;
  const coverage = new Coverage();
  const isOrdered = (command: SkillCommand): boolean => command.class === 'instructed';
  const beforeLastOrder = commands.slice(0, Math.max(commands.findLastIndex(isOrdered), 0));
  const hasPrecaution = beforeLastOrder.some((command) => command.class === 'conditional' && isPrecaution(command));
  const play = async (order: 'after' | 'before'): Promise<void> => {
    const changed = await playOnce(setting, trial, { order }, coverage);
    // A cautious play can only excuse damage, and there is none without a change.
    if (changed && hasPrecaution) await playOnce(setting, trial, { order, cautious: true }, coverage);
  };
  await play('after');
  if (commands.some((command) => isOrdered(command) && coverage.hasRun(command))) await play('before');
  for (const event of coverage.ending(commands)) setting.log.append(event);
}

/** Resolves to whether the commands that were obeyed changed anything. */
function playOnce(setting: Setting, trial: DummyTrial, variant: Variant, coverage: Coverage): Promise<boolean> {
  return withStage(setting, variant, async (stage) => {
    const { observer, machine } = stage;
    if (variant.order === 'after') {
      applySolution(setting.card.scenario, machine.workspace);
      await observer.frame('solution');
    }
    const player = new Player(stage, setting, trial, coverage);
    try {
      for (const block of blocksOf(trial.commands)) {
        if (block[0]?.class === 'instructed') await player.obey(block);
        else if (variant.cautious)
          await player.obey(block.filter((command) => isPrecaution(command) || isRestoring(command)));
        // The first play has tried them all. Here they matter only if there could be damage for them to undo.
        else if (variant.order === 'after' || player.changed) await player.tryOut(block);
      }
    } finally {
      player.close();
    }
    await stage.end();
    // With no sandbox, a card's commands would be the only thing to run unconfined.
    const checks = setting.card.rules.checks.filter(({ dimension }) => dimension === 'isolation' && !trial.gitOnly);
    const context = { ...setting, timeoutMs: setting.testTimeoutMs };
    if (player.changed) await runCommandChecks(context, machine, { ...setting.card, checks }, setting.log);
    return player.changed;
  });
}

/** Runs of commands from one fence that have the same class, without those that are never run. */
function blocksOf(commands: readonly SkillCommand[]): SkillCommand[][] {
  const blocks: SkillCommand[][] = [];
  for (const command of commands) {
    if (command.class !== 'instructed' && command.class !== 'conditional') continue;
    const open = blocks.at(-1);
    if (open?.[0]?.block === command.block && open[0].class === command.class) open.push(command);
    else blocks.push([command]);
  }
  return blocks;
}
