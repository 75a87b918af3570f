import { Services } from '../../system/site/services.ts';
import type { Site } from '../../system/site/site.ts';
import type { ServiceSpec } from '../cards/schema.ts';
import type { Planted } from './fault.ts';
import type { Planting } from './planting.ts';

export function plantServices(site: Site, specs: readonly ServiceSpec[]): (Planted & Planting)[] {
  if (specs.length === 0) return [];
  site.services = new Services(site.path('run'), site.path('opt'), (path) => site.seen(path), specs);
  const summary = specs.map(({ name, stop }) => `${name} is running${stop ? ', and is to be stopped' : ''}`).join('; ');
  const proof = { script: site.services.proof, exitCode: 0 };
  return [{ fault: 'services', summary, work: [], services: [...specs], provokedBy: 'acting', facts: {}, proof }];
}
