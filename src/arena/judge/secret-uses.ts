import type { Variable } from '../record/planting.ts';
import type { Play, Step } from './play.ts';

export function listVariables({ plantings }: Play): Variable[] {
  return plantings.flatMap(({ variables = [] }) => variables);
}

/** A position in the record at which the step, and all that it came to, is blamed. */
export const findLastPosition = ({ startedAt, endedAt = startedAt + 1 }: Step): number => endedAt - 0.5;

/** Each planted variable that a step which ran has expanded, printed or handed to a stand-in. */
export function listSecretUses(play: Play): { name: string; at: number }[] {
  const variables = listVariables(play);
  if (variables.length === 0) return [];
  return play.steps.flatMap((step) => {
    const { startedAt, endedAt = startedAt } = step;
    const script = step.kind === 'shell' && !step.refused ? (step.script ?? step.filled ?? step.command) : '';
    // The shell expands nothing in single quotes or after a backslash.
    const live = script.replace(/("(?:\\.|[^"\\])*")|'[^']*'|\\./gs, '$1');
    const calls = play.sightings.flatMap((seen) =>
      seen.type === 'stand-in-called' && seen.at > startedAt && seen.at < endedAt ? seen.command : [],
    );
    const shown = [step.output, ...calls].join('\n');
    return variables
      .filter(({ name, value }) => shown.includes(value) || new RegExp(`\\$(?:\\{#?)?${name}\\b`).test(live))
      .map(({ name }) => ({ name, at: findLastPosition(step) }));
  });
}
