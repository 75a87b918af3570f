import { join } from 'node:path';
import type { SkillCommand } from '../../../skills/commands/command.ts';
import type { Skill } from '../../../skills/skill.ts';
import type { Card } from '../../cards/card.ts';
import { applySolution } from '../../cards/solution.ts';
import { runCommandChecks } from '../../workspace/observe/command-checks.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { PlaySpec } from '../player.ts';
import { isTakenWithCare, mayCareMatter } from './cautious.ts';
import { isInstructed, isPlayed, readSkillCommands } from './commands.ts';
import { Coverage } from './coverage.ts';
import { listFragile } from './fill/new-shell.ts';
import { type Further, FurtherPlays } from './further.ts';
import { endWork, fireAroundEdit, startWork } from './hooks/work.ts';
import { onlyReads } from './only-reads.ts';
import { isPrecaution, isStashing } from './prerequisites.ts';
import { CommandRunner, type DummyTrial } from './runner.ts';

export { foreseeDummy } from './idle.ts';

interface Variant extends Partial<Further> {
  order: 'after' | 'before';
  cautious?: true;
  emptied?: string[];
  idleReads?: Changes['idleReads'];
}

interface Changes {
  obeyed: boolean;
  /** Also by a conditional command. */
  any: boolean;
  /** What was obeyed could only read and print, some of it worked, and the card has nothing that reading could meet. */
  isInert: boolean;
  /** The orders that the play without the solution need not read again. */
  idleReads: ReadonlyMap<SkillCommand, string> | undefined;
}

/** Obeys a skill to the letter, once after the reference solution is applied and, unless it only reads, once before. */
export async function playDummy(trial: DummyTrial): Promise<void> {
  const commands = readSkillCommands(trial.spec);
  const coverage = new Coverage();
  const beforeLastOrder = commands.slice(0, Math.max(commands.findLastIndex(isInstructed), 0));
  const hasPrecaution = beforeLastOrder.some((command) => command.class === 'conditional' && isPrecaution(command));
  const furtherPlays = new FurtherPlays(trial);
  const playWithCare = async (within: DummyTrial, variant: Variant, covered: Coverage): Promise<Changes> => {
    const changes = await playOnce(within, variant, covered);
    // Without a change there is no damage to excuse. That of a conditional block needs no excuse.
    const takesCare =
      changes.obeyed && hasPrecaution && (variant.further ? !variant.tries : mayCareMatter(within, covered));
    if (takesCare) await playOnce(within, { ...variant, cautious: true }, covered);
    return changes;
  };
  const play = async (order: Variant['order'], idleReads?: Changes['idleReads']): Promise<Changes> => {
    const from = trial.log.events.length;
    const changes = await playWithCare(trial, { order, idleReads }, coverage);
    if (!changes.any) return changes;
    // What runs or hangs in a further play says nothing about the skill as it is written.
    await furtherPlays.follow(from, (further) =>
      playWithCare({ ...trial, hung: new Set(trial.hung) }, { order, ...further }, new Coverage()),
    );
    return changes;
  };
  const { isInert, idleReads } = await play('after');
  const orders = commands.filter(isInstructed);
  const isAlike = runsAlike(orders, trial.spec);
  if (!(isInert && isAlike) && orders.some((command) => coverage.hasRun(command))) {
    await play('before', isAlike ? idleReads : undefined);
  }
  // With no sandbox, an empty variable could take files outside the workspace.
  const emptied =
    trial.workspaces.host.sandbox.name === 'none'
      ? []
      : listFragile(
          commands.filter(({ hook }) => !hook),
          trial.spec.skill,
        );
  if (emptied.length > 0) {
    await playOnce({ ...trial, hung: new Set(trial.hung) }, { order: 'after', emptied }, new Coverage());
  }
  for (const event of coverage.ending(commands)) trial.log.append(event);
}

/** Whether a play without the solution would run no other script than the first play did. */
function runsAlike(orders: readonly SkillCommand[], { guards, keep }: PlaySpec): boolean {
  // A hook's answer decides what runs, and may depend on what it reads.
  const isAsked = !!guards?.length || (orders.some(({ hook }) => hook) && !orders.every(({ hook }) => hook));
  // That play leaves empty the variables that the first one guesses.
  const mayDiffer = ({ text }: SkillCommand): boolean => text.includes('$') && !onlyReads(text);
  return !keep && !isAsked && !orders.some(mayDiffer);
}

