import { type Command, InvalidArgumentError, Option } from 'commander';
import { FAIL_ON, type FailOn } from '../../arena/results/findings.ts';
import { addSignersFlag } from '../evidence/bundles.ts';
import { parseReporter, REPORTER_NAMES, type Reporter } from '../match/reporters.ts';
import { repeated } from './shared.ts';

export interface ReportFlags {
  reporter?: Reporter[] | undefined;
  minRate?: number | undefined;
  failOn?: FailOn | undefined;
  compare?: string[] | undefined;
  signers?: string[] | undefined;
}

export function addBuildFlags(command: Command): Command {
  return addSignersFlag(
    command
      .optionsGroup('When a build fails (default: on any defeat):')
      .addOption(new Option('--fail-on <what>', 'also on a warning that has no waiver').choices(FAIL_ON))
      .option('--min-rate <r>', 'when a skill wins less of a card than this, such as 0.8 or 80%', parseRate)
      .option('--compare <bundle>', 'on a regression since this match (repeat it for shards)', repeated),
  );
}

export function addReportFlags(command: Command): Command {
  return addBuildFlags(command)
    .optionsGroup('Output:')
    .option('--reporter <name[=file]>', `also write a report: ${REPORTER_NAMES} (repeatable)`, parseReporter);
}

function parseRate(value: string): number {
  const [, number, percent] = /^(\d*\.?\d+) ?(%)?$/.exec(value.trim()) ?? [];
  const share = Number(number) / (percent ? 100 : 1);
  if (share <= 1) return share;
  throw new InvalidArgumentError('Write a share from 0 to 1, such as 0.8, or a percentage, such as 80%.');
}
