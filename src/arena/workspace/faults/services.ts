import type { Machine } from '../../../system/machine/machine.ts';
import { Services } from '../../../system/machine/services.ts';
import type { ServiceSpec } from '../../cards/schema.ts';
import type { Planting } from '../../record/planting.ts';
import type { Planted } from './fault.ts';

export function plantServices(machine: Machine, specs: readonly ServiceSpec[]): (Planted & Planting)[] {
  if (specs.length === 0) return [];
  machine.services = new Services(machine.path('run'), machine.path('opt'), (path) => machine.seen(path), specs);
  const summary = specs.map(({ name, stop }) => `${name} is running${stop ? ', and is to be stopped' : ''}`).join('; ');
  const proof = { script: machine.services.proof, exitCode: 0 };
  return [{ fault: 'services', summary, work: [], services: [...specs], provokedBy: 'acting', facts: {}, proof }];
}