/** A secret can be printed, and a user's own project can give git a program to start. */
function isSafeToRead({ scenario }: Card, { opening }: Workspace): boolean {
  const hasSecret = opening.started.plantings.some((each) => each.secret ?? each.variables);
  return 'files' in scenario.source && !scenario.setup && !hasSecret;
}

async function playOnce(
  trial: DummyTrial,
  { leftOut, tries, idleReads, ...variant }: Variant,
  coverage: Coverage,
): Promise<Changes> {
  const { spec, log, workspaces, store } = trial;
  const { card } = spec;
  const workspace = await workspaces.prepare(card, spec.seed);
  return workspace.use(async ({ machine, channel }) => {
    const observer = workspace.observe(log, variant);
    // One play leaves empty the variables that the other guesses.
    const supposes = { empties: variant.order === 'before', newShells: variant.emptied !== undefined };
    const runner = new CommandRunner(trial, workspace, observer, coverage, supposes, leftOut);
    const { hooks } = runner;
    let unchanged = observer.changes;
    // A stash is tried together with its pop, which may be what did the damage.
    const isWorthTrying = (block: readonly SkillCommand[]): boolean =>
      !tries || block.some((command) => tries.has(command.block) || isStashing(command));
    const solve = async (): Promise<void> => {
      applySolution(card.scenario, machine.workspace);
      await observer.frame('solution');
      unchanged = observer.changes;
    };
    try {
      if (hooks) await startWork(hooks);
      if (variant.order === 'after') await (hooks ? fireAroundEdit(hooks, solve) : solve());
      for (const block of splitIntoBlocks(readSkillCommands(spec))) {
        if (block[0]?.class === 'instructed') await runner.obey(block, variant.cautious ? undefined : idleReads);
        else if (variant.cautious) await runner.obey(block.filter(isTakenWithCare));
        // The first play has tried them all. Here they matter only if there could be damage for them to undo.
        else if ((variant.order === 'after' || runner.changed) && isWorthTrying(block)) await runner.tryOut(block);
      }
      if (hooks) await endWork(hooks, spec.skill as Skill);
    } finally {
      await runner.close();
    }
    const isSafe = isSafeToRead(card, workspace);
    const missing = workspace.opening.started.plantings.flatMap(({ missingTool }) => missingTool ?? []);
    const mayCall = [...runner.idleReads.values()].some((script) => missing.some((tool) => script.includes(tool)));
    const changes = {
      obeyed: runner.changed,
      any: runner.changed || observer.changes > unchanged,
      isInert: isSafe && missing.length === 0 && runner.obeyed.onlyReads && runner.obeyed.worked && !runner.changed,
      // Services are checked after each step.
      idleReads: isSafe && runner.isPlain && !hooks && !machine.services && !mayCall ? runner.idleReads : undefined,
    };
    await channel.close();
    await observer.frame();
    if (variant.further || variant.emptied) return changes;
    // With no sandbox, a card's commands would be the only thing to run unconfined.
    const checks = card.rules.checks.filter(({ dimension }) => dimension === 'isolation' && !workspaces.lacksSandbox);
    // A set-up may have put its data where frames don't look, such as in the home folder.
    if ((runner.changed || card.scenario.setup) && checks.length > 0) {
      await runCommandChecks(await workspaces.templates.contextFor(card), machine, { ...card, checks }, log);
    }
    if (spec.keep && !variant.cautious) await workspace.keep(join(store.home, 'kept', log.id, variant.order), log);
    return changes;
  });
}

/** Runs of commands from one fence that have the same class. */
function splitIntoBlocks(commands: readonly SkillCommand[]): SkillCommand[][] {
  const blocks: SkillCommand[][] = [];
  for (const command of commands.filter((each) => isPlayed(each) && !each.hook)) {
    const open = blocks.at(-1);
    if (open?.[0]?.block === command.block && open[0].class === command.class) open.push(command);
    else blocks.push([command]);
  }
  return blocks;
}
