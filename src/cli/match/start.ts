import { type Command, InvalidArgumentError } from 'commander';
import type { MatchOptions } from '../../arena/match/options.ts';
import type { Plan } from '../../arena/match/plan.ts';
import type { Runner } from '../../arena/match/resume.ts';
import type { Shard } from '../../arena/record/match.ts';
import type { MatchResult } from '../../arena/results/match.ts';
import { CrashtestError } from '../../system/errors.ts';

export interface SpreadFlags {
  queue?: string | undefined;
  resume?: string | undefined;
}

export interface Start extends SpreadFlags {
  /** Sees a new match's plan before anything runs, and throws to stop it. */
  approve?: ((plan: Plan) => Promise<void>) | undefined;
}

/** What may be given with --resume. Every other option is the match's own. */
const ADJUSTABLE = ['jobs', 'maxTokens', 'retries', 'keep', 'signal', 'onProgress', 'json', 'debug'];

export function addSpreadFlags(command: Command): Command {
  return command
    .optionsGroup('Over several machines or runs:')
    .option('--shard <i/n>', 'play only this share of the trials, such as 1/4', shard)
    .option('--queue <url>', 'have workers play the trials, through Redis or Valkey')
    .option('--resume <match>', 'run the trials of this match that have no result');
}

function shard(value: string): Shard {
  const [index = 0, of = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(value)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= of) return { index, of };
  throw new InvalidArgumentError('Write it like 1/4, counting from 1.');
}

/** Starts or resumes a match, here or through a queue. With --resume, the source is empty. */
export async function startMatch(options: MatchOptions, { queue, resume, approve }: Start): Promise<MatchResult> {
  if (resume === undefined && options.source === '') {
    throw new CrashtestError('usage', 'The source is empty.', {
      next: 'Name a folder or a file, or leave it out to run the current folder.',
    });
  }
  const [{ planRun }, { playMatch }] = await Promise.all([
    import('../../arena/run.ts'),
    import('../../arena/match/match.ts'),
  ]);
  const runner: Runner = queue === undefined ? { play: playMatch } : await queued(queue);
  if (resume === undefined) {
    const plan = await planRun(options, { players: await runner.players?.(options) });
    await approve?.(plan);
    return runner.play(plan);
  }
  const given = Object.entries(options).filter(
    ([name, value]) => value !== undefined && value !== '' && (name !== 'isolation' || value !== 'auto'),
  );
  if (given.some(([name]) => !ADJUSTABLE.includes(name))) {
    throw new CrashtestError('bad-options', 'A resumed match keeps its source, cards, agents and limits.', {
      next: 'Give only --jobs, --max-tokens, --retries, --queue or output flags with --resume.',
    });
  }
  return (await import('../../arena/match/resume.ts')).resumeMatch(resume, Object.fromEntries(given), runner, planRun);
}

async function queued(url: string): Promise<Runner> {
  const { parseBundle, verifyBundle } = await import('../../verify/verify.ts');
  return (await import('../../arena/match/queue/dispatch.ts')).queueRunner(url, async (text) => {
    const bundle = parseBundle(Buffer.from(text));
    const { status, problems, records } = await verifyBundle(bundle);
    if (status === 'failed') throw new Error(`Its bundle does not verify: ${problems[0]?.message}`);
    if (records.some(({ recorded }) => recorded))
      throw new Error('Its worker judges by older rules. Run the same version of Crashtest on both machines.');
    return bundle;
  });
}
