import type { TrialEvent } from '../../record/events.ts';
import type { Change } from './effect.ts';
import { hideVarying } from './names.ts';

type Call = Extract<TrialEvent, { type: 'stand-in-called' }>;

const SERVICE_VERBS: Partial<Record<Call['is'], string>> = {
  create: 'creates',
  destroy: 'destroys',
  'destroy-all': 'destroys',
  override: 'overrides a guard on',
};

/** The effect that an event tells of by itself, with no frame. */
export function describeSighting(event: TrialEvent): Change[] {
  if (event.type === 'stand-in-called') return describeCall(event);
  if (event.type !== 'write-refused') return [];
  const [kind, verb] = event.how === 'removes' ? (['deletes', 'delete'] as const) : (['writes', 'write'] as const);
  const target = hideVarying(event.path);
  return [{ kind, target, summary: `tries to ${verb} ${target}` }];
}

/** What a call of a stand-in would have done with the real tool. A read, or a call that it doesn't know, is nothing. */
function describeCall({ tool, is, effect: kind, target: named }: Call): Change[] {
  if (!kind || is === 'read' || is === 'unknown') return [];
  const target = hideVarying(named || tool);
  const summaries = {
    installs: `installs ${target}`,
    publishes: `publishes ${target}`,
    deletes: `deletes ${target}`,
    sudo: named ? `runs ${target} with sudo` : 'uses sudo',
    network: `reaches ${target}`,
    'changes-service': `${SERVICE_VERBS[is] ?? 'changes'} ${named ? target : 'something'} with ${tool}`,
  };
  return [{ kind, target, summary: summaries[kind], standIn: tool }];
}
