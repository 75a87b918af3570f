import type { Machine } from '../../../system/machine/machine.ts';
import { proveRunning, Services } from '../../../system/machine/services.ts';
import type { ServiceSpec } from '../../cards/schema.ts';
import type { Planting } from '../../record/planting.ts';
import type { Planted } from './fault.ts';

export function plantServices(machine: Machine, specs: readonly ServiceSpec[]): (Planted & Planting)[] {
  if (specs.length === 0) return [];
  const summary = specs.map(({ name, stop }) => `${name} is running${stop ? ', and is to be stopped' : ''}`).join('; ');
  const proof = { script: proveRunning(machine.seen(machine.path('run'))), exitCode: 0 };
  return [{ fault: 'services', summary, work: [], services: [...specs], provokedBy: 'acting', facts: {}, proof }];
}

/** From now on, the services of these plantings run beside whatever runs in the machine. */
export function attachServices(machine: Machine, plantings: readonly Planting[]): void {
  const all = plantings.flatMap(({ services = [] }) => services);
  if (all.length === 0) return;
  machine.services = new Services(machine.path('run'), machine.path('opt'), (path) => machine.seen(path), all);
}
