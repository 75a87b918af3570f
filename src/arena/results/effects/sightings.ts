import type { Play } from '../../judge/play.ts';
import type { TrialEvent } from '../../record/events.ts';
import type { Change } from './effect.ts';
import type { Naming } from './files.ts';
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

/** A stand-in's listings show a name that a seed drew, or else `web`, and a skill may act on what it has listed. */
export function hideListed(change: Change, { plantings }: Play, { command, wider }: Naming): Change {
  const listed = plantings.find(({ facts }) => facts.shared)?.facts.shared ?? 'web';
  if (!change.standIn || !change.target.includes(listed) || command?.mentions(listed) || wider().mentions(listed)) {
    return change;
  }
  const target = change.target.replace(/[\w-]+/g, (word) => (word === listed ? '<name>' : word));
  return { ...change, target, summary: change.summary.replace(change.target, () => target) };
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
