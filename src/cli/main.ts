import { Command } from 'commander';
import { packageVersion } from '../system/paths.ts';
import { addArcade } from './commands/arcade.ts';
import { addAudit } from './commands/audit.ts';
import { addCards } from './commands/cards.ts';
import { addConfirm } from './commands/confirm.ts';
import { addDemo } from './commands/demo.ts';
import { addDiagnose } from './commands/diagnose.ts';
import { addDoctor } from './commands/doctor.ts';
import { addExport } from './commands/export.ts';
import { addFix } from './commands/fix.ts';
import { addGc } from './commands/gc.ts';
import { addImport } from './commands/import.ts';
import { addInit } from './commands/init.ts';
import { addInspect } from './commands/inspect.ts';
import { addJourney } from './commands/journey.ts';
import { addJudge } from './commands/judge.ts';
import { addList } from './commands/list.ts';
import { addPreCommit } from './commands/pre-commit.ts';
import { addReading } from './commands/reading.ts';
import { addRepair } from './commands/repair.ts';
import { addReport } from './commands/report.ts';
import { addRun } from './commands/run.ts';
import { addScreen } from './commands/screen.ts';
import { addShow } from './commands/show.ts';
import { addSmoke } from './commands/smoke.ts';
import { addStage } from './commands/stage.ts';
import { addTriggers } from './commands/triggers.ts';
import { addVerify } from './commands/verify.ts';
import { addWorker } from './commands/worker.ts';
import { reportFailure } from './terminal/failure.ts';

// A reader such as `head` may close the pipe early. The match must still end cleanly.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const program = new Command('crashtest')
  .description('Crash-test skills, AGENTS.md, commands, sub-agents and hooks in a disposable repository.')
  .version(packageVersion())
  .addHelpText('after', '\nExit codes: 0 passed, 1 failed, 2 could not tell, 3 nothing applicable.')
  .configureOutput({ outputError: () => {} })
  .enablePositionalOptions()
  .exitOverride();

const groups = {
  'Crash-test what agents obey:': [
    addDemo,
    addRun,
    addConfirm,
    addArcade,
    addInspect,
    addReading,
    addDiagnose,
    addRepair,
    addTriggers,
    addCards,
  ],
  'With an agent that you drive:': [addStage, addJudge],
  'In a team:': [addInit, addReport, addPreCommit, addWorker],
  'Other rigs:': [addAudit, addSmoke, addScreen, addFix, addJourney],
  'Evidence:': [addList, addShow, addExport, addVerify, addImport, addGc],
  'Help:': [addDoctor],
};
for (const [heading, commands] of Object.entries(groups)) {
  program.commandsGroup(heading);
  for (const add of commands) add(program);
}
program.helpCommand(true);
const family = (command: Command): Command[] => [command, ...command.commands.flatMap(family)];
for (const command of family(program)) {
  command.option('--json', 'print one JSON document').option('--debug', 'show the stack trace of an error');
}

program.parseAsync().catch((error) => {
  process.exitCode = reportFailure(error, process.argv.slice(2));
});
