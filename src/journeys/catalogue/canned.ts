import type { JourneyModel } from '../types.ts';
import type { DemoCase } from './cases.ts';

/** Stands in for the evaluator, in a case that code can't judge. Every other case runs with no model at all. */
export function cannedModel({ canned }: DemoCase): JourneyModel | undefined {
  if (!canned) return undefined;
  return {
    simulated: true,
    async ask({ schema, open = [] }) {
      const checkpoints = open.map(({ stepId, evidence }) => ({ stepId, ...canned, evidence: [evidence] }));
      return {
        value: schema.parse({ summary: canned.reason, checkpoints, finding: null }),
        via: 'script',
        model: undefined,
        usage: undefined,
      };
    },
  };
}
