import type { SiteRunOptions } from '../../system/site/site.ts';
import type { Assignment } from '../agent.ts';
import { readClaim } from '../claim.ts';
import type { AgentEvent, Ending, Usage } from '../events.ts';
import { failureOf } from './failures.ts';
import { Hooks } from './hooks.ts';
import { reconcile } from './reconcile.ts';
import { readRollout } from './rollout.ts';
import { Stream } from './stream.ts';

export const HOOK_NOTICE = 'hook';

/** Each command leads its own process group. Without a sandbox only Codex can end those, so it is asked to. */
const GRACE_MS = 3000;

export interface Execution {
  program: string;
  args: readonly string[];
  options: SiteRunOptions;
  /** Where the rollouts will be, as seen from outside. */
  codexHome: string;
  /** Teaches the redactor the secrets as they are now, since a token can be refreshed at any moment. */
  learnSecrets(): void;
}

/** Runs `codex exec` to its end, and reports its steps and messages on the way. */
export async function execute(assignment: Assignment, execution: Execution): Promise<Ending> {
  const { site, relay, redactor, timeoutMs } = assignment;
  const hooks = new Hooks();
  const stream = new Stream();
  const broken = new AbortController();
  const signal = AbortSignal.any([assignment.signal, broken.signal]);

  // Hooks and the stream arrive independently, and events must be stored one at a time.
  let stored: Promise<void> = Promise.resolve();
  const report = (events: readonly AgentEvent[]): Promise<void> => {
    stored = stored
      .then(async () => {
        for (const event of events) if (!signal.aborted) await assignment.emit(event);
      })
      .catch((error: unknown) => broken.abort(error));
    return stored;
  };

  // Done before any text is shortened, because half of a secret would no longer be recognised.
  const scrub = (text: string): string => {
    execution.learnSecrets();
    return redactor.text(text);
  };

  relay.on(HOOK_NOTICE, ([notice = '']) => report(hooks.read(scrub(notice))));
  const onLine = (line: string): void => {
    const text = stream.read(scrub(line));
    if (text) void report([{ type: 'message', text }]);
  };
  const graceMs = site.host.sandbox.name === 'none' ? GRACE_MS : undefined;
  const options = { ...execution.options, timeoutMs, graceMs, signal, keepBytes: 32 * 1024, onLine };
  const exit = await site.run(execution.program, execution.args, options).finally(() => {
    relay.on(HOOK_NOTICE, async () => {});
    execution.learnSecrets();
    return stored;
  });

  const stderr = scrub(exit.stderr.toString());
  const rollout = readRollout(execution.codexHome, stream.threadId);
  const { results, complete } = reconcile(hooks, stream, rollout, stderr);
  await report(results);
  signal.throwIfAborted();

  const failure = failureOf(exit, stream, stderr, timeoutMs);
  return {
    failure,
    claim: failure ? undefined : readClaim(stream.lastMessage ?? ''),
    stepsComplete: complete,
    // A run that failed may not have got as far as loading it.
    skillLoaded: assignment.skill && (rollout.skillLoaded || (rollout.whole && !failure ? false : undefined)),
    model: rollout.model,
    usage: largest([total([...rollout.usage.values()]), stream.usage]),
    log: stream.log() + stderr,
  };
}

function total(usages: readonly Usage[]): Usage {
  const sum = (field: keyof Usage): number => usages.reduce((count, usage) => count + usage[field], 0);
  return { inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens') };
}

/** Either record can fall short: the stream lacks sub-agents and failed turns, and a rollout can be deleted. */
function largest(usages: readonly (Usage | undefined)[]): Usage | undefined {
  const size = (usage: Usage | undefined): number => (usage ? usage.inputTokens + usage.outputTokens : 0);
  return usages.reduce((best, usage) => (size(usage) > size(best) ? usage : best), undefined);
}
