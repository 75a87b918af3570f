import type { Command } from 'commander';
import type { Progress } from '../../arena/match/options.ts';
import type { WorkerSettings } from '../../arena/match/queue/unpack.ts';
import { packageVersion } from '../../system/paths.ts';
import { withStore } from '../evidence/store.ts';
import { addSandboxFlags, repeated, wholeNumber } from '../flags/shared.ts';
import { cancelSignal, print, say } from '../terminal/output.ts';

interface Flags extends Omit<WorkerSettings, 'agents' | 'allowHosts'> {
  queue: string;
  jobs: number;
  lease: number;
  agent?: string[];
  allowHost?: string[];
}

export function addWorker(program: Command): void {
  const worker = program
    .command('worker')
    .description("play trials that `run --queue` hands out, with this machine's own logins")
    .requiredOption('--queue <url>', 'a Redis or Valkey server: redis://host:6379 (required)')
    .option('--jobs <n>', 'trials at a time', wholeNumber(1, 256), 2)
    .option('--lease <s>', 'seconds of silence after which another worker takes a trial over', wholeNumber(2, 3600), 30)
    .optionsGroup('Who may run:')
    .option('--agent <name>', 'only this agent CLI (repeatable; default: any that is installed)', repeated)
    .option('--agent-command <cmd>', 'play the trials of a run that has this same --agent-command')
    .option('--base-url <url>', "a model server to use instead of the agent's own")
    .optionsGroup('Isolation:')
    .option('--allow-host <host>', 'let the agent reach this host or host:port (repeatable)', repeated);
  addSandboxFlags(worker)
    .optionsGroup('Output:')
    .action(async (flags: Flags, command: Command) => {
      const { agentCommand, baseUrl, env, expose, isolation, queue: url, jobs, lease } = flags;
      const signal = cancelSignal();
      const { work } = await import('../../arena/match/queue/worker.ts');
      const exporting = { rigs: (await import('../../verify/rigs.ts')).RIGS, madeBy: packageVersion() };
      const settings = {
        agents: flags.agent,
        allowHosts: flags.allowHost,
        agentCommand,
        baseUrl,
        env,
        expose,
        isolation,
      };
      const result = await withStore((store) =>
        work({ ...settings, url, jobs, leaseMs: lease * 1000, store, exporting, signal, onProgress }),
      );
      print(command, result, () => `Stopped. Trials played: ${result.played}.\n`);
    });
}

function onProgress(progress: Progress): void {
  if (progress.type === 'notice') say(progress.message);
  if (progress.type === 'trial-started') say(`Playing ${progress.label}`);
}
