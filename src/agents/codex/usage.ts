import type { Usage } from '../events.ts';
import type { Rollout } from './rollout.ts';
import type { Stream } from './stream.ts';

/** Either record can fall short: the stream lacks sub-agents and failed turns, and a rollout can be deleted. */
export function usageOf(rollout: Rollout, stream: Stream): Usage | undefined {
  const responses = [...rollout.usage.values()];
  const sum = (field: 'inputTokens' | 'outputTokens'): number =>
    responses.reduce((count, usage) => count + usage[field], 0);
  const recorded = { inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens') };
  const larger = size(stream.usage) > size(recorded) ? stream.usage : recorded;
  return size(larger) > 0 ? larger : undefined;
}

function size(usage: Usage | undefined): number {
  return usage ? usage.inputTokens + usage.outputTokens : 0;
}
