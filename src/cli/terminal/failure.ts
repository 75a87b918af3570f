import { CommanderError } from 'commander';
import { Redactor } from '../../evidence/redactor.ts';
import { Refusal } from '../../firewall/refusal.ts';
import { harmless, screenOf } from '../../reports/terminal/page.ts';
import { explainFullDisk } from '../../system/disk.ts';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { EXIT, printJson } from './output.ts';

/** Prints why a command could not do its job, and gives the exit code. The arguments may not have been parsed. */
export function reportFailure(error: unknown, args: readonly string[]): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.passed;
  const redactor = Redactor.forEnvironment(process.env);
  // A usage error quotes the argument.
  redactor.learnUrls(args);
  const { code, message } = redactor.value(describe(explainFullDisk(error)));
  const label = error instanceof Refusal ? 'Refused:' : 'Error:';
  if (args.includes('--json')) printJson({ error: { code, message } });
  else process.stderr.write(`${screenOf(process.stderr).colours.red(label)} ${harmless(message)}\n`);
  if (args.includes('--debug')) {
    for (let inner = error; inner instanceof Error; inner = inner.cause) {
      process.stderr.write(`${harmless(redactor.text(inner.stack ?? ''))}\n`);
    }
  }
  if (code === 'nothing-to-confirm') return EXIT.notApplicable;
  return error instanceof Refusal ? EXIT.failed : EXIT.unclear;
}

function describe(error: unknown): { code: string; message: string } {
  if (error instanceof CrashtestError) return { code: error.code, message: error.message };
  if (error instanceof CommanderError) {
    const problem = error.code === 'commander.help' ? 'Name a command' : error.message.replace(/^error: /, '');
    const sentence = `${problem.charAt(0).toUpperCase()}${problem.slice(1)}`
      .replace('\n', '. ')
      .replace(/(?<![.)])$/, '.');
    return { code: 'usage', message: `${sentence} Add --help to see the usage.` };
  }
  return {
    code: 'internal',
    message: `Crashtest itself failed: ${messageOf(error)}. Run it with --debug, and report it.`,
  };
}
